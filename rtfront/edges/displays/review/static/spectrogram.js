// A token's spectrogram, with its tracks, a handle on each measured value, and its labels.

import { BIN_HERTZ, shade } from "./shared/shade.js";
import { theme } from "./shared/theme.js";

const TIER_HEIGHT = 24;

// Returns the scales, by which the pointer is understood.
export function drawSpectrogram(pen, token) {
  const area = { left: 40, top: 4, right: pen.width - 1, bottom: pen.height - 18 - TIER_HEIGHT * token.tiers.length };
  const scales = drawSound(pen, token, area, token.view);
  const { x, y, topHertz } = scales;
  for (let hertz = 0; hertz < topHertz - 200; hertz += 1000) {
    pen.text(hertz ? `${hertz / 1000} kHz` : "0", area.left - 7, y(hertz), { align: "right" });
  }
  const [start, end] = [x(token.start), x(token.end)];
  for (const [from, to] of [[area.left, start], [end, area.right]]) {
    pen.box(from, area.top, to - from, area.bottom - area.top, { fill: theme.card, alpha: 0.4 });
  }
  drawTiers(pen, token, area, x);
  for (const edge of [start, end]) pen.path([[edge, area.top], [edge, area.bottom + TIER_HEIGHT]], { stroke: theme.accent, width: 1.5 });
  pen.text(`${Math.round(1000 * (token.end - token.start))} ms`, (start + end) / 2, pen.height - 7, { color: theme.ink });
  pen.text(`${token.view[0].toFixed(2)} s`, area.left, pen.height - 7, { align: "left" });
  pen.text(`${token.view[1].toFixed(2)} s`, area.right, pen.height - 7, { align: "right" });
  pen.within(area, () => {
    drawTracks(pen, token.frames(token.reading), scales, 2.2);
    drawHandles(pen, token, scales);
  });
  return scales;
}

export function drawThumbnail(pen, token, analysis) {
  const area = { left: 0, top: 0, right: pen.width, bottom: pen.height };
  drawTracks(pen, token.frames(analysis), drawSound(pen, token, area, [token.start, token.end]), 1.5);
}

function drawSound(pen, token, area, [first, last]) {
  const { left, top, right, bottom } = area;
  // A child's F3 needs more room than a man's.
  const highest = Math.max(...[...token.analyses, token.saved].flatMap(({ values }) => values.flat()));
  const topHertz = Math.min(Math.max(Math.ceil(highest / 500) * 500 + 1000, 4000), 8000);
  const x = (time) => left + ((time - first) / (last - first)) * (right - left);
  const y = (hertz) => bottom - (hertz / topHertz) * (bottom - top);
  const bins = Math.min(topHertz / BIN_HERTZ + 1, token.columns[0]?.length);
  const [from, to] = token.view.map(x);
  const [high, low] = [y((bins - 0.5) * BIN_HERTZ), y(-BIN_HERTZ / 2)];
  pen.box(left, top, right - left, bottom - top, { fill: theme.wash });
  pen.within(area, () => pen.image(shade(token.columns, bins), from, high, to - from, low - high));
  return { x, y, topHertz, hertzAt: (down) => (topHertz * (bottom - down)) / (bottom - top), bottom };
}

function drawTracks(pen, frames, { x, y }, radius) {
  for (const { time, hertz } of frames) {
    for (const value of hertz.filter(Boolean)) pen.circle(x(time), y(value), radius, { fill: theme.trail });
  }
}

function drawHandles(pen, token, { x, y }) {
  token.reading.values.forEach((values, point) => {
    const across = x(token.timeAt(token.points[point]));
    values.forEach((hertz, formant) => {
      const measured = token.measured[point][formant];
      if (measured && measured !== hertz) pen.circle(across, y(measured), 5, { stroke: theme.trail, width: 1.5, dash: [2, 3] });
      if (!hertz) return;
      const chosen = formant === token.formant && [null, point].includes(token.point);
      const fill = measured === hertz ? theme.trail : theme.accent;
      if (chosen) pen.circle(across, y(hertz), 10.5, { stroke: fill, width: 2 });
      pen.circle(across, y(hertz), 6, { fill, stroke: theme.card, width: 2 });
    });
  });
}

function drawTiers(pen, token, area, x) {
  token.tiers.forEach((labels, tier) => {
    const top = area.bottom + tier * TIER_HEIGHT;
    for (const [start, end, text] of labels) {
      const [left, right] = [Math.max(x(start), area.left), Math.min(x(end), area.right)];
      const own = !tier && Math.abs(start - token.start) < 0.001;
      pen.box(left, top, right - left, TIER_HEIGHT, { stroke: theme.line, fill: own ? theme.wash : null });
      const style = { size: 15, font: theme.ipaFont, color: own ? theme.accent : theme.ink };
      pen.within({ left, top, right, bottom: top + TIER_HEIGHT }, () => pen.text(text, (left + right) / 2, top + TIER_HEIGHT / 2, style));
    }
  });
}
