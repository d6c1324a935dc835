// The last seconds of spectra and formant tracks: a ring with a slot for each 10 ms frame.

export const FRAMES = 800;
export const FRAME_RATE = 100;

export class Frames {
  #slots = new Array(FRAMES);

  // The frame of this number, if anything is known of it.
  at(number) {
    const frame = this.#slots[number % FRAMES];
    return frame?.number === number ? frame : undefined;
  }

  addSpectrum({ time, band, contour, bins }) {
    const bytes = Uint8Array.from(atob(bins), (character) => character.charCodeAt(0));
    Object.assign(this.#slotFor(time), { band, contour, bins: bytes });
  }

  addTrackPoint(point) {
    this.#slotFor(point.time).point = point;
  }

  #slotFor(time) {
    const number = frameNumber(time);
    return this.at(number) ?? (this.#slots[number % FRAMES] = { number });
  }
}

// After lost audio, frames may lie halfway between two numbers, and must all round the same way.
export const frameNumber = (time) => Math.floor(time * FRAME_RATE + 0.5001);
