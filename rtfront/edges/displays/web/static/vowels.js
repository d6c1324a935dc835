// The vowels so far, up to a fixed number. Clear only hides them, so that it can be undone.

export const CAPACITY = 30000;
const DROPPED_AT_ONCE = 500;

export class Vowels {
  #all;
  // The number of the first vowel after each Clear.
  #starts;

  constructor({ all = [], starts = [] } = {}) {
    this.#all = all.map((vowel) => ({ ...vowel, isRestored: true }));
    this.#starts = starts;
  }

  // How many there have been since Clear, with any that are no longer kept.
  get count() {
    return this.#total - this.#start;
  }

  get latest() {
    return this.count ? this.#all.at(-1) : undefined;
  }

  // The latest since Clear.
  recent(count = CAPACITY) {
    return this.#all.slice(Math.max(this.#all.length - Math.min(count, this.count), 0));
  }

  // Counted from 1, since Clear.
  placeOf(vowel) {
    return vowel.number - this.#start + 1;
  }

  // News is always of one of the last few.
  find(stream, time) {
    return this.#all.slice(-100).findLast((vowel) => vowel.time === time && vowel.stream === stream);
  }

  add(vowel) {
    this.#all.push(Object.assign(vowel, { number: this.#total }));
    if (this.#all.length >= CAPACITY + DROPPED_AT_ONCE) this.#all.splice(0, DROPPED_AT_ONCE);
  }

  clear() {
    if (this.count) this.#starts.push(this.#total);
  }

  get canUndo() {
    return this.#start > (this.#all[0]?.number ?? Infinity);
  }

  undoClear() {
    this.#starts.pop();
  }

  // What the constructor takes, with at most `count` vowels.
  snapshot(count) {
    return { all: this.#all.slice(-count), starts: this.#starts };
  }

  get #total() {
    return (this.#all.at(-1)?.number ?? -1) + 1;
  }

  get #start() {
    return this.#starts.at(-1) ?? 0;
  }
}
