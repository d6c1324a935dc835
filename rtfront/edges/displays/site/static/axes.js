// A vowel chart's grid: F2 falls to the right and F1 rises downward, as the tongue moves.

import { bark } from "./bark.js";
import { Labels } from "./labels.js";
import { clamp } from "./pen.js";
import { theme } from "./theme.js";

// The roundest come first, since those that find no room are left out.
const TICKS = {
  f1: [500, 1000, 300, 700, 400, 200, 1500, 800, 600, 1200],
  f2: [1000, 2000, 3000, 1500, 500, 4000, 2500, 800, 600, 3500],
};

// `f1` and `f2` are the Hz at the top and bottom, and at the left and right.
// Returns the plot's `area`, and `place`, which gives a vowel's [x, y]. What lies beyond goes on the edge.
export function vowelAxes(pen, { f1 = [220, 1150], f2 = [3500, 600], width = pen.width, height = pen.height } = {}) {
  const area = { left: 40, top: 22, right: width - 1, bottom: height - 22 };
  const { left, top, right, bottom } = area;
  const share = (hertz, [first, last]) => (bark(hertz) - bark(first)) / (bark(last) - bark(first));
  const x = (hertz) => left + share(hertz, f2) * (right - left);
  const y = (hertz) => top + share(hertz, f1) * (bottom - top);

  const grid = { stroke: theme.line };
  const labels = new Labels();
  labels.reserve(0, top + 12, 80, 26);
  for (const hertz of TICKS.f2) {
    if (x(hertz) < left + 10 || x(hertz) > right - 14 || !labels.claim(x(hertz), bottom + 12, 38, 12)) continue;
    pen.path([[x(hertz), top], [x(hertz), bottom]], grid);
    pen.text(hertz, x(hertz), bottom + 12);
  }
  for (const hertz of TICKS.f1) {
    if (y(hertz) < top || y(hertz) > bottom - 4 || !labels.claim(0, y(hertz), 40, 22)) continue;
    pen.path([[left, y(hertz)], [right, y(hertz)]], grid);
    pen.text(hertz, left - 7, y(hertz), { align: "right" });
  }
  pen.box(left, top, right - left, bottom - top, grid);
  pen.text("F1", left - 7, top + 6, { align: "right", color: theme.ink });
  pen.text("(Hz)", left - 7, top + 19, { align: "right", color: theme.ink });
  pen.text("← front", left, top - 11, { align: "left" });
  pen.text("F2 (Hz)", (left + right) / 2, top - 11, { color: theme.ink });
  pen.text("back →", right, top - 11, { align: "right" });
  pen.text("↑ high", right - 8, top + 13, { align: "right" });
  pen.text("↓ low", right - 8, bottom - 12, { align: "right" });

  const place = (vowel) => [clamp(x(vowel.f2), left + 4, right - 4), clamp(y(vowel.f1), top + 4, bottom - 4)];
  return { area, x, y, place };
}
