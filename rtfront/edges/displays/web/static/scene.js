// What follows from the state. Every view is drawn from this, and nothing here is kept.

import { aimOf, f3Band } from "./choices.js";

const VOWELS_DRAWN = 200;
const VOWELS_JUDGED = 2000;
const VOWELS_AVERAGED = 20;

export const isPlaced = ({ f1, f2 }) => Boolean(f1 && f2);

const groupIn = ({ choices, vowels }) => choices.group || (vowels.latest?.nearest_group ?? "women");

export const aimIn = (state) => aimOf(state, groupIn(state));

export function sceneOf(state) {
  const { reference, vowels, status, replay, pick } = state;
  const [group, aim] = [groupIn(state), aimIn(state)];
  const recent = vowels.recent(VOWELS_JUDGED);

  // A speaker's vowel is held against what they aimed for then. A recording's is held against any aim.
  const stream = recent.at(-1)?.stream;
  const isTried = (vowel) => Boolean(aim.target || aim.pitch) && (vowel.isRecorded ? vowel.stream === stream : vowel.tried === aim.label);
  const isJudged = (vowel) => vowel.aim === aim.name && vowel.group === group;
  const tried = recent.filter(isTried);
  const minor = minorAmong(tried.filter(isJudged));
  const verdictOn = (vowel) => (vowel && isTried(vowel) && isJudged(vowel) && !minor.has(vowel) ? vowel.verdict : null);

  const results = state.assessments.filter(({ clears }) => !clears);
  const assessments = results.filter((each) => aim.text && each.aim === aim.name);
  // Coming back to a text is a new turn at it, as long as another was said in between.
  const assessment = assessments.at(-1) === results.at(-1) ? assessments.at(-1) : undefined;
  const script = aim.text && state.script?.name === aim.name ? state.script : null;
  const sound = assessment?.words.flatMap(({ sounds }) => sounds).find((each) => each === pick?.sound);
  const middle = sound && (sound.start + sound.end) / 2;
  const isOfSound = ({ stream, time, onset, until }) => stream === assessment.stream && ((sound.start <= time && time <= sound.end) || (onset <= middle && middle <= until));
  // Another language's chart says nothing of where a sound belongs.
  const soundVowel = sound && !state.choices.spoken && charted(sound, aim.inventory);
  const still = sound && state.still?.assessment === assessment ? state.still.timeline : null;

  const timeline = still ?? replay?.timeline ?? state.timeline;
  const isDue = (vowel) => !replay || (vowel.stream === timeline.stream && vowel.time <= timeline.now);
  const picked = sound ? recent.findLast(isOfSound) : pick?.vowel;
  const shown = sound || picked ? picked : recent.findLast((vowel) => isDue(vowel) && !minor.has(vowel));
  const r = reference.languages[reference.default].vowels.find(({ rhotic }) => rhotic);
  const hasEnded = status?.state === "ended" || state.link === "lost";
  const latencies = recent.slice(-VOWELS_AVERAGED).map(({ latency }) => latency);

  return {
    ...state,
    group,
    aim,
    timeline,
    isRecorded: status?.input === "file",
    hasEnded,
    dots: recent.slice(-VOWELS_DRAWN).filter(isPlaced),
    picked,
    // The vowel that the page speaks of.
    shown,
    // The centre of the ring, and the bands.
    target: soundVowel ? { f1: soundVowel[group][0], f2: soundVowel[group][1] } : aim.target,
    bands: { f0: aim.f0Band, f3: aim.f3Band ?? (aim.target ? null : f3Band({ f3: r[group][2] }, r, reference)) },
    isTried,
    verdictOn,
    isHit: (vowel) => verdictOn(vowel)?.outcome === "good",
    attempts: tried.filter((vowel) => vowel.phase === "ended" && verdictOn(vowel)),
    // Those whose verdict is on another aim, or another group's ring.
    unjudged: tried.filter((vowel) => !isJudged(vowel)),
    // Of every text since Clear, of the present one, and the latest of those with its picked sound.
    results,
    assessments,
    assessment,
    sound,
    // Whether the picked sound is in the timeline, which a reload loses.
    isSoundDrawn: Boolean(still),
    isGivenUp: assessment?.outcome === "unfinished" && (hasEnded || hasLapsed(assessment, recent, state)),
    script,
    // Until it has been scored, a word has the sounds that are expected.
    words: (script?.words ?? []).map((word, index) => (assessment?.words[index].sounds.length ? assessment.words[index] : word)),
    // The median, in milliseconds.
    latency: latencies.sort((a, b) => a - b)[latencies.length >> 1],
  };
}

// A chart may leave out length or a glide, as in e for eɪ.
const charted = (sound, { vowels }) => vowels.find(({ ipa }) => ipa === sound.ipa) ?? vowels.find(({ ipa }) => sound.ipa.startsWith(ipa));

// Whether the pause after a text's first words has grown too long to go on from.
function hasLapsed({ stream, end }, vowels, { timeline, reference }) {
  const until = end + reference.longestPause;
  const wentOn = vowels.some((vowel) => vowel.stream === stream && end < vowel.time && vowel.time <= until);
  return !wentOn && timeline.age({ stream, until }) > 0;
}

// A word's weak vowels. Each is pointed out by itself, or by one of the next few.
export function minorAmong(vowels) {
  const minor = new Set();
  vowels.forEach(({ stream, minor: time }, index) => {
    if (time === null) return;
    minor.add(vowels.slice(Math.max(index - 8, 0), index + 1).find((vowel) => vowel.time === time && vowel.stream === stream));
  });
  return minor;
}
