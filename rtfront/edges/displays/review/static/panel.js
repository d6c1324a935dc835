// The words and numbers on the page.

import { byId, stamp, write } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { theme } from "./shared/theme.js";
import { drawThumbnail } from "./spectrogram.js";

const VERDICTS = { accepted: "✓ Accepted", corrected: "✎ Corrected", rejected: "✕ Rejected" };
const count = (number) => number.toLocaleString("en");
let thumbnailsShown;

export function showStudy(study) {
  document.title = `rtfront: ${study.table}`;
  write(byId("table"), study.table);
  for (const [id, { names }] of [["speakers", study.speaker], ["vowels", study.vowel]]) {
    names.forEach((name, code) => byId(id).add(new Option(name, code)));
  }
  if (study.strays) {
    showTrouble(`${count(study.strays)} tokens that you decided are not in this table, or have other boundaries now. Their decisions are kept.`);
  }
}

export function showProgress(study) {
  write(byId("progress"), `${count(study.reviewed)} of ${count(study.size)} reviewed`);
  byId("share").style.setProperty("--share", study.reviewed / study.size);
  write(byId("count"), count(study.queue.length));
}

export function showTrouble(text) {
  write(byId("trouble"), text ?? "");
  byId("trouble").hidden = !text;
}

export function showToken(study, token) {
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

  const point = token.point ?? token.middle;
  write(byId("point"), `Hz at ${token.points[point]}%`);
  byId("formants").querySelectorAll("input").forEach((input, formant) => {
    const hertz = reading.values[point][formant];
    if (input !== document.activeElement) input.value = hertz === null ? "" : Math.round(hertz);
    Object.assign(input.parentElement.dataset, { chosen: formant === token.formant, changed: hertz !== token.measured[point][formant] });
  });
  showAnalyses(token);
}

function showAnalyses(token) {
  const row = byId("analyses");
  const state = [token.number, token.analyses.length, row.clientWidth, theme.card].join();
  if (state !== thumbnailsShown) {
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
  thumbnailsShown = state;
  token.analyses.forEach(({ analysis }, n) => (row.children[n].ariaPressed = analysis === token.reading.analysis));
}
