// Each vowel's sound, in memory of a fixed size, and a recording played as it is analyzed.

import { samplesOf } from "./shared/base64.js";
import { play, soundNode, speakers } from "./shared/play.js";

const SAMPLES_KEPT = 12_000_000; // 24 MB
// For a late batch to come in. Vowels are decided about as late, so they appear as they are heard.
const LEAD_SECONDS = 0.1;
const LONGEST_LAG_SECONDS = 0.3;
const ECHO_MS = 400;

export class Sounds {
  #clips = new Map(); // by vowel, the oldest first
  #samplesKept = 0;
  #nextStart = 0;
  #output;
  #playedFrom = 0;
  #playedUntil = 0;

  keep(vowel, sound, rate) {
    const samples = samplesOf(sound);
    this.#clips.set(vowel, { samples, rate });
    this.#samplesKept += samples.length;
    for (const [oldest, clip] of this.#clips) {
      if (this.#samplesKept <= SAMPLES_KEPT) break;
      this.#clips.delete(oldest);
      this.#samplesKept -= clip.samples.length;
    }
  }

  has(vowel) {
    return this.#clips.has(vowel);
  }

  play(vowel) {
    if (!this.has(vowel)) return;
    const { samples, rate } = this.#clips.get(vowel);
    play(samples, rate);
    if (Date.now() > this.#playedUntil) this.#playedFrom = Date.now();
    this.#playedUntil = Date.now() + (1000 * samples.length) / rate + ECHO_MS;
  }

  endClip() {
    play([]);
    this.#playedUntil = 0;
  }

  // Whether a clip was playing at this Unix time, so that a microphone may have heard it.
  wasPlaying(seconds) {
    return this.#playedFrom <= 1000 * seconds && 1000 * seconds <= this.#playedUntil;
  }

  // Plays it straight after the piece before, unless the picture has moved on. Returns its seconds.
  queue(sound, rate) {
    const samples = samplesOf(sound);
    const output = speakers(rate);
    const { currentTime, state } = output;
    if (output !== this.#output || this.#nextStart < currentTime) {
      this.#nextStart = Math.round((currentTime + LEAD_SECONDS) * rate) / rate;
      this.#output = output; // each has its own clock
    }
    if (state === "running" && this.#nextStart < currentTime + LONGEST_LAG_SECONDS && !this.wasPlaying(Date.now() / 1000)) {
      soundNode(samples, rate).start(this.#nextStart);
      this.#nextStart += samples.length / rate;
    }
    return samples.length / rate;
  }
}
