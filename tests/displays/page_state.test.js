// test_page_state.py runs this beside the page's files.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { adviceOn, vowelKey } from "./advice.js";
import { tally, textTally } from "./attempts.js";
import { resultsCsv, vowelsCsv } from "./csv.js";
import { nearestNote, parsePitch, pitchRange } from "./pitch.js";
import { aimRequest, questionFor } from "./requests.js";
import { sceneOf } from "./scene.js";
import { actions, keptOf, newState } from "./state.js";

const [reference, listed, goals] = ["reference", "listed", "goals"].map((name) => JSON.parse(readFileSync(`${name}.json`)));
const copied = (value) => JSON.parse(JSON.stringify(value));
const meets = ({ f0, f2 }, target, band) => (!target || Math.abs(f2 - target.f2) < 250) && (!band || (band[0] <= f0 && f0 <= band[1]));

// Stands for the coach. It knows only what the page has told it.
function judged(reading, { vowels, target, f0, group, name }) {
  group ??= reading.nearest_group;
  const { languages } = vowels in reference.languages ? reference : listed;
  const ring = typeof target === "string" ? { f2: languages[vowels].vowels.find(({ ipa }) => ipa === target)[group][1] } : target;
  const isGood = meets(reading, ring, f0 && [f0 / 2 ** (1 / 6), f0 * 2 ** (1 / 6)]);
  const verdict = { outcome: isGood ? "good" : "wrong", headline: isGood ? "On target" : "Missed", advice: `At ${reading.time}.` };
  return { ...reading, ipa: "i", aim: name, group, minor: null, verdict: (ring || f0) && reading.phase !== "begun" ? verdict : null };
}

class Session {
  state = newState(reference);
  act = new Proxy({}, { get: (_, name) => (...details) => actions[name](this.state, ...details) });
  stream = 0;
  time = 0;
  input = "microphone";
  // Messages and answers that are on their way.
  messages = [];
  answer = null;

  get scene() {
    return sceneOf(this.state);
  }

  status(state = "running") {
    this.messages.push({ type: "status", stream: `s${this.stream}`, state, input: this.input, warnings: [], sent: {} });
    return this;
  }

  say({ f0 = 120, f2 = 2300, voice = "men" } = {}, phases = ["begun", "held", "ended"]) {
    const [time, stream] = [++this.time, `s${this.stream}`];
    phases.forEach((phase, index) => {
      const reading = { type: "attempt", stream, phase, time, onset: time, until: time + index / 10, f0, f1: 400, f2, features: {}, nearest_group: voice };
      this.messages.push(judged(reading, aimRequest(this.scene)));
    });
    this.messages.push({ type: "clip", stream, of: "attempt", time, sound: "" }, { type: "sound", stream, time, sound: "" });
    return this;
  }

  // Says the present text, whose only sound is `ipa`.
  recite(outcome, ipa = "i") {
    const { time, stream, scene } = this.say();
    const words = [{ text: scene.aim.text, sounds: [{ ipa, outcome, start: time, end: time + 0.2, headline: "Its sound" }] }];
    this.messages.push({ type: "assessment", stream: `s${stream}`, time, end: time + 0.2, aim: scene.aim.name, outcome, headline: `Was ${outcome}`, words });
    return this.settle();
  }

  wait(seconds) {
    this.messages.push({ type: "frame", stream: `s${this.stream}`, time: (this.time += seconds) });
    return this.settle();
  }

  // Any answer arrives, and then the next question leaves.
  exchange() {
    this.answer?.();
    const question = questionFor(this.scene);
    const { aim, readings } = copied(question?.request ?? {});
    this.answer = question && (() => question.take(this.act, { attempts: readings?.map((reading) => judged(reading, aim)), words: [] }));
  }

  settle() {
    this.act.hear(this.messages.splice(0));
    for (let turns = 0; this.answer || questionFor(this.scene); turns++) {
      assert.ok(turns < 50, "the page asks for ever");
      this.exchange();
    }
    return this.scene;
  }

