// The token on show. All that the page shows of it comes from here: what is saved, and over that
// the one change that is under way, a `draft` or what is `typed`.

import { between, percentOf, withValue } from "./bending.js";
import { bytesOf, samplesOf } from "./shared/base64.js";

const RATE = 16000;
const NEUTRAL = [500, 1500, 2500]; // where a formant that has no value starts from
const NUMBER = /^\s*\d{2,}([.,]\d*)?\s*(hz)?\s*$/i;

export class Token {
  formant = 1; // the one that the keys move, from 0
  point = null; // and at which point; null is all of them
  draft = null; // a reading that a drag or a held key has not yet let go of
  typed = new Map(); // by formant, at `boxedPoint`

  constructor({ evidence, outcome, ...details }) {
    Object.assign(this, { number: outcome.token, analyses: [] }, details);
    if (evidence) {
      const { sound, sound_start, spectra, bins, view, tiers, analyses } = evidence;
      const levels = bytesOf(spectra);
      const columns = Array.from({ length: levels.length / bins }, (_, n) => levels.subarray(n * bins, (n + 1) * bins));
      Object.assign(this, { columns, view, tiers, analyses, soundStart: sound_start, sound: samplesOf(sound) });
    }
    const offMiddle = this.points.map((point) => Math.abs(point - 50));
    this.middle = offMiddle.indexOf(Math.min(...offMiddle));
    this.settle(outcome);
  }

  // Takes what rtfront says is saved.
  settle({ reading, version }) {
    this.cancel();
    this.version = version;
    this.saved = reading.tracks.length ? reading : (this.analyses[0] ?? reading);
    reading.values.forEach((values, point) => values.forEach((hertz, formant) => {
      if (hertz !== this.saved.values[point][formant]) this.saved = withValue(this.saved, this.points, point, formant, hertz);
    }));
  }

  cancel() {
    this.draft = null;
    this.typed.clear();
  }

  get reading() {
    return this.draft ?? this.saved;
  }

  // The point that the boxes show.
  get boxedPoint() {
    return this.point ?? this.middle;
  }

  boxed(formant) {
    return this.reading.values[this.boxedPoint][formant]?.toFixed(0) ?? "";
  }

  type(formant, text) {
    this.formant = formant;
    if (text.trim() === this.boxed(formant)) this.typed.delete(formant);
    else this.typed.set(formant, text);
  }

  // The reading that the boxes ask for, or null if one of them holds no number.
  withTyped() {
    let { reading } = this;
    for (const [formant, text] of this.typed) {
      if (text.trim() && !NUMBER.test(text)) return null;
      const hertz = text.trim() ? parseFloat(text.replace(",", ".")) : null;
      reading = withValue(reading, this.points, this.boxedPoint, formant, hertz);
    }
    return reading;
  }

  // Puts the chosen formant there, or as near as its neighbours allow.
  drag(hertz) {
    return (this.draft = this.#moved(this.saved, this.point, hertz));
  }

  // Moves the chosen formant by a share of itself. An empty one is filled only at a chosen point.
  nudge(share) {
    for (const point of this.point === null ? this.points.keys() : [this.point]) {
      const hertz = this.reading.values[point][this.formant];
      if (hertz || point === this.point || this.points.length === 1) {
        this.draft = this.#moved(this.reading, point, (hertz ?? NEUTRAL[this.formant]) * (1 + share));
      }
    }
  }

  // The samples from `start` to `end` seconds, and their rate.
  clip(start = this.soundStart, end = Infinity) {
    const at = (time) => Math.max(Math.round((time - this.soundStart) * RATE), 0);
    return [this.sound.subarray(at(start), at(end)), RATE];
  }

  timeAt(percent) {
    return this.start + ((this.end - this.start) * percent) / 100;
  }

  // Each frame of a reading's tracks, with its time.
  frames({ tracks }) {
    return tracks.map((hertz, frame) => ({ hertz, time: this.timeAt(percentOf(frame, tracks)) }));
  }

  #moved(reading, point, hertz) {
    return withValue(reading, this.points, point, this.formant, between(reading.values[point], this.formant, hertz));
  }
}
