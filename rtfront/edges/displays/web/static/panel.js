// The figures of the stream, and of the vowel that is shown.

import { credit } from "./chart.js";
import { byId, figure, stamp, write } from "./shared/dom.js";
import { clamp } from "./shared/pen.js";
import { CAPACITY } from "./vowels.js";

export function buildPanel({ features }) {
  for (const { name, meaning } of features) {
    const row = byId("features").appendChild(stamp("feature"));
    row.children[1].textContent = row.dataset.name = name;
    row.children[2].textContent = meaning;
  }
}

export function showPanel(scene) {
  const { shown, picked, status, vowels, aim } = scene;
  const texts = {
    source: scene.input === "host" ? (status?.source ?? "") : "",
    credit: credit(scene),
    which: picked ? `Vowel ${vowels.placeOf(picked)} of ${vowels.count}` : "Latest vowel",
    symbol: shown?.ipa ?? "",
    example: shown ? example(shown, aim.inventory) : scene.sound ? "No vowel here" : "None yet",
    confidence: shown ? `${figure(100 * shown.probability, "%")} likely` : "",
    ...Object.fromEntries(["f0", "f1", "f2", "f3"].map((name) => [name, figure(shown?.[name])])),
    count: vowels.count,
    rate: figure(scene.rate, " /s", 1),
    latency: figure(scene.latency, " ms"),
    lost: status?.gaps === 0 ? "none" : figure(status?.lost_seconds, " s", 2),
    missed: omissions(scene),
  };
  for (const [id, text] of Object.entries(texts)) write(byId(id), text);
  Object.assign(byId("symbol").dataset, { doubtful: Boolean(shown?.rival), long: shown?.ipa.length > 1 });
  showLevel(scene.link === "open" && status?.state === "running" ? status.level : null);
  const hasNasals = aim.inventory.vowels.some(({ nasal }) => nasal);
  for (const row of byId("features").children) {
    const { name } = row.dataset;
    row.hidden = name === "nasal" && !hasNasals;
    showFeature(row, shown?.features.values[name] ?? "", shown?.features[name] ?? 0);
  }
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
