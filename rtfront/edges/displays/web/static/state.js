// All that the page knows, and the only ways to change it. Every store has a fixed limit.
// It holds facts and choices alone: whatever follows from them is in scene.js.

import { ownId, restoredChoices } from "./choices.js";
import { Clips } from "./clips.js";
import { aimIn } from "./scene.js";
import { Timeline } from "./timeline.js";
import { Vowels } from "./vowels.js";

const MOST_OWN_TARGETS = 60;
const ASSESSMENTS_KEPT = 2000;
const RECORDING_SECONDS = 60;
const JUDGEMENT = ["ipa", "probability", "rival", "features", "aim", "group", "verdict", "minor"];

// `kept` is what `keptOf` gave before a reload, or part of it.
export function newState(reference, kept = {}) {
  const state = {
    reference,
    choices: restoredChoices(kept.choices),
    ownTargets: kept.ownTargets ?? [],
    // What the last action on targets or lists came to: its `text`, and any `tone`.
    report: null,

    // "host" for the stream of rtfront's own command, or "own" for this browser's microphone.
    input: reference.host ? "host" : "own",
    // "opening", "open", "lost", or "off" for a microphone that is not in use.
    link: reference.host ? "opening" : "off",
    // Why the browser's microphone is off: its `kind`, and any `reason`.
    trouble: null,
    status: null,
    // Why the last question to the server got no answer.
    obstacle: "",
    // The host's `stream`, and the `count` of its vowels that were seen or missed.
    counted: kept.counted ?? null,
    missed: kept.missed ?? 0,

    paused: false,
    // What became of a vowel that was sounding when the page was paused.
    deferred: null,
    isAudible: false,

    vowels: new Vowels(kept.vowels),
    rate: null,
    assessments: kept.assessments ?? [],
    // The sounds of a text: the `name` of its aim, and its `words` or a `refusal`.
    script: null,
    clips: new Clips(),
    timeline: new Timeline(null),
    // The picture of the latest assessment, which would scroll away.
    still: null,
    // A recording's last minute, in pieces, and the `timeline` and `remaining` pieces of its replay.
    recording: [],
    replay: null,

    // A `vowel` or a `sound` that the user has picked, and the vowel under the pointer.
    pick: null,
    pointed: null,
  };
  actions.meet(state, reference);
  return state;
}

// For a reload, with at most `count` vowels and assessments.
export function keptOf({ vowels, assessments, counted, missed }, count) {
  return { vowels: vowels.snapshot(count), assessments: assessments.slice(-count), counted, missed };
}

