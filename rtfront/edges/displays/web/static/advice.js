// Says what state things are in, and what to do next.

import { byId, write } from "./shared/dom.js";

const KEPT = "The vowels stay here, and the page reconnects when rtfront runs again.";
const AGAIN = "press “Use my microphone” again.";
const OWN_VOICE = "To try it yourself, press “Use my microphone”.";
const MARKS = { good: "✓ ", doubtful: "? " };
// By the name of the browser's error, or of what else stopped the microphone.
const TROUBLES = {
  NotAllowedError: ["The microphone is blocked", `Allow it with the icon beside this page’s address, and for this browser in the system’s settings. Then ${AGAIN}`],
  SecurityError: ["This address isn’t secure", "Browsers give a microphone only to https:// and to localhost. Ask for an https address, or forward the port with ssh -L."],
  NotFoundError: ["There is no microphone", `Plug one in, and ${AGAIN}`],
  NotReadableError: ["The microphone is busy", `Close any program that is using it, and ${AGAIN}`],
  lost: ["The microphone has gone", `It was unplugged or taken away. Plug it in, and ${AGAIN}`],
  disconnected: ["rtfront is not answering", `The vowels stay here. Check the network, and ${AGAIN}`],
  refused: ["rtfront has hung up"],
};

export function showAdvice(scene) {
  const { state, tone, advice, notice } = adviceOn(scene);
  write(byId("state"), state);
  write(byId("headline"), advice[1]);
  write(byId("explanation"), advice[2]);
  write(byId("notice"), notice);
  byId("advice").dataset.tone = advice[0];
  byId("state").dataset.tone = byId("notice").dataset.tone = tone;
  // A screen reader waits for the vowel's last word.
  byId("advice").ariaBusy = tone === "fine" && Boolean(scene.shown) && scene.isTried(scene.shown) && scene.shown.phase !== "ended";
}

// `advice` is a tone, a headline and an explanation. A verdict stays up until the next vowel, and
// anything else that must be said meanwhile is the `notice`.
export function adviceOn(scene) {
  const [state, tone, headline, explanation = ""] = condition(scene);
  const feedback = scene.aim.text ? feedbackOnText(scene) : feedbackOnVowel(scene);
  const advice = feedback ?? (headline ? [tone, headline, explanation] : [tone, ...invitation(scene)]);
  const isQuiet = !feedback || !headline || state === "Waiting";
  return { state, tone, advice, notice: isQuiet ? "" : `${headline}. ${tone === "trouble" ? explanation : ""}` };
}

// The header's state, a tone, and any headline and explanation.
function condition({ input, link, trouble, status, paused, isRecorded, aim, choices }) {
  if (trouble) {
    const [headline, explanation = trouble.reason] = TROUBLES[trouble.kind] ?? ["The microphone failed"];
    return ["No microphone", "trouble", headline, explanation];
  }
  if (link === "off") return ["Off", "idle", "The microphone is off", "Press “Use my microphone”. Your voice goes only to this server, which stores none of it."];
  if (status?.state === "ended") {
    if (status.error) return ["Failed", "trouble", "The stream has failed", status.error];
    const offer = choices.isSaying ? OWN_VOICE : "Pick a vowel to aim for, and its vowels are judged.";
    const next = link === "open" && isRecorded ? offer : KEPT;
    return ["Ended", "idle", isRecorded ? "The recording has ended" : "The stream has ended", [...status.warnings, next].join(" ")];
  }
  if (link === "lost") return ["Disconnected", "trouble", "rtfront is not answering", input === "host" ? KEPT : "Check the network."];
  if (!status && input === "own") return ["Asking", "idle", "Waiting for the microphone…", "If the browser asks, allow it."];
  if (!status) return ["Connecting", "idle", "Connecting to rtfront…"];
  const warnings = status.warnings.join(" ");
  if (status.state === "no_device") return ["No microphone", "trouble", "The microphone has stopped", warnings];
  if (warnings) return [paused ? "Paused" : "Check input", "trouble", isRecorded ? "Check the recording" : "Check the input", warnings];
  if (paused) return ["Paused", "idle", "Paused", "The page ignores what is said until you resume."];
  if (status.state === "waiting") return ["Waiting", "idle", aim.label || choices.isSaying ? "" : "Waiting for sound…"];
  return [isRecorded ? "Playing" : "Listening", "fine"];
}

