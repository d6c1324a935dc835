// The last seconds, scrolling: the time axis and the landmarks, around the view that is chosen.

import { drawContour } from "./contour.js";
import { Labels } from "./shared/labels.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { drawSpectrogram } from "./spectrogram.js";
import { FRAME_RATE, FRAMES, frameNumber } from "./timeline.js";

const UNITS_A_FRAME = 1.7;
const MARGIN_FRAMES = 40;

export function drawStrip(pen, scene) {
  const { timeline, choices } = scene;
  const sound = scene.isSoundDrawn && scene.sound;
  const isSpectrogram = choices.view === "spectrogram";
  const area = { left: 44, top: isSpectrogram ? 34 : 20, right: pen.width, bottom: pen.height - (isSpectrogram ? 16 : 1) };
  const width = area.right - area.left;
  const count = clamp(Math.round(width / UNITS_A_FRAME), 200, FRAMES);
  const first = Math.min(frameNumber(timeline.now) - count + 1, sound ? frameNumber(sound.start) - MARGIN_FRAMES : Infinity);
  const frames = isSpectrogram ? Array.from({ length: count }, (_, column) => timeline.at(first + column)) : timeline.spoken.slice(-count);
  const columns = new Map(isSpectrogram ? [] : frames.map(({ number }, column) => [number, column + count - frames.length]));
  // NaN for a frame that is left out.
  const x = (number) => area.left + (((isSpectrogram ? number - first : columns.get(number)) + 0.5) * width) / count;
  const at = (time) => x(frameNumber(time));
  const vowels = scene.vowels.recent(100).filter((vowel) => vowel.stream === timeline.stream && vowel.time <= timeline.now && at(vowel.time) >= area.left && at(vowel.time) <= area.right);

  (isSpectrogram ? drawSpectrogram : drawContour)(pen, scene, { area, frames, x, vowels });

  if (sound) drawPicked(pen, [sound.start, sound.end].map(at), area);
  const labels = new Labels();
  const label = (text, u, v, style) => {
    const half = pen.widthOf(text, style) / 2 + 1;
    if (u + half <= area.right + 2 && labels.claim(u, v, 2 * half, 14)) pen.text(text, u, v, style);
  };
  for (const { ipa, rival, time } of vowels.toReversed()) {
    label(ipa + (rival ? "?" : ""), at(time), 8, { size: 15, font: theme.ipaFont, color: rival ? theme.muted : theme.accent });
  }
  if (!isSpectrogram) return;
  pen.within({ ...area, top: 0 }, () => drawConsonants(pen, timeline.consonants, at, area.top, label));
  for (let second = Math.max(Math.ceil((first + 5) / FRAME_RATE), 0); second < timeline.now; second++) {
    label(`${second} s`, at(second), area.bottom + 10, {});
  }
}

function drawPicked(pen, [from, to], { top, bottom }) {
  pen.box(from, top, to - from, bottom - top, { fill: theme.accent, alpha: 0.14 });
  pen.box(from, top, to - from, bottom - top, { stroke: theme.ink, width: 1.5 });
}

// A tick for each landmark, and a bar from a closure to its release, under the letter of its manner.
function drawConsonants(pen, consonants, at, top, label) {
  const style = { stroke: theme.ink, width: 1.25 };
  for (const { kind, time, closure_time } of consonants) {
    pen.path([[at(time), top - 4], [at(time), top]], style);
    if (closure_time != null) pen.path([[at(closure_time), top - 4], [at(time), top - 4]], style);
    if (!kind.endsWith("c")) label(kind[0], (at(closure_time ?? time) + at(time)) / 2, top - 10.5, { size: 11, color: theme.ink });
  }
}
