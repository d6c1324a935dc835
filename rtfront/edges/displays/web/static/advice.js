// Says what state things are in, and what to do next.

import { bark } from "./shared/bark.js";

const ON_TARGET_BARK = { f1: 0.5, f2: 0.7 };

// Returns the header's `state`, a `tone`, and the chart's `headline` and `explanation`.
export function advise(scene) {
  const { connected, status } = scene;
  const say = (state, tone, headline, explanation = "") => ({ state, tone, headline, explanation });
  const kept = "The vowels stay here, and the page reconnects when rtfront runs again.";
  if (status?.state === "ended") {
    return status.error
      ? say("Failed", "trouble", "The stream has failed", status.error)
      : say("Ended", "idle", "The stream has ended", kept);
  }
  if (connected === false) return say("Disconnected", "trouble", "rtfront is not answering", kept);
  if (!status) return say("Connecting", "idle", "Connecting to rtfront…");
  if (scene.paused) return say("Paused", "idle", "Paused", "The page ignores what is said until you resume.");
  if (status.state === "waiting") return say("Waiting", "idle", "Waiting for sound…");
  const warnings = status.warnings.join(" ");
  if (status.state === "no_device") return say("No microphone", "trouble", "The microphone has stopped", warnings);
  if (warnings) return say("Check input", "trouble", "Check the input", warnings);
  return say(scene.voice.recorded ? "Playing" : "Listening", "good", ...invitation(scene));
}

function invitation({ target, latest, group, voice }) {
  if (target) return [`Aim for /${target.ipa}/, as in “${target.word}”`, hint(latest, target[group])];
  if (voice.recorded) return ["Each blue dot is a vowel", "This is a recording. To see your own voice, run “rtfront live --web”."];
  return ["Say “heed, had, who’d”", "Each vowel lands as a blue dot. Hold one, and steer the orange dot."];
}

function hint(vowel, [f1, f2]) {
  if (!vowel?.f1 || !vowel.f2) return "Say it, and try to land in the ring.";
  const tooLow = bark(vowel.f1) - bark(f1);
  const tooFront = bark(vowel.f2) - bark(f2);
  const moves = [];
  if (Math.abs(tooLow) > ON_TARGET_BARK.f1) moves.push(tooLow > 0 ? "raise your jaw" : "lower your jaw");
  if (Math.abs(tooFront) > ON_TARGET_BARK.f2) moves.push(tooFront > 0 ? "move your tongue back" : "move your tongue forward");
  const distance = `${Math.hypot(tooLow, tooFront).toFixed(1)} Bark away`;
  return moves.length ? `${distance}: ${moves.join(", ")}.` : `On target: ${distance}.`;
}
