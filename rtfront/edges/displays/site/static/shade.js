// Turns spectra into a spectrogram's picture.

import { theme } from "./theme.js";

export const BIN_HERTZ = 62.5;
export const RANGE_DB = 45;
// The scale follows the loudest sound in view, but not so far down that a quiet room looks loud.
const LOWEST_TOP_DB = -50;
// Speech falls by 6 dB an octave. Without this lift, the upper formants would be faint.
const LIFT_DB = Array.from({ length: 129 }, (_, bin) => 10 * Math.log10(1 + ((bin * BIN_HERTZ) / 700) ** 2));

const sheet = document.createElement("canvas");
let pixels;

// Each column holds the bytes of a `Spectrum`'s bins, or is undefined. Returns a canvas, good until the
// next call, with a pixel for each column and each of the lowest `bins`, in ink whose opacity is the level.
export function shade(columns, bins) {
  const context = sheet.getContext("2d");
  if (pixels?.width !== columns.length || pixels.height !== bins) {
    Object.assign(sheet, { width: columns.length, height: bins });
    pixels = context.createImageData(columns.length, bins);
  }
  const level = (column, bin) => (column ? column[bin] / 2 - 120 + LIFT_DB[bin] : -Infinity);
  let loudest = LOWEST_TOP_DB;
  for (const column of columns) {
    for (let bin = 0; bin < bins; bin++) loudest = Math.max(loudest, level(column, bin));
  }
  const { data } = pixels;
  columns.forEach((column, index) => {
    for (let bin = 0; bin < bins; bin++) {
      const share = Math.max(1 + (level(column, bin) - loudest) / RANGE_DB, 0);
      data[4 * ((bins - 1 - bin) * columns.length + index) + 3] = 255 * share * share;
    }
  });
  context.putImageData(pixels, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: theme.ink });
  context.fillRect(0, 0, columns.length, bins);
  return sheet;
}
