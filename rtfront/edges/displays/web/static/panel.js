// Writes the scene's words and figures into the page, always as text.

import { advise } from "./advice.js";
import { credit } from "./chart.js";
import { clamp } from "./shared/pen.js";
import { CAPACITY, FEATURES } from "./table.js";

export const byId = (id) => document.getElementById(id);

const featureRows = FEATURES.map((name) => {
  const row = byId("feature").content.firstChild.cloneNode(true);
  row.children[1].textContent = name;
  return byId("features").appendChild(row);
});

export function showPanel(scene) {
  const { latest, status, table } = scene;
  const { tone, ...advice } = advise(scene);
  const word = scene.reference.find(({ arpabet }) => arpabet === latest?.arpabet?.toLowerCase())?.word;
  const texts = {
    ...advice,
    source: status?.source ?? "",
    pause: scene.paused ? "Resume" : "Pause",
    credit: credit(scene),
    symbol: latest?.ipa ?? "",
    example: latest ? (word ? `as in “${word}”` : "") : "None yet",
    confidence: latest ? `${figure(100 * latest.confidence, "%")} sure that it is a vowel` : "",
    ...Object.fromEntries(["f0", "f1", "f2", "f3"].map((name) => [name, figure(latest?.[name])])),
    count: table.count,
    rate: figure(scene.rate, " /s", 1),
    latency: figure(scene.latency, " ms"),
    lost: status?.gaps === 0 ? "none" : figure(status?.lost_seconds, " s", 2),
    missed: omissions(scene),
  };
  for (const [id, text] of Object.entries(texts)) write(byId(id), text);
  byId("state").dataset.tone = byId("advice").dataset.tone = tone;
  byId("clear").disabled = byId("save-csv").disabled = !table.count;
  showLevel(scene.connected && status?.state === "running" ? status.level : null);
  FEATURES.forEach((name, index) => showFeature(featureRows[index], latest?.values?.[name], latest?.[name]));
}

function omissions({ missed, table }) {
  const notes = [];
  if (missed) notes.push(`Vowels missed while this page was away: ${missed}.`);
  if (table.count > CAPACITY) notes.push(`The CSV holds the latest ${CAPACITY} vowels.`);
  return notes.join(" ");
}

function showLevel(level) {
  const decibels = clamp(level ?? -60, -60, 0);
  byId("level").ariaValueNow = decibels;
  byId("level").style.setProperty("--share", 1 + decibels / 60);
}

function showFeature(row, value = "", probability = 0) {
  row.dataset.value = value;
  write(row.firstChild, value.replace("-", "−"));
  row.style.setProperty("--share", probability);
}

const figure = (value, unit = "", digits = 0) => (value == null ? "–" : value.toFixed(digits) + unit);

// Rewriting the same text would undo a selection, and make a screen reader repeat it.
function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}
