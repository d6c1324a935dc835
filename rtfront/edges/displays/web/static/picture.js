// Saves the chart as a picture that can stand alone.

import { drawBackdrop } from "./backdrop.js";
import { credit, drawDot } from "./chart.js";
import { isPlaced } from "./scene.js";
import { download } from "./shared/download.js";
import { Pen } from "./shared/pen.js";
import { onPaper, theme } from "./shared/theme.js";

const [WIDTH, HEIGHT, MARGIN, TITLE, FOOT] = [860, 620, 24, 40, 84];
const MOST_NAMED = 500;

export function saveImage(scene) {
  const canvas = document.createElement("canvas");
  onPaper(() => {
    const pen = new Pen(canvas, WIDTH + 2 * MARGIN, TITLE + HEIGHT + FOOT + 2 * MARGIN, 2);
    const vowels = scene.vowels.recent().filter(isPlaced);
    pen.context.translate(MARGIN, MARGIN);
    pen.text(title(scene, vowels), 0, 10, { align: "left", size: 19, weight: 600, color: theme.ink });
    pen.context.translate(0, TITLE);
    drawVowels(pen, scene, vowels);
    pen.context.translate(0, HEIGHT);
    drawLegend(pen, scene);
  });
  canvas.toBlob((blob) => download(blob, "vowel-chart.png"));
}

function title({ aim }, vowels) {
  const sources = [...new Set(vowels.map(({ source }) => source))];
  const from = sources.length === 1 ? sources[0].slice(0, 40) : `${sources.length} recordings`;
  const what = vowels.length ? `${vowels.length} ${vowels.length === 1 ? "vowel" : "vowels"} from ${from}` : aim.inventory.name;
  return aim.label ? `${what}, aiming for ${aim.label.slice(0, 30)}` : what;
}

function drawVowels(pen, scene, vowels) {
  const { area, place, labels } = drawBackdrop(pen, scene, { width: WIDTH, height: HEIGHT, unit: 1.1 });
  const isCrowded = vowels.length > MOST_NAMED;
  for (const vowel of vowels) drawDot(pen, place(vowel), isCrowded ? 2.5 : 4.5, scene.isHit(vowel), isCrowded ? 0.6 : 0.9);
  const named = vowels.slice(-MOST_NAMED);
  for (const vowel of named) labels.reserve(...place(vowel), 9, 9);
  const style = { size: 15, font: theme.ipaFont };
  for (const vowel of named) {
    const text = vowel.ipa + (vowel.rival ? "?" : "");
    const spot = labels.near(place(vowel), pen.widthOf(text, style) + 2, 14, area, 1.5);
    if (spot) pen.text(text, ...spot, { ...style, color: scene.isHit(vowel) ? theme.good : theme.accent });
  }
}

function drawLegend(pen, scene) {
  const style = { align: "left", size: 13, color: theme.ink };
  let x = 46;
  const key = (text, draw) => {
    draw([x, 18]);
    pen.text(text, x + 12, 18, style);
    x += pen.widthOf(text, style) + 40;
  };
  key("A vowel and its symbol (?: in doubt)", (at) => drawDot(pen, at, 4.5, false, 1));
  if (scene.aim.target || scene.aim.pitch) key("On target", (at) => drawDot(pen, at, 4.5, true, 1));
  if (scene.target) key("The zone that counts", (at) => pen.circle(...at, 6, { stroke: theme.good, width: 2 }));
  if (scene.ownTargets.length) key("Own target", (at) => pen.text("★", ...at, { size: 15 }));

  const lines = [""];
  for (const word of `Formants in Hz, on a Bark scale. ${credit(scene)}`.split(" ")) {
    if (pen.widthOf(lines.at(-1) + word) > WIDTH - 40) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  lines.forEach((line, index) => pen.text(line, 40, 42 + 17 * index, { align: "left" }));
}
