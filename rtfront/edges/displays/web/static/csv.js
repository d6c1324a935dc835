// Saves the vowels as a table.

import { reference } from "./choices.js";
import { download } from "./shared/download.js";

const field = (name) => [name, (vowel) => vowel[name]];
const COLUMNS = [
  ...["ipa", "heard_at", "time", "confidence", "level", "f0", "f1", "f2", "f3", "f4"].map(field),
  ...reference.features.map(({ name }, index) => [name, ({ features }) => features[index]]),
  ["vowel_probability", ({ probability }) => probability],
  ["duration", ({ phase, onset, until }) => (phase === "ended" ? Number((until - onset).toFixed(3)) : null)],
  ...["source", "stream"].map(field),
  ["target", ({ verdict, aim }) => verdict && aim],
  ["on_target", ({ verdict }) => verdict?.on_target],
  ["distance", ({ verdict }) => verdict?.distance],
];

export function toCsv(vowels) {
  const lines = [COLUMNS.map(([name]) => name), ...vowels.map((vowel) => COLUMNS.map(([, read]) => cell(read(vowel))))];
  // Without the byte-order mark, Excel garbles the IPA.
  return `\ufeff${lines.map((cells) => cells.join()).join("\r\n")}\r\n`;
}

export const saveCsv = ({ vowels }) => download(new Blob([toCsv(vowels.recent())], { type: "text/csv" }), "vowels.csv");

function cell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replace(/^[-=+@\t\r]/, "'$&"); // or else a spreadsheet would run it as a formula
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