  reload() {
    const { choices, ownTargets } = this.state;
    this.state = newState(this.state.reference, copied({ ...keptOf(this.state, 1000), choices, ownTargets }));
    [this.messages, this.answer] = [[], null];
    return this.status();
  }
}

function seeded(seed) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  return (...options) => options[Math.floor(random() * options.length)];
}

function actAtRandom(session, oneOf) {
  const { act, scene } = session;
  const say = () => session.say({ f0: oneOf(120, 200), f2: oneOf(1000, 1800, 2300, 2750), voice: oneOf("men", "men", "women") });
  const deliver = () => act.hear(session.messages.splice(0, oneOf(1, 2, 99)));
  const aim = () => act.aimFor(oneOf("", "i", "i", "u", "y", "ɝ", "own a", "own b"));
  oneOf(
    ...[say, say, say, deliver, deliver, deliver, aim, aim],
    () => session.exchange(),
    () => session.settle(),
    () => act.choose({ group: oneOf("", "men", "women", "children") }),
    () => act.choose({ language: oneOf("en-12", "en-12", "fr") }),
    () => act.choose({ view: oneOf("spectrogram", "f0", "f0", "f3") }),
    () => act.choose({ pitch: oneOf(0, 120, 200) }),
    () => act.choose({ isSaying: oneOf(true, false, false), text: oneOf("", "ship") }),
    () => act.addTargets([{ name: oneOf("a", "b"), f1: 400, f2: oneOf(1000, 2300), ipa: oneOf(null, "y") }]),
    oneOf(act.removeTarget, () => act.renameTarget(oneOf("a", "b"))),
    () => act.pause(oneOf(true, false, false)),
    oneOf(act.clear, act.undoClear),
    () => scene.dots.length && act.pick({ vowel: oneOf(...scene.dots) }),
    oneOf(act.startReplay, act.advanceReplay, act.stopReplay),
    oneOf(() => session.reload(), act.loseLink, () => session.status("ended")),
    () => {
      Object.assign(session, { stream: session.stream + 1, input: oneOf("microphone", "file") }).status();
      act.meet(oneOf(reference, reference, listed));
    },
  )();
}

test("after any run of actions, the headline, the tally and the dots agree with the ring and the band", () => {
  const seen = { good: 0, wrong: 0, waiting: 0 };
  for (let seed = 1; seed <= 150; seed++) {
    const [session, oneOf] = [new Session().status(), seeded(seed * 7919)];
    for (let step = 0; step < 80; step++) {
      const where = `seed ${seed}, step ${step}`;
      const [before, wasPaused] = [session.scene, session.state.paused];
      actAtRandom(session, oneOf);
      const { scene } = session;
      const isInside = (vowel) => meets(vowel, scene.target, scene.choices.view === "f0" && scene.bands.f0);
      for (const vowel of scene.dots.filter(scene.verdictOn)) assert.equal(scene.isHit(vowel), isInside(vowel), where);
      const [tone, headline, explanation] = adviceOn(scene).advice;
      if (tone in seen) {
        seen[tone]++;
        assert.equal(headline === "✓ On target", isInside(scene.shown), where);
        assert.equal(explanation, `At ${scene.shown.time}.`, where);
      }
      if (scene.attempts.length) assert.ok(tally(scene).startsWith(`${scene.attempts.filter(isInside).length} of ${scene.attempts.length} `), where);
      if (scene.unjudged.length) seen.waiting++;
      const [latest, earlier] = [scene, before].map(({ dots }) => dots.at(-1));
      if (earlier && latest?.time > earlier.time) assert.equal(scene.shown, latest, where);
      if (wasPaused && scene.paused && earlier) assert.ok(!(latest?.time > earlier.time), where);
    }
    session.act.pause(false);
    session.act.choose({ language: "en-12", view: "spectrogram" });
    session.act.aimFor("i");
    const scene = session.say({ f2: 1000 }).settle();
    assert.deepEqual([adviceOn(scene).advice[1], scene.unjudged], ["Missed", []], `seed ${seed}`);
  }
  assert.ok(Math.min(...Object.values(seen)) > 200, JSON.stringify(seen));
});

