// The last seconds of one stream: a ring with a slot for each 10 ms frame, and the consonants.

import { bytesOf } from "./shared/base64.js";

export const FRAMES = 800;
export const FRAME_RATE = 100;
// More than are drawn, so that the first sound of the longest text can be shown.
const SLOTS = 3000;
const CONSONANTS_KEPT = 600;
const PAUSE_FRAMES_KEPT = 25;

export class Timeline {
  // The stream's clock. Everything moves and fades by it, so a pause stops everything.
  now = 0;
  consonants = [];
  // The latest frames, with only the start of each pause.
  spoken = [];
  #silentFrames = Infinity;
  #slots = new Array(SLOTS);

  constructor(stream) {
    this.stream = stream;
  }

  // The frame of this number, if anything is known of it.
  at(number) {
    const frame = this.#slots[number % SLOTS];
    return frame?.number === number ? frame : undefined;
  }

  add(messages) {
    for (const message of messages) {
      const { type, time, band, contour, bins, speech, f0, f1, f2, f3 } = message;
      if (type === "spectrum") Object.assign(this.#slotFor(time), { band, contour, bins: bytesOf(bins) });
      if (type === "consonant") push(this.consonants, message, CONSONANTS_KEPT);
      if (type !== "frame") continue;
      const frame = Object.assign(this.#slotFor(time), { f0, f1, f2, f3 });
      this.#silentFrames = f1 || (f0 && speech > 0.5) ? 0 : this.#silentFrames + 1;
      if (this.#silentFrames <= PAUSE_FRAMES_KEPT) push(this.spoken, frame, FRAMES);
    }
  }

  reach(time) {
    this.now = Math.max(this.now, time);
  }

  copy() {
    const copy = new Timeline(this.stream);
    copy.#slots = [...this.#slots];
    return Object.assign(copy, { now: this.now, consonants: [...this.consonants], spoken: [...this.spoken] });
  }

  age({ stream, until }) {
    return stream === this.stream ? this.now - until : Infinity;
  }

  #slotFor(time) {
    const number = frameNumber(time);
    this.reach(time);
    return this.at(number) ?? (this.#slots[number % SLOTS] = { number });
  }
}

function push(list, item, most) {
  if (list.push(item) > most) list.shift();
}

// After lost audio, frames may lie halfway between two numbers, and must all round the same way.
export const frameNumber = (time) => Math.floor(time * FRAME_RATE + 0.5001);

// Splits frames wherever some are missing.
export function unbroken(frames) {
  const runs = [];
  frames.forEach((frame, index) => {
    if (frame.number - 1 !== frames[index - 1]?.number) runs.push([]);
    runs.at(-1).push(frame);
  });
  return runs;
}
