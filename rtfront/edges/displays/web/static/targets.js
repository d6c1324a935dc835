// The row of targets: a language's vowels, attempts that were kept, and loaded tables.

import { reference } from "./choices.js";
import { binder, check } from "./controls.js";
import { isPlaced } from "./scene.js";
import { base64Of } from "./shared/base64.js";
import { byId, stamp, write } from "./shared/dom.js";

const FULL = "There is no room for more targets. Remove some first.";
let listed = [];

export function bindTargets(scene, connection, onChosen) {
  const { choices } = scene;
  const on = binder(onChosen);
  on("targets", "change", (id) => {
    const wasRhotic = choices.referenceTarget?.rhotic;
    choices.targetId = id;
    if (choices.referenceTarget?.rhotic) choices.view = "f3";
    else if (wasRhotic && choices.view === "f3") choices.view = "spectrogram";
    report("");
  });
  on("keep", "click", () => report(choices.addTargets([asTarget(scene.shown, choices)]) ? "" : FULL, "trouble"));
  on("forget", "click", () => {
    choices.removeTarget();
    byId("load").focus(); // since this button goes
    report("");
  });
  on("load", "click", () => byId("table").click());
  byId("table").onchange = async () => {
    const [file] = byId("table").files;
    byId("table").value = ""; // or else the same file, once mended, would be no change
    if (file.size > reference.largestTable) return report(`${file.name} is over ${reference.largestTable / 1e6} MB. Keep one row for each target.`, "trouble");
    const sent = connection.send({ type: "load", name: file.name, content: await base64Of(file) });
    if (!sent) report("rtfront must be running to read a table.", "trouble");
  };
}

export function takeTargets({ choices }, { targets, refusal }, onChosen) {
  if (refusal) return report(refusal, "trouble");
  if (!choices.addTargets(targets)) return report(FULL, "trouble");
  report(`Loaded ${targets.length} ${targets.length === 1 ? "target" : "targets"}.`);
  onChosen();
}

export function showTargets({ choices, shown }) {
  const { inventory, ownTargets } = choices;
  if (listed[0] !== inventory || listed[1] !== ownTargets) {
    listed = [inventory, ownTargets];
    byId("targets").replaceChildren(
      choice("", "Off"),
      ...inventory.vowels.map(({ ipa, word }) => choice(ipa, ipa, word ? `${ipa} as in “${word}”` : ipa, "ipa")),
      ...ownTargets.map(({ id, name }) => choice(id, `★ ${name}`, `Your target ${name}`)),
    );
  }
  check("targets", choices.targetId);
  byId("forget").hidden = !choices.ownTarget;
  byId("keep").ariaDisabled = !(shown && isPlaced(shown));
}

function choice(value, text, description = text, className = "") {
  const label = Object.assign(stamp("target"), { title: description });
  Object.assign(label.firstChild, { value, ariaLabel: description });
  Object.assign(label.lastChild, { textContent: text, className });
  return label;
}

// A doubtful symbol is not demanded of later attempts: the same sound might get its rival.
function asTarget({ ipa, rival, f1, f2, f3 }, { ownTargets }) {
  const stem = `my ${rival ? "vowel" : ipa}`;
  let name = stem;
  for (let number = 2; ownTargets.some((target) => target.name === name); number++) name = `${stem} ${number}`;
  return { name, f1, f2, f3, ipa: rival ? null : ipa, tight: true };
}

function report(text, tone = "") {
  write(byId("loaded"), text);
  byId("loaded").dataset.tone = tone;
}
