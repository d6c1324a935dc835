// The words and numbers on the page.

import { byId, stamp, write } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { drawThumbnail } from "./spectrogram.js";

const VERDICTS = { accepted: "✓ Accepted", corrected: "✎ Corrected", rejected: "✕ Rejected" };
const count = (number) => number.toLocaleString("en");
const troubles = {};
let thumbnails = {};

export function showStudy(study, isAgain) {
  document.title = `rtfront: ${study.table}`;
  write(byId("table"), study.table);
  for (const [id, { names }] of [["speakers", study.speaker], ["vowels", study.vowel]]) {
    byId(id).length = 1;
    byId(id).value = "";
    names.forEach((name, code) => byId(id).add(new Option(name, code)));
  }
  const strays = `${count(study.strays)} tokens that you decided are not in this table, or have other boundaries now. Their decisions are kept.`;
  showTrouble([isAgain && `${study.table} has changed, and this is the new one.`, study.strays && strays].filter(Boolean).join(" "));
  showSaved("Each decision is saved at once.");
}

export function showProgress(study) {
  write(byId("progress"), `${count(study.reviewed)} of ${count(study.size)} reviewed`);
  byId("share").style.setProperty("--share", study.reviewed / study.size);
  write(byId("count"), count(study.queue.length));
}

export function showSaved(text) {
  write(byId("saved"), text);
}

// Of the last action.
export function showTrouble(text) {
  troubles.passing = text;
  write(byId("trouble"), [...new Set([troubles.lasting, text])].filter(Boolean).join(" "));
  byId("trouble").hidden = !byId("trouble").textContent;
}

// Of the review as a whole.
export function showLasting(text) {
  troubles.lasting = text;
  showTrouble(troubles.passing);
}

// `isIdle` says that the token knows all that has been typed.
export function showToken(study, token, isIdle) {
  byId("none").hidden = token || study.queue.length;
  if (!token) return;
  const { number, reading } = token;
  const verdict = study.verdicts[number];
  write(byId("label"), token.label);
  write(byId("word"), study.text("word", number) || study.text("speaker", number));
  write(byId("verdict"), VERDICTS[verdict] ?? `Doubt ${study.doubt[number].toFixed(2)}`);
  byId("verdict").dataset.verdict = verdict;
  const speaker = study.text("word", number) && study.text("speaker", number); // or it is the heading
  const where = [speaker, `${token.start.toFixed(3)} s in ${token.file}`].filter(Boolean).join(" · ");
  write(byId("where"), (byId("where").title = where));
  write(byId("missing"), token.missing ?? "");
  byId("missing").hidden = !token.missing;
  byId("play").ariaDisabled = byId("context").ariaDisabled = !token.sound;

  const point = token.boxedPoint;
  write(byId("point"), `Hz at ${token.points[point]}%`);
  byId("formants").querySelectorAll("input").forEach((input, formant) => {
    const [hertz, text] = [reading.values[point][formant], token.typed.get(formant) ?? token.boxed(formant)];
    if (input.value !== text && (isIdle || input !== document.activeElement)) input.value = text;
    Object.assign(input.parentElement.dataset, {
      chosen: formant === token.formant,
      changed: hertz !== token.measured[point][formant],
      typed: token.typed.has(formant),
    });
  });
  showAnalyses(token);
}

function showAnalyses(token) {
  const row = byId("analyses");
  const state = [row.clientWidth, theme.card].join();
  if (thumbnails.token !== token || thumbnails.state !== state) {
    row.replaceChildren(...token.analyses.map(() => stamp("analysis")));
    token.analyses.forEach((analysis, n) => {
      const button = row.children[n];
      button.value = n;
      button.title = analysis.analysis;
      write(button.querySelector("kbd"), n + 1);
      write(button.querySelector(".name span"), analysis.analysis);
      drawThumbnail(new Pen(button.querySelector("canvas")), token, analysis);
    });
  }
  thumbnails = { token, state };
  token.analyses.forEach(({ analysis }, n) => (row.children[n].ariaPressed = analysis === token.reading.analysis));
}
