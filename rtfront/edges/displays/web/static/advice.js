// Says what state things are in, and what to do next.

import { reference } from "./choices.js";
import { byId, write } from "./shared/dom.js";

const KEPT = "The vowels stay here, and the page reconnects when rtfront runs again.";

// A verdict stays up until the next vowel. Anything else that must be said then goes on the chart.
export function showAdvice(scene) {
  const [state, tone, headline, explanation = ""] = condition(scene);
  const feedback = feedbackOn(scene);
  const isQuiet = tone === "good" || state === "Waiting";
  const advice = feedback ?? (headline ? [tone, headline, explanation] : [tone, ...invitation(scene)]);
  write(byId("state"), state);
  write(byId("headline"), advice[1]);
  write(byId("explanation"), advice[2]);
  write(byId("notice"), feedback && !isQuiet ? `${headline}. ${tone === "trouble" ? explanation : ""}` : "");
  byId("advice").dataset.tone = advice[0];
  byId("state").dataset.tone = byId("notice").dataset.tone = tone;
  // A screen reader waits for the vowel's last word.
  byId("advice").ariaBusy = tone === "good" && Boolean(feedback) && scene.shown.phase !== "ended";
}

// The header's state, a tone, and any headline and explanation.
function condition({ connected, status, paused, recorded, choices }) {
  if (status?.state === "ended") {
    if (status.error) return ["Failed", "trouble", "The stream has failed", status.error];
    return ["Ended", "idle", recorded ? "The recording has ended" : "The stream has ended", [...status.warnings, KEPT].join(" ")];
  }
  if (connected === false) return ["Disconnected", "trouble", "rtfront is not answering", KEPT];
  if (!status) return ["Connecting", "idle", "Connecting to rtfront…"];
  const warnings = status.warnings.join(" ");
  if (status.state === "no_device") return ["No microphone", "trouble", "The microphone has stopped", warnings];
  if (warnings) return [paused ? "Paused" : "Check input", "trouble", recorded ? "Check the recording" : "Check the input", warnings];
  if (paused) return ["Paused", "idle", "Paused", "The page ignores what is said until you resume."];
  if (status.state === "waiting") return ["Waiting", "idle", choices.aim ? "" : "Waiting for sound…"];
  return [recorded ? "Playing" : "Listening", "good"];
}

function feedbackOn(scene) {
  const { shown, choices } = scene;
  if (!choices.aim || shown?.aim !== choices.aim) return null;
  const verdict = scene.verdictOn(shown);
  if (!verdict) return ["idle", aimFor(choices), "Listening…"];
  return verdict.on_target ? ["hit", `✓ ${verdict.headline}`, verdict.advice] : ["miss", verdict.headline, verdict.advice];
}

function invitation({ choices, target, recorded }) {
  if (target) return [aimFor(choices), "Say it, and land in the ring. Or hold it, and steer the orange dot there."];
  if (choices.pitch) return [aimFor(choices), "Hold a vowel, and steer the orange line into the band."];
  if (recorded) return ["Each blue dot is a vowel", "This is a recording. To see your own voice, run “rtfront live --web”."];
  const words = corners(choices).map(({ word, ipa }) => word ?? ipa);
  return [`Say “${words.join(", ")}”`, "Each vowel lands as a blue dot. Hold one, and steer the orange dot."];
}

function aimFor({ aim, referenceTarget, pitch }) {
  if (!referenceTarget || pitch) return `Aim for ${aim}`;
  const { ipa, word } = referenceTarget;
  return `Aim for /${ipa}/${word ? `, as in “${word}”` : ""}`;
}

// The vowels that the page asks for first: the most front, an open one, and the most closed and back.
export function corners({ language, inventory: { vowels } }) {
  if (language === reference.default) return vowels.filter(({ ipa }) => "iæu".includes(ipa));
  const most = (score) => vowels.reduce((best, vowel) => (score(vowel.women) > score(best.women) ? vowel : best));
  return [...new Set([most(([f1, f2]) => f2 - 3 * f1), most(([f1]) => f1), most(([f1, f2]) => -f2 - 4 * f1)])];
}
