// Plays clips, and a recording as it is analyzed.

import { samplesOf } from "./shared/base64.js";
import { play, soundNode, speakers } from "./shared/play.js";

// For a late piece to come in. Vowels are decided about as late, so they appear as they are heard.
const LEAD_SECONDS = 0.1;
const LONGEST_LAG_SECONDS = 0.3;
const ECHO_MS = 400;

let [nextStart, queuedOn] = [0, null];
let [playedFrom, playedUntil] = [0, 0];

// All of it, or the part between two times of its stream.
export function playClip(clip, from = -Infinity, to = Infinity) {
  if (!clip) return;
  const { start, rate } = clip;
  const samples = clip.samples.subarray(...[from, to].map((time) => Math.max((time - start) * rate, 0)));
  play(samples, rate);
  if (Date.now() > playedUntil) playedFrom = Date.now();
  playedUntil = Date.now() + (1000 * samples.length) / rate + ECHO_MS;
}

// Whether a clip was playing at this Unix time, so that a microphone may have heard it.
export const wasPlaying = (seconds) => playedFrom <= 1000 * seconds && 1000 * seconds <= playedUntil;

// Plays a `sound` message straight after the one before, unless the picture has moved on. Returns its seconds.
export function queue({ sound, rate }) {
  const samples = samplesOf(sound);
  const output = speakers(rate);
  const { currentTime, state } = output;
  if (output !== queuedOn || nextStart < currentTime) {
    nextStart = Math.round((currentTime + LEAD_SECONDS) * rate) / rate;
    queuedOn = output; // each has its own clock
  }
  if (state === "running" && nextStart < currentTime + LONGEST_LAG_SECONDS && !wasPlaying(Date.now() / 1000)) {
    soundNode(samples, rate).start(nextStart);
    nextStart += samples.length / rate;
  }
  return samples.length / rate;
}

// Plays a recording's last minute again, picture and sound. A short one is over before anyone can ask to hear it.
export function replay(state, act) {
  play([]);
  playedUntil = 0;
  act.startReplay();
  const started = state.replay;
  let due = performance.now();
  (function step() {
    if (state.replay !== started) return;
    const last = started.remaining[0]?.at(-1);
    if (last?.type === "sound") due += 1000 * queue(last);
    act.advanceReplay();
    setTimeout(step, due - performance.now());
  })();
}
