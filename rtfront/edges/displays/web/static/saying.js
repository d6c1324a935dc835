// "Say this": a text to say, a teacher's list of them, and the verdict on each sound.

import { textTally } from "./attempts.js";
import { resultsCsv, saveCsv } from "./csv.js";
import { ask } from "./questions.js";
import { byId, stamp, write } from "./shared/dom.js";
import { playClip } from "./speaker.js";
import { fill, isNews, offer, on, onFile } from "./widgets.js";

// A phone lasts too short a time to be heard without a little of its neighbours.
const MARGIN_SECONDS = 0.04;
const MARKS = { good: "✓", doubtful: "?", wrong: "✗" };

export function bindSaying(look, act) {
  on("say", "click", () => {
    act.choose({ isSaying: true, view: "spectrogram" });
    requestAnimationFrame(() => setTimeout(() => byId("text").focus()));
  });
  on("unsay", "click", () => act.choose({ isSaying: false }));
  on("text", "change", ({ value }) => act.choose({ text: value.trim() }));
  on("list", "change", ({ value }) => value && act.choose({ text: value }));
  on("next", "click", () => {
    const texts = textsOf(look());
    act.choose({ text: texts[(texts.indexOf(look().aim.text) + 1) % texts.length] });
  });
  // The chart follows, if it knows the language.
  on("spoken", "change", ({ value }) => {
    const [language] = Object.entries(look().reference.languages).find(([, { spoken }]) => spoken === value) ?? [];
    act.choose(language ? { language, spoken: "" } : { spoken: value });
  });
  on("drop-list", "click", () => {
    act.choose({ list: [] });
    byId("load-list").focus(); // since this button goes
  });
  on("save-results", "click", () => saveCsv(resultsCsv(look()), "results.csv"));
  on("hear-all", "click", () => playClip(look().clips.of(look().assessment)));
  on("words", "click", (target) => {
    const { assessment, clips, words } = look();
    const index = [...byId("words").querySelectorAll("button")].indexOf(target.closest("button"));
    const sound = words.flatMap(({ sounds }) => sounds)[index];
    if (!sound?.outcome) return;
    act.pick({ sound });
    playClip(clips.of(assessment), sound.start - MARGIN_SECONDS, sound.end + MARGIN_SECONDS);
  });
  onFile("load-list", "list-file", look, act, async (file) => {
    const { entries, refusal } = await ask({ type: "list", ...file });
    if (refusal) act.refuse(refusal);
    else act.choose({ list: entries, text: entries[0][0] });
  });
}

export function showSaying(scene) {
  const { choices, aim, reference, assessment, words, sound, clips } = scene;
  byId("vowel-aim").hidden = choices.isSaying;
  byId("saying").hidden = !choices.isSaying;
  if (!choices.isSaying) return;
  fill("text", choices.text);
  const texts = textsOf(scene);
  offer("list", [["", "Pick…"], ...texts.map((text) => [text, text])], texts.includes(aim.text) ? aim.text : "");
  offer("spoken", Object.entries({ ...reference.spoken, [aim.spoken]: reference.spoken[aim.spoken] ?? aim.inventory.name }), aim.spoken);
  byId("list").hidden = byId("next").hidden = !texts.length;
  byId("drop-list").hidden = !choices.list.length;
  byId("save-results").ariaDisabled = !scene.results.length;
  byId("hear-all").hidden = !clips.of(assessment);
  write(byId("said"), textTally(scene));

  if (isNews("words", words)) byId("words").replaceChildren(...words.map(wordOf));
  const sounds = words.flatMap((word) => word.sounds);
  byId("words").querySelectorAll("button").forEach((button, index) => (button.ariaCurrent = sounds[index] === sound));
}

const textsOf = ({ choices, aim }) => [...new Set(choices.list.length ? choices.list.flat() : choices.spoken ? [] : aim.inventory.vowels.flatMap(({ word }) => word ?? []))];

function wordOf({ text, sounds }) {
  const word = stamp("word");
  word.firstChild.textContent = text;
  for (const { ipa, outcome, heard, headline } of sounds) {
    const button = word.lastChild.appendChild(stamp("phone"));
    Object.assign(button, { title: headline ?? "", ariaLabel: headline ?? ipa, ariaDisabled: !outcome });
    button.dataset.outcome = outcome ?? "";
    button.firstChild.textContent = ipa;
    button.lastChild.textContent = outcome ? `${MARKS[outcome]}${heard && outcome !== "good" ? ` ${heard}` : ""}` : "";
  }
  return word;
}