export const actions = {
  choose(state, changes) {
    state.choices = { ...state.choices, ...changes };
    state.pick = state.report = null;
  },

  // An r is practised in the view of F3.
  aimFor(state, targetId) {
    const wasRhotic = aimIn(state).vowel?.rhotic;
    actions.choose(state, { targetId, isSaying: false });
    if (aimIn(state).vowel?.rhotic) actions.choose(state, { view: "f3" });
    else if (wasRhotic && state.choices.view === "f3") actions.choose(state, { view: "spectrogram" });
  },

  // Each replaces any of its name.
  addTargets(state, targets, text = "") {
    const others = state.ownTargets.filter(({ name }) => !targets.some((target) => target.name === name));
    if (others.length + targets.length > MOST_OWN_TARGETS) return actions.refuse(state, "There is no room for more targets. Remove some first.");
    state.ownTargets = [...others, ...targets];
    actions.aimFor(state, ownId(targets[0]));
    state.report = { text };
  },

  // The name of a vowel, or of its word, says what it is better than rtfront's guess.
  renameTarget(state, name) {
    const { own, inventory } = aimIn(state);
    if (!own || !name || name === own.name) return;
    if (state.ownTargets.some((target) => target.name === name)) return actions.refuse(state, `There is a target named ${name} already.`);
    const ipa = inventory.vowels.find((vowel) => [vowel.ipa, vowel.word].includes(name.replace("'", "’")))?.ipa ?? own.ipa;
    state.ownTargets = state.ownTargets.map((target) => (target === own ? { ...own, name, ipa } : target));
    actions.choose(state, { targetId: ownId({ name }) });
  },

  removeTarget(state) {
    const { own } = aimIn(state);
    state.ownTargets = state.ownTargets.filter((target) => target !== own);
    actions.choose(state, { targetId: "" });
  },

  // As another tab has left them.
  shareTargets(state, targets) {
    state.ownTargets = targets;
  },

  refuse(state, text) {
    state.report = { text, tone: "trouble" };
  },

  pause(state, paused) {
    Object.assign(state, { paused, replay: null });
    if (paused || !state.deferred) return;
    takeAttempt(state, state.deferred);
    state.deferred = null;
  },

  makeAudible(state, isAudible) {
    state.isAudible = isAudible;
  },

  clear(state) {
    // With no vowels there is no step for Undo to take back.
    if (state.vowels.count) for (const assessment of state.assessments) assessment.clears++;
    state.vowels.clear();
    const timeline = new Timeline(state.timeline.stream);
    Object.assign(state, { timeline, recording: [], replay: null, pick: null, pointed: null, rate: null, missed: 0 });
  },

  undoClear(state) {
    state.vowels.undoClear();
    for (const assessment of state.assessments) assessment.clears = Math.max(assessment.clears - 1, 0);
  },

  pick(state, pick) {
    Object.assign(state, { pick, replay: null });
  },

  point(state, vowel) {
    state.pointed = vowel;
  },

  startReplay(state) {
    state.replay = { timeline: new Timeline(state.timeline.stream), remaining: [...state.recording] };
    state.pick = null;
  },

  advanceReplay(state) {
    const piece = state.replay?.remaining.shift();
    if (piece) state.replay.timeline.add(piece);
    else state.replay = null;
  },

  stopReplay(state) {
    state.replay = null;
  },

  // A language on the command line wins, until another is chosen in this tab.
  meet(state, reference) {
    const { choices } = state;
    const given = reference.given ?? "";
    if (given !== choices.given && (given || choices.language === choices.given)) actions.choose(state, { language: given, spoken: "" });
    if (given !== choices.given) state.choices = { ...state.choices, given };
    state.reference = reference;
  },

  // Another input has another speaker.
  switchTo(state, input) {
    if (input !== state.input) actions.clear(state);
    Object.assign(state, { input, link: "opening", status: null, trouble: null, paused: false, deferred: null });
  },

  loseLink(state) {
    state.link = "lost";
  },

  stopMicrophone(state, trouble = null) {
    Object.assign(state, { link: "off", status: null, trouble });
  },

  // Takes the server's messages. The `first` of a connection tell what was missed before it.
  hear(state, messages, { first = false } = {}) {
    state.link = "open";
    for (const message of messages) {
      if (message.type === "status") takeStatus(state, message, first);
      else if (message.type === "attempt") takeAttempt(state, message);
      else if (message.type === "assessment") takeAssessment(state, message);
      else if (message.type === "clip") takeClip(state, message);
      else if (state.paused) continue;
      else if (message.type === "rate") state.rate = message.articulation_rate;
      else takeDrawn(state, message);
    }
  },

  // A vowel may have gone on since its verdict was asked for.
  takeVerdicts(state, vowels, attempts) {
    vowels.forEach((vowel, index) => {
      const attempt = attempts[index];
      if (attempt.until !== vowel.until || attempt.phase !== vowel.phase) return;
      for (const name of JUDGEMENT) vowel[name] = attempt[name];
    });
  },

  takeScript(state, script) {
    state.script = script;
  },

  noteAnswer(state, obstacle) {
    state.obstacle = obstacle;
  },

  // Changes nothing, but like every action has the scene drawn and followed anew.
  look() {},
};

function takeStatus(state, status, first) {
  state.status = status;
  if (state.input !== "host") return;
  const { stream, sent } = status;
  const [count, before] = [sent.vowel ?? 0, state.counted?.stream === stream ? state.counted.count : 0];
  if (first && !state.paused) state.missed += Math.max(count - before, 0);
  state.counted = { stream, count: Math.max(count, before) };
}

function takeAttempt(state, { v, seq, type, sent_at, ...attempt }) {
  const { stream, time, until } = attempt;
  const known = state.vowels.find(stream, time);
  if (state.paused) {
    if (known) state.deferred = attempt;
    return;
  }
  // What was aimed for when it was said.
  const tried = aimIn(state).label;
  if (known) Object.assign(known, attempt, { tried, latency: known.latency });
  else {
    state.vowels.add({ ...attempt, tried, source: state.status?.source, isRecorded: state.status?.input === "file" });
    if (state.counted?.stream === stream) state.counted.count++;
    state.pick = state.replay = null; // whoever speaks wants to see that
  }
  timelineOf(state, stream).reach(until);
}

// One of the same `time` has been completed.
function takeAssessment(state, assessment) {
  if (state.paused) return;
  const others = state.assessments.filter(({ stream, time }) => stream !== assessment.stream || time !== assessment.time);
  state.assessments = [...others, { ...assessment, clears: 0 }].slice(-ASSESSMENTS_KEPT);
  state.still = { assessment: state.assessments.at(-1), timeline: state.timeline.copy() };
  state.pick = null;
}

function takeClip(state, { stream, time, of, ...clip }) {
  const owner = of === "attempt" ? state.vowels.find(stream, time) : state.assessments.findLast((each) => each.stream === stream && each.time === time);
  if (owner) state.clips.keep(owner, clip);
}

function takeDrawn(state, message) {
  timelineOf(state, message.stream).add([message]);
  const { recording } = state;
  if (state.status?.input !== "file") return;
  // Each piece ends with its sound.
  if (!recording.length || recording.at(-1).at(-1).type === "sound") recording.push([]);
  recording.at(-1).push(message);
  while (recording[0][0].time < message.time - RECORDING_SECONDS && recording.length > 1) recording.shift();
}

// A new stream's times begin from 0. The last one's picture stays until there is another.
function timelineOf(state, stream) {
  if (stream !== state.timeline.stream) Object.assign(state, { timeline: new Timeline(stream), recording: [], replay: null });
  return state.timeline;
}
