// Plays a recording's last minute again, picture and sound. A short one is over before anyone can ask to hear it.

import { Timeline } from "./timeline.js";

const BATCHES_KEPT = 1400;

export class Replay {
  #batches = [];
  #timer = null;

  get isReady() {
    return this.#batches.length > 0;
  }

  get isPlaying() {
    return this.#timer !== null;
  }

  keep({ stream, sample_rate, sound, spectra, frames, consonants }) {
    if (stream !== this.#batches[0]?.stream) this.forget();
    if (sound) this.#batches.push({ stream, sample_rate, sound, spectra, frames, consonants });
    if (this.#batches.length > BATCHES_KEPT) this.#batches.shift();
  }

  forget() {
    this.stop();
    this.#batches = [];
  }

  start(scene, onChange) {
    const waiting = [...this.#batches];
    const vowels = scene.vowels.recent().filter(({ stream }) => stream === waiting[0].stream);
    const timeline = (scene.timeline = new Timeline(waiting[0].stream));
    scene.sounds.endClip();
    let due = performance.now();
    const step = () => {
      const batch = waiting.shift();
      if (batch) {
        timeline.add(batch);
        due += 1000 * scene.sounds.queue(batch.sound, batch.sample_rate);
      }
      scene.picked = (batch && vowels.findLast(({ time }) => time <= timeline.now)) ?? null;
      this.#timer = batch ? setTimeout(step, due - performance.now()) : null;
      onChange();
    };
    step();
  }

  stop() {
    clearTimeout(this.#timer);
    this.#timer = null;
  }
}
