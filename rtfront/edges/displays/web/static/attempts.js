// The latest attempts at the present aim, and how they are going.

import { byId, stamp, write } from "./shared/dom.js";
import { playClip } from "./speaker.js";

const LISTED = 10;

export function showAttempts(scene, act) {
  const { aim, attempts: all, picked, clips } = scene;
  byId("practice").hidden = !(aim.target || aim.pitch);
  byId("bark").hidden = !aim.target;
  const attempts = all.slice(-LISTED);
  write(byId("progress"), tally(scene));

  // The buttons stay, so that the keyboard's focus does.
  const list = byId("attempts");
  while (list.children.length > attempts.length) list.lastChild.remove();
  attempts.forEach((vowel, index) => {
    const button = (list.children[index] ?? list.appendChild(stamp("attempt"))).firstChild;
    const { outcome, score, headline, advice } = vowel.verdict;
    const title = `Attempt ${all.length - attempts.length + index + 1}: ${headline}. ${advice}`;
    Object.assign(button, { title, ariaLabel: title, ariaCurrent: vowel === picked });
    button.dataset.outcome = outcome;
    button.style.setProperty("--share", score);
    write(button.lastChild, vowel.ipa + (outcome === "doubtful" ? "?" : ""));
    button.onclick = () => {
      act.pick({ vowel });
      playClip(clips.of(vowel));
    };
  });
}

export function tally({ attempts, unjudged, obstacle }) {
  const count = (vowels, outcome) => vowels.filter(({ verdict }) => verdict.outcome === outcome).length;
  const parts = attempts.length ? [`${count(attempts, "good")} of ${attempts.length} on target`] : [];
  if (count(attempts, "doubtful")) parts.push(`${count(attempts, "doubtful")} in doubt`);
  if (attempts.length > LISTED) parts.push(`${count(attempts.slice(-LISTED), "good")} of the last ${LISTED} on target`);
  if (unjudged.length && (obstacle || !parts.length)) parts.push(`${unjudged.length} not judged yet`);
  return parts.join(", ") || "No attempts yet";
}

export function textTally({ assessments }) {
  const [good, doubtful, wrong] = ["good", "doubtful", "wrong"].map((each) => assessments.filter(({ outcome }) => outcome === each).length);
  const scored = good + doubtful + wrong;
  return scored ? `${good} of ${scored} good${doubtful ? `, ${doubtful} in doubt` : ""}` : "";
}