test("a speaker's attempts belong to their aim, and follow its ring", () => {
  const session = new Session().status();
  session.say().settle();
  session.act.aimFor("i");
  assert.equal(tally(session.say().say().settle()), "2 of 2 on target");
  session.act.choose({ group: "children" });
  assert.equal(tally(session.scene), "2 not judged yet");
  assert.equal(tally(session.settle()), "0 of 2 on target");
  session.act.aimFor("u");
  assert.equal(tally(session.settle()), "No attempts yet");
  const verdicts = vowelsCsv(session.scene).trim().split("\r\n").slice(1).map((line) => line.split(",").slice(-6, -4).join());
  assert.deepEqual(verdicts, [",", "/i/,false", "/i/,false"]);
});

test("a recording is judged against a target that is picked after its end", () => {
  const session = Object.assign(new Session(), { input: "file" }).status();
  for (let count = 0; count < 50; count++) session.say().say({ f2: 1000 });
  session.status("ended").settle();
  session.act.aimFor("u");
  assert.equal(tally(session.settle()), "50 of 100 on target, 5 of the last 10 on target");
});

test("a pause freezes a held vowel, whose end comes on resuming", () => {
  const session = new Session().status().say();
  session.act.hear(session.messages.splice(0, 3));
  session.act.pause(true);
  assert.equal(session.settle().shown.phase, "held");
  session.act.pause(false);
  assert.equal(session.scene.shown.phase, "ended");
});

function saying(choices) {
  const session = new Session().status();
  session.act.choose({ isSaying: true, text: "ship", ...choices });
  session.settle();
  return session;
}

test("a text that comes round again is asked for, and keeps its tally", () => {
  const session = saying({ list: [["ship", "sheep"]] });
  session.recite("doubtful");
  assert.equal(adviceOn(session.recite("good")).advice[1], "✓ Was good");
  session.act.choose({ text: "sheep" });
  session.recite("wrong");
  session.act.choose({ text: "ship" });
  const scene = session.settle();
  assert.deepEqual(adviceOn(scene).advice.slice(1), ["Say “ship”", "Not “sheep”. Then pause, and each sound gets its verdict."]);
  assert.equal(textTally(scene), "1 of 2 good, 1 in doubt");
  assert.match(resultsCsv(scene), /,wrong,Was wrong,sheep,/);
});

test("the rest of a text is asked for only while it would be heard", () => {
  const [session, headline] = [saying(), (scene) => adviceOn(scene).advice[1]];
  session.recite("unfinished");
  assert.equal(headline(session.wait(reference.longestPause - 1)), "Was unfinished");
  assert.equal(headline(session.wait(2)), "That was only its start");
  session.recite("unfinished");
  assert.equal(headline(session.say().wait(reference.longestPause + 1)), "Was unfinished");
});

test("Undo brings back the results with the vowels, also after a change of input", () => {
  const session = saying();
  session.recite("good");
  session.act.clear();
  session.act.switchTo("own");
  assert.equal(session.scene.results.length, 0);
  session.act.undoClear();
  assert.deepEqual([session.scene.results.length, session.scene.vowels.count], [1, 1]);
});

test("a picked sound has its own language's ring, and its picture until a reload", () => {
  const session = saying();
  const picked = ({ assessment }) => {
    session.act.pick({ sound: assessment.words[0].sounds[0] });
    return session.scene;
  };
  const scene = picked(session.recite("good", "eɪ"));
  assert.equal(scene.target.f1, scene.aim.inventory.vowels.find(({ ipa }) => ipa === "e").men[0]);
  assert.ok(scene.isSoundDrawn);
  assert.equal(picked(session.reload().settle()).isSoundDrawn, false);
  session.act.choose({ spoken: "ru" });
  assert.equal(picked(session.recite("good")).target, undefined);
});

