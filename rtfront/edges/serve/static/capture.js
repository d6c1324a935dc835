// Runs on the browser's audio thread, and hands the microphone's samples over 20 ms at a time.

registerProcessor(
  "rtfront-capture",
  class extends AudioWorkletProcessor {
    #block = new Float32Array(Math.round(sampleRate / 50));
    #filled = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.#block[this.#filled++] = sample;
        if (this.#filled < this.#block.length) continue;
        this.port.postMessage(this.#block);
        this.#filled = 0;
      }
      return true;
    }
  },
);
