// The vowel chart: the queue's tokens, and the one on show among its speaker's others of that vowel.

import { vowelAxes } from "./shared/axes.js";
import { Labels } from "./shared/labels.js";
import { Pen } from "./shared/pen.js";
import { theme } from "./shared/theme.js";

const MOST_DOTS = 3000;
const REACH = 14; // of a click

export class Chart {
  #background = document.createElement("canvas"); // all that stays while a formant is dragged
  #drawn;
  #dots = [];
  #place;

  constructor(canvas, study) {
    Object.assign(this, { canvas, study });
    const [f1, f2] = [study.f1, study.f2].map((column) => Float32Array.from(column.filter(Boolean)).sort());
    const ends = (sorted, low, high) => {
      const stray = Math.floor(sorted.length / 1000);
      return [Math.min(0.9 * sorted[stray] || low, low), Math.max(1.08 * sorted.at(-1 - stray) || high, high)];
    };
    this.ranges = { f1: ends(f1, 280, 850), f2: ends(f2, 800, 2400).reverse() };
  }

  draw(token) {
    const pen = new Pen(this.canvas);
    const state = [this.study.version, token.number, pen.width, pen.height, theme.card].join();
    if (state !== this.#drawn) this.#drawBackground(new Pen(this.#background, pen.width, pen.height), token.number);
    this.#drawn = state;
    pen.image(this.#background, 0, 0, pen.width, pen.height);

    const spots = (values) => values.filter(([f1, f2]) => f1 && f2).map(([f1, f2]) => this.#place({ f1, f2 }));
    const middle = ({ values }) => spots([values[token.middle]]);
    const labels = new Labels();
    for (const spot of middle(token.reading)) labels.reserve(...spot, 10, 10);
    token.analyses.forEach((analysis, n) => {
      for (const spot of middle(analysis).filter((spot) => labels.claim(...spot, 14, 14))) {
        pen.circle(...spot, 7.5, { fill: theme.card, stroke: theme.trail });
        pen.text(n + 1, ...spot, { size: 11, color: theme.ink });
      }
    });
    pen.path(spots(token.reading.values), { stroke: theme.trail, width: 2 });
    for (const spot of middle(token.reading)) {
      pen.circle(...spot, 11, { stroke: theme.trail, width: 2, alpha: 0.5 });
      pen.circle(...spot, 7, { fill: theme.trail, stroke: theme.card, width: 2 });
    }
  }

  // The token whose dot is at this spot, if any.
  tokenAt([x, y]) {
    let [nearest, least] = [undefined, REACH];
    for (const [token, u, v] of this.#dots) {
      if (Math.hypot(u - x, v - y) <= least) [nearest, least] = [token, Math.hypot(u - x, v - y)];
    }
    return nearest;
  }

  #drawBackground(pen, current) {
    const { study } = this;
    const [speakers, vowels] = [study.speaker.codes, study.vowel.codes];
    this.#place = vowelAxes(pen, this.ranges).place;
    const spot = (token) => this.#place({ f1: study.f1[token], f2: study.f2[token] });
    const placed = study.queue.filter((token) => token !== current && study.isPlaced(token));
    const own = Map.groupBy(placed.filter((token) => speakers[token] === speakers[current]), (token) => vowels[token]);
    const draw = (tokens, radius, style) => {
      // Evenly through the queue, so that a sample shows the doubtful ones in their true share.
      const every = Math.ceil(tokens.length / MOST_DOTS);
      const dots = tokens.filter((_, n) => n % every === 0).map((token) => [token, ...spot(token)]);
      for (const [, x, y] of dots) pen.circle(x, y, radius, style);
      return dots;
    };
    const faint = Math.min(Math.max(9 / Math.sqrt(placed.length), 0.16), 0.5);
    const others = draw(placed, placed.length > 500 ? 2 : 3, { fill: theme.muted, alpha: faint });
    this.#drawNames(pen, own, vowels[current]);
    const neighbours = own.get(vowels[current]) ?? [];
    this.#dots = [...others, ...draw(neighbours, neighbours.length > 40 ? 2.5 : 4, { fill: theme.accent, alpha: 0.7 })];
  }

  // The speaker's vowels are named at their medians, this token's first.
  #drawNames(pen, own, current) {
    const { study } = this;
    const labels = new Labels();
    const isCurrent = ([vowel]) => vowel === current;
    for (const [vowel, tokens] of [...own].sort((a, b) => isCurrent(b) - isCurrent(a) || b[1].length - a[1].length)) {
      const median = (column) => Float32Array.from(tokens, (token) => column[token]).sort()[tokens.length >> 1];
      const [x, y] = this.#place({ f1: median(study.f1), f2: median(study.f2) });
      const [name, style] = [study.vowel.names[vowel].slice(0, 8), { size: 16, font: theme.ipaFont, weight: 600 }];
      const width = pen.widthOf(name, style) + 6;
      if (!labels.claim(x, y, width, 18)) continue;
      pen.box(x - width / 2, y - 9, width, 18, { fill: theme.card, alpha: 0.7 });
      pen.text(name, x, y, { ...style, color: theme.ink });
    }
  }
}
