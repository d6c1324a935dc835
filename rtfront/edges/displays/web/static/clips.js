// The sound of each vowel and each saying of a text, in memory of a fixed size.

import { samplesOf } from "./shared/base64.js";

const SAMPLES_KEPT = 12_000_000; // 24 MB

export class Clips {
  #clips = new Map(); // by their owners, the oldest first
  #samplesKept = 0;

  keep(owner, { start, rate, sound }) {
    this.#drop(owner);
    const samples = samplesOf(sound);
    this.#clips.set(owner, { start, rate, samples });
    this.#samplesKept += samples.length;
    while (this.#samplesKept > SAMPLES_KEPT) this.#drop(this.#clips.keys().next().value);
  }

  // Its `samples`, their `rate`, and the time of their `start`.
  of(owner) {
    return this.#clips.get(owner);
  }

  #drop(owner) {
    this.#samplesKept -= this.of(owner)?.samples.length ?? 0;
    this.#clips.delete(owner);
  }
}
