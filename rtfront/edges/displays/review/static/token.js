// The token on show: what rtfront sent of it, and its formants as they are being changed.

import { bytesOf, samplesOf } from "./shared/base64.js";
import { clamp } from "./shared/pen.js";

const RATE = 16000;
const [LOWEST, HIGHEST, APART] = [100, 7900, 30]; // Hz
const NEUTRAL = [500, 1500, 2500]; // where a formant that has no value starts from

export class Token {
  formant = 1; // the one that the keys move, from 0
  point = null; // and at which point; null is all of them

  constructor(number, { evidence, ...details }) {
    Object.assign(this, { number, analyses: [] }, details);
    if (evidence) {
      const { sound, sound_start, spectra, bins, view, tiers, analyses } = evidence;
      const levels = bytesOf(spectra);
      const columns = Array.from({ length: levels.length / bins }, (_, n) => levels.subarray(n * bins, (n + 1) * bins));
      Object.assign(this, { columns, view, tiers, analyses, soundStart: sound_start, sound: samplesOf(sound) });
      if (!this.reading.tracks.length) this.reading = { ...structuredClone(analyses[0]), values: this.reading.values };
    }
    const offMiddle = this.points.map((point) => Math.abs(point - 50));
    this.middle = offMiddle.indexOf(Math.min(...offMiddle));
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

  take(analysis) {
    this.reading = structuredClone(analysis);
  }

  // As `set`, but it stops short of its neighbours.
  move(formant, point, hertz) {
    const here = this.reading.values[point];
    const low = Math.max(LOWEST, ...here.slice(0, formant).map((below) => below + APART));
    const high = Math.min(HIGHEST, ...here.slice(formant + 1).map((above) => (above ?? Infinity) - APART));
    this.set(formant, point, Math.round(clamp(hertz, low, high)));
  }

  // Sets a formant at one point. The track bends to pass through it.
  set(formant, point, value) {
    const { values, tracks } = this.reading;
    const nearest = tracks[Math.min(Math.floor((this.points[point] * tracks.length) / 100), tracks.length - 1)];
    const shift = value - (nearest?.[formant] ?? value);
    values[point][formant] = value;
    tracks.forEach((frame, n) => {
      if (frame[formant] !== null) frame[formant] = Math.round(frame[formant] + shift * this.#pull(point, percentOf(n, tracks)));
    });
  }

  // For a formant that can't be measured anywhere in this vowel.
  erase(formant) {
    for (const hertz of [...this.reading.values, ...this.reading.tracks]) hertz[formant] = null;
  }

  // Moves the chosen formant by a share of itself.
  nudge(share) {
    for (const point of this.point === null ? this.points.keys() : [this.point]) {
      this.move(this.formant, point, (this.reading.values[point][this.formant] ?? NEUTRAL[this.formant]) * (1 + share));
    }
  }

  // How much of a point's move the track follows: all of it there, and none at the next point.
  #pull(point, percent) {
    const here = this.points[point];
    const next = this.points[point + (percent < here ? -1 : 1)];
    return next === undefined || next === here ? 1 : Math.max(1 - (percent - here) / (next - here), 0);
  }
}

const percentOf = (frame, tracks) => (100 * (frame + 0.5)) / tracks.length;
