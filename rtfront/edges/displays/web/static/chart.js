// The vowel chart: F2 falls to the right and F1 rises downward, as the tongue moves.

import { bark } from "./shared/bark.js";
import { frameNumber } from "./frames.js";
import { clamp } from "./shared/pen.js";
import { theme } from "./shared/theme.js";

const F1 = { ends: [230, 1130], ticks: [300, 400, 500, 600, 800, 1000] };
const F2 = { ends: [3500, 650], ticks: [3000, 2500, 2000, 1500, 1000, 800] };
const OUTLINE = ["iy", "ey", "ae", "aa", "ao", "ow", "uw", "iy"];
// The words that the page asks for, and on which side of its vowel each is written.
const PROMPTED = { iy: [0, -1], ae: [-1, 1], uw: [0, -1] };
const TRAIL_FRAMES = 60;
const TRAIL_SECONDS = 0.6;
const FADE_SECONDS = 8;

export const credit = ({ group }) =>
  `Grey: mean US vowels of ${group}, from Hillenbrand, Getty, Clark and Wheeler (1995).`;

export function drawChart(pen, scene, width = pen.width, height = pen.height) {
  const area = { left: 40, top: 22, right: width - 1, bottom: height - 22 };
  // What lies beyond the chart goes on its edge.
  const share = (hertz, { ends }) => clamp((bark(hertz) - bark(ends[0])) / (bark(ends[1]) - bark(ends[0])), 0.01, 0.99);
  const x = (f2) => area.left + share(f2, F2) * (area.right - area.left);
  const y = (f1) => area.top + share(f1, F1) * (area.bottom - area.top);
  const place = ({ f1, f2 }) => [x(f2), y(f1)];
  const unit = clamp(Math.min(width / 560, height / 440), 0.72, 1.3);

  drawAxes(pen, area, x, y);
  drawReference(pen, scene, place, unit);
  drawVowels(pen, scene, place, unit);
  drawTrail(pen, scene, place, unit);
  drawLabels(pen, scene, place, unit);
}

function drawAxes(pen, { left, top, right, bottom }, x, y) {
  const grid = { stroke: theme.line };
  for (const hertz of F2.ticks) {
    pen.path([[x(hertz), top], [x(hertz), bottom]], grid);
    pen.text(hertz, x(hertz), bottom + 12);
  }
  for (const hertz of F1.ticks) {
    pen.path([[left, y(hertz)], [right, y(hertz)]], grid);
    pen.text(hertz, left - 7, y(hertz), { align: "right" });
  }
  pen.box(left, top, right - left, bottom - top, grid);
  pen.text("F1", left - 7, top + 6, { align: "right", color: theme.ink });
  pen.text("← front", left, top - 11, { align: "left" });
  pen.text("F2 (Hz)", (left + right) / 2, top - 11, { color: theme.ink });
  pen.text("back →", right, top - 11, { align: "right" });
  pen.text("↑ high", right - 8, top + 13, { align: "right" });
  pen.text("↓ low", right - 8, bottom - 12, { align: "right" });
}

function drawReference(pen, { reference, group, target, latest, voice }, place, unit) {
  const spot = ({ [group]: [f1, f2] }) => place({ f1, f2 });
  const outline = OUTLINE.map((name) => spot(reference.find(({ arpabet }) => arpabet === name)));
  pen.path(outline, { fill: theme.muted, alpha: 0.07 });
  pen.path(outline, { stroke: theme.muted, alpha: 0.4, dash: [3, 5] });
  if (target && latest && isPlaced(latest)) {
    pen.path([place(latest), spot(target)], { stroke: theme.ink, width: 1.5, dash: [2, 5] });
  }
  for (const vowel of reference) {
    const [x, y] = spot(vowel);
    const aimed = vowel === target;
    if (aimed) pen.circle(x, y, 22 * unit, { stroke: theme.ink, width: 2 });
    pen.circle(x, y, 13 * unit, { fill: aimed ? theme.ink : theme.card, stroke: theme.line });
    pen.text(vowel.ipa, x, y, { size: 18 * unit, font: theme.ipaFont, color: aimed ? theme.card : theme.muted });
    if (vowel.arpabet in PROMPTED) {
      const [across, down] = PROMPTED[vowel.arpabet];
      const awaited = !(latest || target || voice.recorded);
      if (awaited) pen.circle(x, y, 20 * unit, { stroke: theme.accent, width: 2, dash: [4, 5] });
      const reach = (aimed || awaited ? 33 : 24) * unit;
      const style = awaited ? { size: 15, color: theme.accent } : { size: 12 };
      pen.text(vowel.word, x + across * reach, y + down * reach, style);
    }
  }
}

function drawVowels(pen, scene, place, unit) {
  for (const vowel of scene.vowels.filter(isPlaced)) {
    const fresh = freshness(scene, vowel);
    // A faint dot remains, so that the speaker's vowel space builds up.
    pen.circle(...place(vowel), (3.5 + 3.5 * fresh) * unit, { fill: theme.accent, alpha: 0.25 + 0.7 * fresh });
  }
}

function drawTrail(pen, { trackPoint, frames, now }, place, unit) {
  const strength = trackPoint && isPlaced(trackPoint) ? 1 - (now - trackPoint.time) / TRAIL_SECONDS : 0;
  if (strength <= 0) return;
  let later = trackPoint;
  for (let back = 1; back < TRAIL_FRAMES; back++) {
    const point = frames.at(frameNumber(trackPoint.time) - back)?.point;
    if (point?.landmark_time !== trackPoint.landmark_time || !isPlaced(point)) break;
    const width = 4 * unit * (1 - back / TRAIL_FRAMES);
    pen.path([place(later), place(point)], { stroke: theme.trail, width, alpha: strength });
    later = point;
  }
  pen.circle(...place(trackPoint), 7 * unit, { fill: theme.trail, stroke: theme.card, width: 2, alpha: strength });
}

// The last few, so that "heed, had, who'd" can be read off together.
function drawLabels(pen, scene, place, unit) {
  for (const vowel of scene.vowels.slice(-3).filter(isPlaced)) {
    const [x, y] = place(vowel);
    const isLatest = vowel === scene.latest;
    const alpha = isLatest ? 1 : Math.min(2 * freshness(scene, vowel), 1);
    pen.circle(x, y, (isLatest ? 15 : 12) * unit, { fill: theme.accent, stroke: theme.card, width: 2, alpha });
    if (isLatest) pen.circle(x, y, 20 * unit, { stroke: theme.accent, width: 3, alpha: 0.35 });
    const size = (isLatest ? 21 : 17) * unit;
    pen.text(vowel.ipa ?? "", x, y, { size, font: theme.ipaFont, color: theme.card, alpha });
  }
}

const isPlaced = ({ f1, f2 }) => f1 && f2;
const freshness = (scene, vowel) => clamp(1 - scene.age(vowel) / FADE_SECONDS, 0, 1);
