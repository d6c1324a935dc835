// F3 or the pitch over time, against the band that counts.

import { reference } from "./choices.js";
import { Labels } from "./shared/labels.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { unbroken } from "./timeline.js";

const TICKS = { f3: [2000, 3000, 1500, 2500, 4000, 3500], f0: [100, 200, 400, 800, 50, 150, 300, 600, 75] };

export function drawContour(pen, scene, { area, frames, x }) {
  const { left, top, right, bottom } = area;
  const { choices, goal, group } = scene;
  const name = choices.view;
  const band = name === "f3" ? (goal?.f3_band ?? reference.rBands[group]) : goal?.f0_band;
  const known = frames.filter((frame) => frame?.[name]);
  const [lowest, highest] = name === "f3" ? [1200, 4200] : pitchRange(group, band);
  const y = (hertz) => bottom - clamp(Math.log(hertz / lowest) / Math.log(highest / lowest), 0, 1) * (bottom - top);

  pen.box(left, top, right - left, bottom - top, { fill: theme.wash });
  const labels = new Labels();
  for (const hertz of TICKS[name]) {
    if (hertz <= lowest || hertz >= highest || !labels.claim(0, y(hertz), 1, 17)) continue;
    pen.path([[left, y(hertz)], [right, y(hertz)]], { stroke: theme.line });
    pen.text(hertz, left - 7, y(hertz), { align: "right" });
  }
  pen.text("Hz", left - 7, 10, { align: "right", color: theme.ink });
  if (band) {
    const [under, over] = band.map(y);
    pen.box(left, over, right - left, under - over, { fill: theme.good, alpha: 0.14 });
    for (const hertz of band.filter(Boolean)) pen.path([[left, y(hertz)], [right, y(hertz)]], { stroke: theme.good, width: 1.5 });
  }
  for (const run of unbroken(known)) {
    pen.path(run.map((frame) => [x(frame.number), y(frame[name])]), { stroke: theme.trail, width: 3 });
  }
}

// Wide enough for the voice and the band, and steady while either is used.
function pitchRange(group, band) {
  const [lowest, highest] = group === "men" ? [60, 300] : [110, 550];
  return band ? [Math.min(lowest, band[0] / 1.4), Math.max(highest, band[1] * 1.4)] : [lowest, highest];
}
