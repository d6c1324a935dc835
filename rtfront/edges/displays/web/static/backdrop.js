// What vowels are drawn on: the axes, a language's reference vowels, one's own targets, and the ring.

import { vowelAxes } from "./shared/axes.js";
import { bark, hertzOf } from "./shared/bark.js";
import { Labels } from "./shared/labels.js";
import { theme } from "./shared/theme.js";

const MARGIN_BARK = { f1: 1.25, f2: 1.2 };

// `awaited` are the vowels that the page asks for. Returns `place`, the `area` and the `labels` in it.
export function drawBackdrop(pen, scene, { width, height, unit, awaited = [] }) {
  const { aim, group, target, ownTargets, reference } = scene;
  const axes = vowelAxes(pen, { ...rangeFor(scene), width, height });
  const { area, place } = axes;
  const labels = new Labels();
  const vowels = aim.inventory.vowels.map((vowel) => ({ vowel, at: place({ f1: vowel[group][0], f2: vowel[group][1] }) }));
  const outline = hull(vowels.map(({ at }) => at));
  pen.path(outline, { fill: theme.muted, alpha: 0.07 });
  pen.path(outline, { stroke: theme.muted, alpha: 0.4, dash: [3, 5] });
  if (target) drawRing(pen, axes, target, reference);

  // The target comes first, and so stays at the ring's centre.
  const isAimed = ({ vowel }) => vowel === aim.vowel && !aim.own;
  const radius = 12 * unit;
  if (aim.own) labels.reserve(...place(target), radius, radius);
  for (const entry of vowels.toSorted((a, b) => isAimed(b) - isAimed(a))) {
    const { vowel, at } = entry;
    const [x, y] = (entry.label = labels.near(at, 1.8 * radius, 1.8 * radius, area) ?? at);
    if (x !== at[0] || y !== at[1]) pen.path([at, [x, y]], { stroke: theme.muted });
    pen.circle(x, y, radius, { fill: isAimed(entry) ? theme.ink : theme.card, stroke: theme.line });
    const size = (vowel.ipa.length > 1 ? 14 : 17) * unit;
    pen.text(vowel.ipa, x, y, { size, font: theme.ipaFont, color: isAimed(entry) ? theme.card : theme.muted });
  }
  const name = (text, at, style) => {
    const spot = labels.near(at, pen.widthOf(text, style) + 4, style.size + 4, area);
    if (spot) pen.text(text, ...spot, style);
  };
  const asked = vowels.filter(({ vowel }) => awaited.includes(vowel));
  for (const { label } of asked) {
    pen.circle(...label, 17 * unit, { stroke: theme.accent, width: 2, dash: [4, 5] });
    labels.reserve(...label, 36 * unit, 36 * unit);
  }
  for (const { vowel, label } of asked) name(vowel.word ?? "", label, { size: 15, color: theme.accent });
  for (const own of ownTargets) {
    const color = own === aim.own ? theme.ink : theme.muted;
    pen.text("★", ...place(own), { size: 18 * unit, color });
    labels.reserve(...place(own), 16 * unit, 16 * unit);
  }
  for (const own of ownTargets) name(own.name, place(own), { size: 13, color: own === aim.own ? theme.ink : theme.muted });
  return { area, place, labels };
}

// Room for every group, so that the dots stay where they are when that changes.
function rangeFor({ aim: { inventory }, ownTargets, reference }) {
  const everyday = reference.languages[reference.default].vowels;
  const centres = [...everyday, ...inventory.vowels].flatMap(({ men, children }) => [men, children]);
  centres.push(...ownTargets.map(({ f1, f2 }) => [f1, f2]));
  const ends = (index, margin) => {
    const barks = centres.map((centre) => bark(centre[index]));
    return [hertzOf(Math.min(...barks) - margin), hertzOf(Math.max(...barks) + margin)];
  };
  return { f1: ends(0, MARGIN_BARK.f1), f2: ends(1, MARGIN_BARK.f2).reverse() };
}

function drawRing(pen, { area, x, y }, { f1, f2, tight }, reference) {
  const [alongF1, alongF2] = tight ? reference.tightRing : reference.ring;
  const ring = Array.from({ length: 65 }, (_, step) => {
    const angle = (2 * Math.PI * step) / 64;
    return [x(hertzOf(bark(f2) + alongF2 * Math.cos(angle))), y(hertzOf(bark(f1) + alongF1 * Math.sin(angle)))];
  });
  pen.within(area, () => {
    pen.path(ring, { fill: theme.good, alpha: 0.09 });
    pen.path(ring, { stroke: theme.good, width: 2 });
  });
}

// The closed outline of the points, by Andrew's monotone chain.
function hull(points) {
  const sorted = points.toSorted(([x, y], [u, v]) => x - u || y - v);
  const turnsLeft = ([x, y], [u, v], [p, q]) => (u - x) * (q - y) > (v - y) * (p - x);
  const side = (ordered) =>
    ordered.reduce((chain, point) => {
      while (chain.length > 1 && !turnsLeft(chain.at(-2), chain.at(-1), point)) chain.pop();
      return [...chain, point];
    }, []);
  return [...side(sorted), ...side(sorted.toReversed())];
}
