// The latest attempts at the present aim, and how they are going.

import { byId, stamp, write } from "./shared/dom.js";

const LISTED = 10;
const SEARCHED = 2000;

export function showAttempts(scene, onPicked) {
  byId("practice").hidden = !scene.choices.aim;
  byId("bark").hidden = !scene.target;
  if (!scene.choices.aim) return;
  const all = scene.vowels.recent(SEARCHED).filter((vowel) => vowel.phase === "ended" && scene.verdictOn(vowel));
  const attempts = all.slice(-LISTED);
  write(byId("progress"), progress(attempts, all));

  // The buttons stay, so that the keyboard's focus does.
  const list = byId("attempts");
  while (list.children.length > attempts.length) list.lastChild.remove();
  attempts.forEach((vowel, index) => {
    const button = (list.children[index] ?? list.appendChild(stamp("attempt"))).firstChild;
    const { on_target, score, headline, advice } = vowel.verdict;
    const title = `Attempt ${all.length - attempts.length + index + 1}: ${headline}. ${advice}`;
    Object.assign(button, { title, ariaLabel: title, ariaCurrent: vowel === scene.picked });
    button.dataset.hit = on_target;
    button.style.setProperty("--share", score);
    write(button.lastChild, vowel.ipa);
    button.onclick = () => {
      scene.sounds.play((scene.picked = vowel));
      onPicked();
    };
  });
}

function progress(attempts, all) {
  const hits = (vowels) => vowels.filter(({ verdict }) => verdict.on_target).length;
  if (!all.length) return "No attempts yet";
  const tally = `${hits(all)} of ${all.length} on target`;
  return all.length > LISTED ? `${tally}, ${hits(attempts)} of the last ${LISTED}` : tally;
}
