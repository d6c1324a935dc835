// The row of targets: a language's vowels, attempts that were kept, and loaded tables.

import { ownId } from "./choices.js";
import { ask } from "./questions.js";
import { isPlaced } from "./scene.js";
import { byId, stamp, write } from "./shared/dom.js";
import { check, fill, isNews, on, onFile } from "./widgets.js";

export function bindTargets(look, act) {
  on("targets", "change", ({ value }) => act.aimFor(value));
  on("keep", "click", () => act.addTargets([asTarget(look())]));
  on("name", "change", ({ value }) => act.renameTarget(value.trim()));
  on("forget", "click", () => {
    act.removeTarget();
    byId("load").focus(); // since this button goes
  });
  onFile("load", "table", look, act, async (file) => {
    const { targets, refusal } = await ask({ type: "targets", ...file, vowels: look().aim.language });
    if (refusal) act.refuse(refusal);
    else act.addTargets(targets, `Loaded ${targets.length} ${targets.length === 1 ? "target" : "targets"}. Pick one to name or remove it.`);
  });
}

export function showTargets({ aim, choices, ownTargets, shown, report }) {
  const { inventory, own, vowel } = aim;
  if (isNews("targets", [aim.language, ownTargets.map(ownId)])) {
    byId("targets").replaceChildren(
      choice("", "Off"),
      ...inventory.vowels.map(({ ipa, word }) => choice(ipa, ipa, word ? `${ipa} as in “${word}”` : ipa, "ipa")),
      ...ownTargets.map((target) => choice(ownId(target), `★ ${target.name}`, `Your target ${target.name}`)),
    );
  }
  check("targets", choices.targetId);
  byId("own").hidden = !own;
  fill("name", own?.name ?? "");
  const lacking = own?.ipa ? `This language has no /${own.ipa}/, so only` : "Only";
  write(byId("demand"), vowel ? `It must be heard as /${vowel.ipa}/.` : `${lacking} its formants count.`);
  byId("keep").ariaDisabled = !(shown && isPlaced(shown));
  write(byId("loaded"), report?.text ?? "");
  byId("loaded").dataset.tone = report?.tone ?? "";
}

function choice(value, text, description = text, className = "") {
  const label = Object.assign(stamp("target"), { title: description });
  Object.assign(label.firstChild, { value, ariaLabel: description });
  Object.assign(label.lastChild, { textContent: text, className });
  return label;
}

// A less likely symbol is not demanded of later attempts: as the voice is learned, the same sound might lose it.
const DEMANDED_FROM = 0.85;

function asTarget({ shown: { ipa, probability, f1, f2, f3 }, ownTargets }) {
  const symbol = probability >= DEMANDED_FROM ? ipa : null;
  const stem = `my ${symbol ?? "vowel"}`;
  let name = stem;
  for (let number = 2; ownTargets.some((target) => target.name === name); number++) name = `${stem} ${number}`;
  return { name, f1, f2, f3, ipa: symbol, tight: true };
}
