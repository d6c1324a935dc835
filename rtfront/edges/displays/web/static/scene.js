// What the page knows of the stream. Every store in it has a fixed limit.

import { Replay } from "./replay.js";
import { recall, store } from "./shared/stored.js";
import { Sounds } from "./sounds.js";
import { Timeline } from "./timeline.js";
import { CAPACITY, Vowels } from "./vowels.js";

const VOWELS_DRAWN = 200;
const VOWELS_AVERAGED = 20;

export class Scene {
  connected = null; // null until the first attempt has ended
  paused = false;
  status = null;
  // The bands of F3 and pitch that the server holds vowels against.
  goal = null;
  timeline = new Timeline(null);
  sounds = new Sounds();
  replay = new Replay();
  // The vowel that the user has picked, and the one under the pointer.
  picked = null;
  pointed = null;
  #stream;
  #heard;

  constructor(choices) {
    const kept = recall("sessionStorage", "vowels") ?? {};
    this.choices = choices;
    this.vowels = new Vowels(kept.vowels);
    this.missed = kept.missed ?? 0;
    this.#stream = kept.stream;
    this.#heard = kept.heard;
  }

  // For a reload. Returns whether the browser had room for every vowel.
  save() {
    for (let count = 2 * CAPACITY; count >= 1; count >>= 1) {
      const vowels = this.vowels.snapshot(count);
      const kept = { vowels, missed: this.missed, stream: this.#stream, heard: this.#heard };
      if (store("sessionStorage", "vowels", kept)) return count === 2 * CAPACITY;
    }
    return !this.vowels.count;
  }

  clear() {
    this.vowels.clear();
    this.replay.forget();
    this.timeline = new Timeline(this.timeline.stream);
    this.picked = this.pointed = null;
    this.missed = 0;
  }

  take(batch) {
    const { stream, heard, vowels = [], clips = [] } = batch;
    let unseen = heard - (stream === this.#stream ? this.#heard : 0);
    [this.#stream, this.#heard] = [stream, heard];
    this.status = batch.status ?? this.status;
    for (const vowel of vowels) {
      const known = this.vowels.find(stream, vowel.time);
      if (known) Object.assign(known, vowel);
      else if (!this.paused && !this.#isEcho(vowel)) this.#add(vowel);
      if (!known) unseen--;
      if (vowel.minor !== null) Object.assign(this.vowels.find(stream, vowel.minor) ?? {}, { verdict: null, isMinor: true });
    }
    for (const { time, sound } of clips) {
      const vowel = this.vowels.find(stream, time);
      if (vowel) this.sounds.keep(vowel, sound, batch.sample_rate);
    }
    if (this.paused) return;
    this.missed += Math.max(unseen, 0);
    this.goal = batch.goal ?? this.goal;
    this.replay.keep(batch);
    if (batch.sound && this.isAudible) this.sounds.queue(batch.sound, batch.sample_rate);
    // A new stream's times begin from 0. The last one's picture stays until there is another.
    if (stream !== this.timeline.stream && (batch.spectra || vowels.length)) this.timeline = new Timeline(stream);
    this.timeline.add(batch);
  }

  get recorded() {
    return this.status?.input === "file";
  }

  // Browsers allow no sound before the first click or key.
  get isAudible() {
    return this.choices.sound && navigator.userActivation?.hasBeenActive !== false;
  }

  get hasEnded() {
    return this.status?.state === "ended" || this.connected === false;
  }

  get dots() {
    return this.vowels.recent(VOWELS_DRAWN).filter(isPlaced);
  }

  // The vowel that the page speaks of.
  get shown() {
    return this.picked ?? this.vowels.recent(10).findLast(({ isMinor }) => !(isMinor && this.choices.aim));
  }

  get nearestGroup() {
    return this.vowels.latest?.group;
  }

  get group() {
    return this.choices.group || (this.nearestGroup ?? "women");
  }

  // The centre of the ring.
  get target() {
    const { ownTarget, referenceTarget } = this.choices;
    const [f1, f2] = referenceTarget?.[this.group] ?? [];
    return ownTarget ?? (referenceTarget && { ...referenceTarget, f1, f2 });
  }

  // Its verdict, if that is on the present aim.
  verdictOn(vowel) {
    return vowel?.aim === this.choices.aim ? vowel.verdict : null;
  }

  // Whether it met the ring where that is now: another group's lies elsewhere.
  isHit(vowel) {
    const { on_target, centre } = this.verdictOn(vowel) ?? {};
    return Boolean(on_target) && centre?.[0] === this.target?.f1 && centre?.[1] === this.target?.f2;
  }

  // The median, in milliseconds.
  get latency() {
    const latencies = this.vowels.recent(VOWELS_AVERAGED).map(({ latency }) => latency);
    return latencies.sort((a, b) => a - b)[latencies.length >> 1];
  }

  #add(vowel) {
    const latency = Math.round(Date.now() - 1000 * vowel.heard_at);
    this.vowels.add({ ...vowel, stream: this.#stream, source: this.status?.source, latency });
    if (!this.recorded) this.picked = null; // whoever speaks wants to see that
  }

  #isEcho(vowel) {
    return this.status?.input === "microphone" && this.sounds.wasPlaying(vowel.heard_at);
  }
}

export const isPlaced = ({ f1, f2 }) => f1 && f2;
