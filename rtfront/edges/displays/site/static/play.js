// Plays 16-bit mono sound.

const FADE_SECONDS = 0.005; // a cut in mid-wave would click

let output;
let playing;

// Browsers keep it suspended until the user has clicked or pressed a key.
export function speakers(rate) {
  // At the sound's own rate, pieces played back to back join without a seam.
  if (output?.sampleRate !== rate) {
    output?.close();
    output = new AudioContext({ sampleRate: rate });
  }
  if (output.state === "suspended" && navigator.userActivation?.hasBeenActive !== false) output.resume();
  return output;
}

// A node that is ready to `start`, from an Int16Array. `gain(index)` scales each sample.
export function soundNode(samples, rate, gain = () => 1) {
  const context = speakers(rate);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: rate });
  buffer.copyToChannel(Float32Array.from(samples, (sample, index) => (gain(index) * sample) / 32768), 0);
  const node = new AudioBufferSourceNode(context, { buffer });
  node.connect(context.destination);
  return node;
}

// Plays a clip, in place of any other.
export function play(samples, rate) {
  playing?.stop();
  if (!samples.length) return;
  const fade = FADE_SECONDS * rate;
  playing = soundNode(samples, rate, (index) => Math.min(1, index / fade, (samples.length - index) / fade));
  playing.start();
}
