// Saves the vowels and the chart as files.

import { credit, drawChart } from "./chart.js";
import { Pen } from "./shared/pen.js";

export function saveCsv(scene) {
  download(new Blob([scene.table.toCsv()], { type: "text/csv" }), "vowels.csv");
}

export function saveImage(scene) {
  const [width, height, margin] = [800, 640, 20];
  const canvas = document.createElement("canvas");
  const pen = new Pen(canvas, width + 2 * margin, height + 2 * margin, 2);
  pen.context.translate(margin, margin);
  drawChart(pen, scene, width, height - 24);
  pen.text(credit(scene), 0, height - 6, { align: "left", size: 12 });
  canvas.toBlob((blob) => download(blob, "vowel-chart.png"));
}

function download(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