const spoken = ({ outcome, headline, advice }) => [outcome, (MARKS[outcome] ?? "") + headline, advice];

function feedbackOnVowel({ shown, aim, isTried, verdictOn, unjudged, obstacle }) {
  if (!shown || !isTried(shown)) return null;
  if (verdictOn(shown)) return spoken(verdictOn(shown));
  if (unjudged.includes(shown)) return ["idle", aimFor(aim), obstacle ? `The vowels so far can’t be judged. ${obstacle}` : "Judging…"];
  return ["idle", aimFor(aim), shown.phase === "ended" ? "This is a word’s weak vowel, which is not judged." : "Listening…"];
}

function feedbackOnText({ script, assessment, sound, obstacle, isGivenUp }) {
  if (!script && obstacle) return ["trouble", "This text can’t be looked up", obstacle];
  if (script?.refusal) return ["trouble", "This text can’t be used", script.refusal];
  if (isGivenUp && !sound) return ["idle", "That was only its start", "Say it all again, with shorter pauses."];
  return assessment && spoken(sound ?? assessment);
}

function invitation(scene) {
  const { aim, choices, isRecorded } = scene;
  // A recording doesn't hear what the user says.
  const urging = (words) => (isRecorded ? `This is a recording. ${OWN_VOICE}` : words);
  const rivals = aim.request.rivals.map((rival) => `“${rival}”`).join(" or ");
  if (aim.text) return [`Say “${aim.text}”`, urging(`${rivals && `Not ${rivals}. `}Then pause, and each sound gets its verdict.`)];
  if (choices.isSaying) return ["What will you say?", "Type a word or a sentence under “Say this”, or pick one."];
  if (aim.target) return [aimFor(aim), urging("Say it, and land in the ring. Or hold it, and steer the orange dot there.")];
  if (aim.pitch) return [aimFor(aim), urging("Hold a vowel, and steer the orange line into the band.")];
  if (isRecorded) return ["Each blue dot is a vowel", "This is a recording. To see your own voice, press “Use my microphone”."];
  const words = corners(scene).map(({ word, ipa }) => word ?? ipa);
  return [`Say “${words.join(", ")}”`, "Each vowel lands as a blue dot. Hold one, and steer the orange dot."];
}

function aimFor({ label, own, vowel, pitch }) {
  if (own || !vowel || pitch) return `Aim for ${label}`;
  return `Aim for /${vowel.ipa}/${vowel.word ? `, as in “${vowel.word}”` : ""}`;
}

// The vowels that the page asks for first: the most front, an open one, and the most closed and back.
export function corners({ aim: { language, inventory }, reference }) {
  const { vowels } = inventory;
  if (language === reference.default) return vowels.filter(({ ipa }) => "iæu".includes(ipa));
  const most = (score) => vowels.reduce((best, vowel) => (score(vowel.women) > score(best.women) ? vowel : best));
  return [...new Set([most(([f1, f2]) => f2 - 3 * f1), most(([f1]) => f1), most(([f1, f2]) => -f2 - 4 * f1)])];
}

// Sound is only in memory, so a reload loses it. The latest vowel's may be on its way.
export function vowelKey({ dots, clips }) {
  const isKept = dots.filter((vowel) => vowel.isRestored || clips.of(vowel)).map((vowel) => Boolean(clips.of(vowel)));
  return isKept.every(Boolean) ? "Vowel: click to hear" : isKept.some(Boolean) ? "Vowel: click a new one to hear" : "Vowel";
}
