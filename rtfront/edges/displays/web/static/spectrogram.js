// The scrolling spectrogram, and under it the contours that explain each landmark.

import { FRAME_RATE, FRAMES, frameNumber } from "./frames.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";

const BINS = 81;
const BIN_HERTZ = 62.5;
const TOP_HERTZ = (BINS - 1) * BIN_HERTZ;
const PIXELS_A_FRAME = 1.5;
const RANGE_DB = 45;
// The scales follow the loudest sound in view, but not so far down that a quiet room looks loud.
const LOWEST_TOP_DB = { bins: -50, band: -40, contour: -5 };
// Speech falls by 6 dB an octave. Without this lift, the upper formants would be faint.
const LIFT_DB = Array.from({ length: BINS }, (_, bin) => 10 * Math.log10(1 + ((bin * BIN_HERTZ) / 700) ** 2));

const sheet = document.createElement("canvas");
let pixels;

export function drawSpectrogram(pen, scene) {
  const left = 40;
  const width = pen.width - left;
  const count = clamp(Math.round(width / PIXELS_A_FRAME), 250, FRAMES);
  const first = frameNumber(scene.now) - count + 1;
  const frames = Array.from({ length: count }, (_, column) => scene.frames.at(first + column));
  const x = (number) => left + ((number - first + 0.5) * width) / count;
  const [top, bottom] = [18, pen.height - 16];
  const split = top + 0.74 * (bottom - top);
  const y = (hertz) => split - (hertz / TOP_HERTZ) * (split - top);

  pen.box(left, top, width, split - top, { fill: theme.wash });
  pen.image(shade(frames), left, top, width, split - top);
  for (const kilohertz of [0, 1, 2, 3, 4]) {
    pen.text(kilohertz ? `${kilohertz} kHz` : "0", left - 7, y(1000 * kilohertz), { align: "right" });
  }
  for (let second = Math.max(Math.ceil((first + 5) / FRAME_RATE), 0); second < scene.now - 0.1; second++) {
    pen.text(`${second} s`, x(second * FRAME_RATE), bottom + 10);
  }
  const contourY = drawContours(pen, frames, x, split + 8, bottom);
  pen.text("dB", left - 7, (split + bottom) / 2 + 4, { align: "right" });
  pen.path([[left, bottom], [pen.width, bottom]], { stroke: theme.line });
  for (const vowel of scene.vowels) {
    const at = x(frameNumber(vowel.time));
    if (scene.age(vowel) === Infinity || at < left) continue;
    pen.path([[at, top], [at, split]], { stroke: theme.accent, width: 1.5, alpha: 0.85 });
    const frame = scene.frames.at(frameNumber(vowel.time));
    if (frame?.bins) pen.circle(at, contourY(frame), 3.5, { fill: theme.accent, stroke: theme.card });
    pen.text(vowel.ipa ?? "", at, top - 10, { size: 15, font: theme.ipaFont, color: theme.accent });
  }
  for (const { number, point } of frames.filter((frame) => frame?.point)) {
    for (const hertz of [point.f1, point.f2, point.f3]) {
      if (hertz && hertz < TOP_HERTZ) pen.circle(x(number), y(hertz), 1.3, { fill: theme.trail });
    }
  }
}

// One pixel for each frame and bin, in ink whose opacity is the level.
function shade(frames) {
  const context = sheet.getContext("2d");
  if (pixels?.width !== frames.length) {
    Object.assign(sheet, { width: frames.length, height: BINS });
    pixels = context.createImageData(frames.length, BINS);
  }
  const level = (frame, bin) => (frame?.bins ? frame.bins[bin] / 2 - 120 + LIFT_DB[bin] : -Infinity);
  let loudest = LOWEST_TOP_DB.bins;
  for (const frame of frames) {
    for (let bin = 0; bin < BINS; bin++) loudest = Math.max(loudest, level(frame, bin));
  }
  frames.forEach((frame, column) => {
    for (let bin = 0; bin < BINS; bin++) {
      const share = Math.max(1 + (level(frame, bin) - loudest) / RANGE_DB, 0);
      pixels.data[4 * ((BINS - 1 - bin) * frames.length + column) + 3] = 255 * share * share;
    }
  });
  context.putImageData(pixels, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: theme.ink });
  context.fillRect(0, 0, frames.length, BINS);
  return sheet;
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

// Splits frames wherever some are missing.
function unbroken(frames) {
  const runs = [];
  frames.forEach((frame, index) => {
    if (frame.number - 1 !== frames[index - 1]?.number) runs.push([]);
    runs.at(-1).push(frame);
  });
  return runs;
}
