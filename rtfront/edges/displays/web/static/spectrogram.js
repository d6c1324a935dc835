// The spectrogram, and under it the contours that explain each landmark.

import { BIN_HERTZ, RANGE_DB, shade } from "./shared/shade.js";
import { theme } from "./shared/theme.js";
import { frameNumber, unbroken } from "./timeline.js";

const BINS = 81;
const TOP_HERTZ = (BINS - 1) * BIN_HERTZ;
// The scales follow the loudest sound in view, but not so far down that a quiet room looks loud.
const LOWEST_TOP_DB = { band: -40, contour: -5 };

export function drawSpectrogram(pen, { timeline }, { area: { left, top, right, bottom }, frames, x, vowels }) {
  const split = top + 0.76 * (bottom - top);
  const y = (hertz) => split - (hertz / TOP_HERTZ) * (split - top);
  pen.box(left, top, right - left, split - top, { fill: theme.wash });
  pen.image(shade(frames.map((frame) => frame?.bins), BINS), left, top, right - left, split - top);
  for (const kilohertz of split - top > 85 ? [0, 1, 2, 3, 4] : [0, 2, 4]) {
    pen.text(kilohertz ? `${kilohertz} kHz` : "0", left - 7, y(1000 * kilohertz), { align: "right" });
  }
  const contourY = drawContours(pen, frames, x, split + 6, bottom);
  pen.text("dB", left - 7, (split + bottom) / 2 + 5, { align: "right" });
  pen.path([[left, bottom], [right, bottom]], { stroke: theme.line });
  for (const { time } of vowels) {
    const at = x(frameNumber(time));
    pen.path([[at, top - 15], [at, split]], { stroke: theme.accent, width: 1.5, alpha: 0.85 });
    const frame = timeline.at(frameNumber(time));
    if (frame?.bins) pen.circle(at, contourY(frame), 3.5, { fill: theme.accent, stroke: theme.card });
  }
  const formants = frames.filter(Boolean).flatMap(({ number, f1, f2, f3 }) =>
    [f1, f2, f3].filter((hertz) => hertz && hertz < TOP_HERTZ).map((hertz) => [x(number), y(hertz)]),
  );
  pen.specks(formants, 2.3, theme.trail);
}

// Returns the height at which a frame's contour is drawn.
function drawContours(pen, frames, x, top, bottom) {
  const heard = frames.filter((frame) => frame?.bins);
  const [bandY, contourY] = ["band", "contour"].map((name) => {
    const highest = Math.max(LOWEST_TOP_DB[name], ...heard.map((frame) => frame[name]));
    return (frame) => Math.min(top + ((highest - frame[name]) / RANGE_DB) * (bottom - top), bottom);
  });
  const curves = (y) => unbroken(heard).map((run) => run.map((frame) => [x(frame.number), y(frame)]));
  for (const curve of curves(bandY)) {
    pen.path([[curve[0][0], bottom], ...curve, [curve.at(-1)[0], bottom]], { fill: theme.accent, alpha: 0.28 });
  }
  for (const curve of curves(contourY)) pen.path(curve, { stroke: theme.ink, alpha: 0.75 });
  return contourY;
}
