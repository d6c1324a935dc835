// Saves the vowels, and the results of "Say this", as tables.

import { labelOf } from "./choices.js";
import { minorAmong } from "./scene.js";
import { download } from "./shared/download.js";

const field = (name) => [name, (row) => row[name]];

export function vowelsCsv(scene) {
  const vowels = scene.vowels.recent();
  const minor = minorAmong(vowels);
  // An attempt at an earlier aim keeps the verdict that it had then.
  const verdict = (vowel) => (scene.isTried(vowel) ? scene.verdictOn(vowel) : minor.has(vowel) ? null : vowel.verdict);
  return table(vowels, [
    ...["ipa", "heard_at", "time", "confidence", "level", "f0", "f1", "f2", "f3", "f4"].map(field),
    ...scene.reference.features.map(({ name }) => [name, ({ features }) => features[name]]),
    ["vowel_probability", ({ probability }) => probability],
    ["duration", ({ phase, onset, until }) => (phase === "ended" ? Number((until - onset).toFixed(3)) : null)],
    ...["source", "stream"].map(field),
    ["target", (vowel) => verdict(vowel) && labelOf(vowel.aim)],
    ["on_target", (vowel) => verdict(vowel) && verdict(vowel).outcome === "good"],
    ["distance", (vowel) => verdict(vowel)?.distance],
    ["verdict", (vowel) => verdict(vowel)?.outcome],
    field("rival"),
    ["weak", (vowel) => minor.has(vowel)],
  ]);
}

// A row for each sound, or one for a saying that got no scores.
export function resultsCsv({ results }) {
  const rows = results.flatMap(({ text, heard_at, outcome, headline, words }, index) => {
    const saying = { attempt: index + 1, heard_at, text, result: outcome, summary: headline };
    const sounds = words.flatMap((word) => word.sounds.map((sound) => ({ ...saying, word: word.text, ...sound, verdict: sound.outcome })));
    return sounds.length ? sounds : saying;
  });
  return table(rows, ["attempt", "heard_at", "text", "result", "summary", "word", "ipa", "verdict", "score", "heard", "advice", "start", "end"].map(field));
}

export const saveCsv = (text, name) => download(new Blob([text], { type: "text/csv" }), name);

function table(rows, columns) {
  const lines = [columns.map(([name]) => name), ...rows.map((row) => columns.map(([, read]) => cell(read(row))))];
  // Without the byte-order mark, Excel garbles the IPA.
  return `\ufeff${lines.map((cells) => cells.join()).join("\r\n")}\r\n`;
}

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^[-=+@\t\r]/, "'$&"); // or else a spreadsheet would run it as a formula
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
