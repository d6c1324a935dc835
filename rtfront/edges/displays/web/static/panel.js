// The figures of the stream, and of the vowel that is shown.

import { credit } from "./chart.js";
import { reference } from "./choices.js";
import { byId, figure, stamp, write } from "./shared/dom.js";
import { clamp } from "./shared/pen.js";
import { CAPACITY } from "./vowels.js";

const featureRows = reference.features.map(({ name, meaning }) => {
  const row = stamp("feature");
  row.children[1].textContent = row.dataset.name = name;
  row.children[2].textContent = meaning;
  return byId("features").appendChild(row);
});
byId("pace").title = `Vowels a second, leaving out pauses of over ${reference.pause} s`;

export function showPanel(scene) {
  const { shown, picked, status, vowels, choices } = scene;
  const texts = {
    source: status?.source ?? "",
    credit: credit(scene),
    which: picked ? `Vowel ${vowels.placeOf(picked)} of ${vowels.count}` : "Latest vowel",
    symbol: shown?.ipa ?? "",
    example: shown ? example(shown, choices.inventory) : "None yet",
    confidence: shown ? `${figure(100 * shown.probability, "%")} likely` : "",
    ...Object.fromEntries(["f0", "f1", "f2", "f3"].map((name) => [name, figure(shown?.[name])])),
    count: vowels.count,
    rate: figure(vowels.latest?.rate, " /s", 1),
    latency: figure(scene.latency, " ms"),
    lost: status?.gaps === 0 ? "none" : figure(status?.lost_seconds, " s", 2),
    missed: omissions(scene),
  };
  for (const [id, text] of Object.entries(texts)) write(byId(id), text);
  Object.assign(byId("symbol").dataset, { doubtful: Boolean(shown?.rival), long: shown?.ipa.length > 1 });
  showLevel(scene.connected && status?.state === "running" ? status.level : null);
  const hasNasals = choices.inventory.vowels.some(({ nasal }) => nasal);
  featureRows.forEach((row, index) => {
    row.hidden = row.dataset.name === "nasal" && !hasNasals;
    showFeature(row, shown?.values[index] ?? "", shown?.features[index] ?? 0);
  });
}

function example({ ipa, rival }, { vowels }) {
  if (rival) return `or maybe /${rival}/`;
  const word = vowels.find((vowel) => vowel.ipa === ipa)?.word;
  return word ? `as in “${word}”` : "";
}

function omissions({ missed, vowels }) {
  const notes = [];
  if (missed) notes.push(`Vowels missed while this page was away: ${missed}.`);
  if (vowels.count > CAPACITY) notes.push(`The CSV holds the latest ${CAPACITY} vowels.`);
  return notes.join(" ");
}

function showLevel(level) {
  const decibels = clamp(level ?? -60, -60, 0);
  byId("level").ariaValueNow = decibels;
  byId("level").style.setProperty("--share", 1 + decibels / 60);
}

function showFeature(row, value, probability) {
  row.dataset.value = value;
  write(row.firstChild, value.replace("-", "−"));
  row.style.setProperty("--share", probability);
}