test("the start of the longest text is still in the timeline at its end", () => {
  const session = saying();
  const frames = Array.from({ length: 2600 }, (_, number) => ({ type: "frame", stream: "s0", time: number / 100 }));
  session.act.hear(frames);
  assert.equal(session.scene.timeline.at(0).number, 0);
});

test("over a recording, nobody is asked to speak without a microphone", () => {
  const session = Object.assign(saying(), { input: "file" });
  for (const state of ["running", "ended"]) assert.match(adviceOn(session.status(state).settle()).advice[2], /Use my microphone/);
});

test("a restart with other vowels drops the old ones and their target", () => {
  const { act, state } = new Session();
  act.meet(listed);
  act.aimFor("y");
  assert.equal(sceneOf(state).aim.label, "/y/ (Your vowels)");
  act.meet(reference);
  assert.deepEqual([sceneOf(state).aim.language, sceneOf(state).aim.label], ["en-12", ""]);
});

test("the legend offers no sound that a reload has lost", () => {
  const session = new Session().status().say();
  assert.equal(vowelKey(session.settle()), "Vowel: click to hear");
  assert.equal(vowelKey(session.reload().settle()), "Vowel");
  assert.equal(vowelKey(session.say().settle()), "Vowel: click a new one to hear");
});

test("a target that is named after a word takes its vowel", () => {
  const { act, state } = new Session();
  act.addTargets([{ name: "5 ɛ", f1: 700, f2: 1900, ipa: "ɛ" }]);
  act.renameTarget("had");
  assert.deepEqual([sceneOf(state).aim.label, sceneOf(state).target.ipa], ["had", "æ"]);
});

test("the ring and the bands that are drawn are the coach's", () => {
  const rounded = (band) => band?.map((hertz) => hertz.toFixed(3));
  for (const [target, goal] of goals) {
    const { act, state } = new Session();
    if (target.name) act.addTargets([target]);
    else act.aimFor(target);
    act.choose({ group: "men", view: "f0", pitch: 261.6 });
    const { bands, target: ring } = sceneOf(state);
    assert.deepEqual([ring.f1, ring.f2, ring.ipa], [goal.target.f1, goal.target.f2, goal.target.ipa]);
    assert.deepEqual([bands.f0, bands.f3].map(rounded), [goal.f0_band, goal.f3_band].map(rounded));
  }
});

test("a pitch may be a note, and the view grows to hold it", () => {
  const texts = ["261.6", "261,6 Hz", "C4", "a4", "Bb3", "F♯5", "", "H", "A"];
  assert.deepEqual(texts.map(parsePitch), [261.6, 261.6, 261.6, 440, 233.1, 740, 0, NaN, NaN]);
  assert.deepEqual([261.6, 233, 990].map(nearestNote), ["C4", "B♭3", "B5"]);
  const highest = (count) => pitchRange("women", null, Array(count).fill({ f0: 880 }))[1];
  assert.deepEqual([highest(2), highest(30)], [550, 1100]);
});

test("hours of speech fill no store past its limit", () => {
  const session = Object.assign(new Session(), { input: "file" }).status();
  const [like] = session.say().settle().dots;
  for (let time = 2; time < 40000; time++) {
    const drawn = ["frame", "consonant", "sound"].map((type) => ({ type, stream: "s0", time, f1: 500 }));
    session.act.hear([{ ...like, type: "attempt", time }, ...drawn]);
  }
  const { vowels, recording, timeline } = session.state;
  assert.ok(vowels.snapshot(Infinity).all.length < 30500);
  assert.deepEqual([recording, timeline.spoken, timeline.consonants].map(({ length }) => length), [61, 800, 600]);
  assert.equal(vowelsCsv(session.scene).split("\r\n").length, 30002);
});
