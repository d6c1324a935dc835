// F3 or the pitch over time, against the band that counts.

import { pitchRange } from "./pitch.js";
import { Labels } from "./shared/labels.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { frameNumber, unbroken } from "./timeline.js";

const TICKS = { f3: [2000, 3000, 1500, 2500, 4000, 3500], f0: [100, 200, 400, 800, 50, 150, 300, 600, 75, 1000] };

export function drawContour(pen, scene, { area, frames, x, vowels }) {
  const { left, top, right, bottom } = area;
  const { choices, bands, group } = scene;
  const name = choices.view;
  const band = bands[name];
  const known = frames.filter((frame) => frame?.[name]);
  const [lowest, highest] = name === "f3" ? [1200, 4200] : pitchRange(group, band, known);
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
  // The part of each attempt that was judged, at the value that it was judged by.
  for (const vowel of band ? vowels.filter((each) => each[name] && scene.verdictOn(each)) : []) {
    const [first, last] = vowel[name === "f0" ? "pitch_span" : "span"].map(frameNumber);
    const judged = frames.filter(({ number }) => first <= number && number <= last);
    if (!judged.length) continue;
    const ends = [judged[0], judged.at(-1)].map(({ number }) => [x(number), y(vowel[name])]);
    pen.path(ends, { stroke: theme.card, width: 8 });
    pen.path(ends, { stroke: theme.ink, width: 5 });
  }
}
