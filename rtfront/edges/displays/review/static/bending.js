// Changes a reading: a token's values at its points, and the tracks that pass through them.

import { clamp } from "./shared/pen.js";

const [LOWEST, HIGHEST, APART] = [100, 7900, 30]; // Hz
const JUMP = 1.2; // from one frame to the next, where a track has strayed

export const percentOf = (frame, tracks) => (100 * (frame + 0.5)) / tracks.length;
const ratio = (one, other) => Math.max(one / other, other / one);

// The nearest to `hertz` that keeps a formant between its neighbours among `values`.
export function between(values, formant, hertz) {
  const low = Math.max(LOWEST, ...values.slice(0, formant).map((below) => below + APART));
  const high = Math.min(HIGHEST, ...values.slice(formant + 1).map((above) => (above ?? Infinity) - APART));
  return Math.round(clamp(hertz, low, high));
}

// A new reading, with one formant set at one of the `points`. Null empties it there.
export function withValue(reading, points, point, formant, value) {
  const { values, tracks } = (reading = structuredClone(reading));
  values[point][formant] = value;
  const track = tracks.map((frame) => frame[formant]);
  const anchor = Math.min(Math.floor((points[point] * track.length) / 100), track.length - 1);
  const isJoined = (n) => n === anchor || isJoinedTo(n, n + Math.sign(anchor - n));
  const isJoinedTo = (n, next) => ratio(track[n], track[next]) < JUMP && isJoined(next);
  track.forEach((hertz, n) => {
    const share = pull(points, point, percentOf(n, tracks));
    if (n === anchor || (share >= 0.5 && (value === null || hertz === null))) tracks[n][formant] = value;
    else if (share && value && hertz) {
      // The stretch that the dot lies on goes with it. The rest follows only to come nearer.
      const moved = hertz * (value / (track[anchor] ?? value)) ** share;
      if (isJoined(n) || ratio(moved, value) < ratio(hertz, value)) tracks[n][formant] = between(tracks[n], formant, moved);
    }
  });
  return reading;
}

// How much of a point's move the track follows: all of it there, and none at the next point.
function pull(points, point, percent) {
  const here = points[point];
  const next = points[point + (percent < here ? -1 : 1)];
  return next === undefined || next === here ? 1 : Math.max(1 - (percent - here) / (next - here), 0);
}
