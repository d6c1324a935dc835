// The live vowel chart.

import { corners } from "./advice.js";
import { drawBackdrop } from "./backdrop.js";
import { isPlaced } from "./scene.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { frameNumber } from "./timeline.js";

const TRAIL_FRAMES = 60;
const TRAIL_SECONDS = 0.6;
const FADE_SECONDS = 8;

export const credit = ({ group, aim }) => `Grey: typical vowels of ${group}. ${aim.inventory.source}`;

// Returns its `width` and `height`, and `place`, which tells where a vowel is.
export function drawChart(pen, scene) {
  const { width, height } = pen;
  const { shown, pointed, target, dots, vowels, isRecorded, aim, link } = scene;
  const unit = clamp(Math.min(width / 560, height / 440), 0.72, 1.3);
  const awaited = vowels.count || aim.label || scene.choices.isSaying || isRecorded || link !== "open" ? [] : corners(scene);
  const { place } = drawBackdrop(pen, scene, { width, height, unit, awaited });
  const freshness = (vowel) => clamp(1 - scene.timeline.age(vowel) / FADE_SECONDS, 0, 1);

  if (target && dots.includes(shown)) pen.path([place(shown), place(target)], { stroke: theme.ink, width: 1.5, dash: [2, 5] });
  // A faint dot remains, so that the speaker's vowel space builds up.
  for (const vowel of dots) {
    drawDot(pen, place(vowel), (4 + 3 * freshness(vowel)) * unit, scene.isHit(vowel), 0.45 + 0.5 * freshness(vowel));
  }
  drawTrail(pen, scene, place, unit);
  // The last few are named, so that "heed, had, who'd" can be read off together.
  for (const vowel of dots.slice(-3)) {
    if (vowel !== shown) drawNamed(pen, scene, vowel, place(vowel), 11 * unit, Math.min(2 * freshness(vowel), 1));
  }
  if (shown && isPlaced(shown)) drawNamed(pen, scene, shown, place(shown), 15 * unit, 1);
  if (pointed) pen.circle(...place(pointed), (pointed === shown ? 19 : 12) * unit, { stroke: theme.ink, width: 1.5 });
  return { width, height, place };
}

// A vowel on target differs in shape as well as colour.
export function drawDot(pen, [x, y], radius, isHit, alpha) {
  const reach = 1.3 * radius;
  if (isHit) pen.path([[x - reach, y], [x, y - reach], [x + reach, y], [x, y + reach]], { fill: theme.good, alpha });
  else pen.circle(x, y, radius, { fill: theme.accent, alpha });
}

// One that is still sounding is orange, and one whose symbol is in doubt is hollow.
function drawNamed(pen, scene, vowel, [x, y], radius, alpha) {
  const isSounding = vowel.phase === "held" && vowel === scene.vowels.latest;
  const colour = scene.isHit(vowel) ? theme.good : isSounding ? theme.trail : theme.accent;
  const doubtful = Boolean(vowel.rival);
  const style = doubtful ? { fill: theme.card, stroke: colour, dash: [3, 4] } : { fill: colour, stroke: theme.card };
  pen.circle(x, y, radius, { ...style, width: 2, alpha });
  const text = vowel.ipa + (doubtful ? "?" : "");
  const size = radius * (text.length > 1 ? 1.15 : 1.4);
  pen.text(text, x, y, { size, font: theme.ipaFont, color: doubtful ? colour : theme.card, alpha });
}

// The path of the vowel that is sounding, up to the last frame that belongs to it.
function drawTrail(pen, { timeline, vowels }, place, unit) {
  const latest = vowels.recent(300).findLast(({ stream, time }) => stream === timeline.stream && time <= timeline.now);
  if (!latest) return;
  const sinceEnd = latest.phase === "ended" ? Math.max(timeline.age(latest), 0) : 0;
  const last = frameNumber(timeline.now - sinceEnd);
  const strength = 1 - sinceEnd / TRAIL_SECONDS;
  const points = [];
  for (let number = Math.max(frameNumber(latest.onset), last - TRAIL_FRAMES); number <= last; number++) {
    const frame = timeline.at(number);
    if (frame && isPlaced(frame)) points.push(place(frame));
  }
  if (strength <= 0 || !points.length) return;
  points.slice(1).forEach((point, index) => {
    const width = 4 * unit * (1 - (points.length - 2 - index) / TRAIL_FRAMES);
    pen.path([points[index], point], { stroke: theme.trail, width, alpha: strength });
  });
  pen.circle(...points.at(-1), 7 * unit, { fill: theme.trail, stroke: theme.card, width: 2, alpha: strength });
}
