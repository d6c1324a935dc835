// What the page knows of the stream. Every store in it has a fixed limit.

import { Frames } from "./frames.js";
import { FEATURES, VowelTable } from "./table.js";

const VOWELS_DRAWN = 200;
const VOWELS_AVERAGED = 20;
const PAUSE_SECONDS = 0.6;

export class Scene {
  connected = null; // null until the first attempt has ended
  paused = false;
  status = null;
  voice = { group: "women", recorded: false };
  // The user's choices.
  chosenGroup = "";
  target = null;
  // The stream's clock. Everything moves and fades by it, so a pause stops everything.
  now = 0;
  #stream = null;
  #nextSeq = null;

  constructor(reference) {
    this.reference = reference;
    this.clear();
  }

  clear() {
    this.vowels = [];
    this.table = new VowelTable();
    this.frames = new Frames();
    this.trackPoint = null;
    this.missed = 0;
  }

  take(message) {
    if (message.stream && message.stream !== this.#stream) this.#restart(message.stream);
    if (message.type === "voice") this.voice = message;
    if (message.type === "status") this.status = message;
    if (message.type === "features") this.#addFeatures(message);
    if (message.type === "landmark") {
      this.missed += message.seq - (this.#nextSeq ?? message.seq);
      this.#nextSeq = message.seq + 1;
    }
    if (!this.paused) this.#record(message);
  }

  get group() {
    return this.chosenGroup || this.voice.group;
  }

  get latest() {
    return this.vowels.at(-1);
  }

  // Vowels a second, leaving out pauses.
  get rate() {
    const times = this.vowels.slice(-VOWELS_AVERAGED).map(({ time }) => time);
    const steps = times.slice(1).map((time, index) => time - times[index]);
    const spoken = steps.filter((step) => step > 0 && step < PAUSE_SECONDS);
    return spoken.length < 2 ? null : spoken.length / spoken.reduce((sum, step) => sum + step);
  }

  // The median, in milliseconds.
  get latency() {
    const latencies = this.vowels.slice(-VOWELS_AVERAGED).map(({ latency }) => latency);
    return latencies.sort((a, b) => a - b)[latencies.length >> 1];
  }

  age(vowel) {
    return vowel.stream === this.#stream ? this.now - vowel.time : Infinity;
  }

  #record(message) {
    if (message.type === "landmark") {
      this.vowels.push({ ...message, latency: Date.now() - 1000 * message.heard_at });
      if (this.vowels.length > VOWELS_DRAWN) this.vowels.shift();
      this.table.add(message);
    } else if (message.type === "spectrum") {
      this.frames.addSpectrum(message);
    } else if (message.type === "track_point") {
      this.frames.addTrackPoint(message);
      this.trackPoint = message;
    } else {
      return;
    }
    this.now = Math.max(this.now, message.time);
  }

  #addFeatures(features) {
    if (this.latest?.time !== features.landmark_time) return;
    for (const name of ["ipa", "arpabet", "values", ...FEATURES]) this.latest[name] = features[name];
    this.table.replaceLast(this.latest);
  }

  // Times begin again from 0. The vowels so far stay.
  #restart(stream) {
    this.#stream = stream;
    this.#nextSeq = this.trackPoint = null;
    this.frames = new Frames();
    this.now = 0;
  }
}
