// Joins the stream, the scene and the views.

import { showAdvice } from "./advice.js";
import { showAttempts } from "./attempts.js";
import { drawChart } from "./chart.js";
import { Choices } from "./choices.js";
import { Connection } from "./connection.js";
import { bindControls, showControls } from "./controls.js";
import { paced } from "./paced.js";
import { showPanel } from "./panel.js";
import { bindPointing, showPointed } from "./pointing.js";
import { Scene } from "./scene.js";
import { byId } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { followTheme } from "./shared/theme.js";
import { drawStrip } from "./strip.js";
import { bindTargets, showTargets, takeTargets } from "./targets.js";

export const scene = new Scene(new Choices());

const redraw = paced(() => {
  for (const show of [showAdvice, showControls, showTargets, showPanel]) show(scene);
  showAttempts(scene, redraw);
  showPointed(scene, drawChart(new Pen(byId("chart")), scene));
  drawStrip(new Pen(byId("spectrogram")), scene);
});

function sendChoices() {
  connection.send({ ...scene.choices.toMessage(), paused: scene.paused });
  connection.ask();
}

function chosen() {
  scene.choices.save();
  sendChoices();
  redraw();
}

const connection = new Connection({
  isDrawing: () => !document.hidden && !scene.paused,
  onOpen: sendChoices,
  onBatch(batch) {
    const isNews = !scene.connected || ["status", "goal", "vowels", "clips", "spectra", "frames"].some((name) => name in batch);
    scene.connected = true;
    scene.take(batch);
    if (batch.targets || batch.refusal) takeTargets(scene, batch, chosen);
    if (isNews) redraw();
  },
  onSilence() {
    scene.connected = false;
    redraw();
  },
});

bindControls(scene, connection, chosen, redraw);
bindTargets(scene, connection, chosen);
bindPointing(scene, redraw);
followTheme(byId("theme"), redraw);
const resizing = new ResizeObserver(redraw);
for (const id of ["chart", "spectrogram"]) resizing.observe(byId(id));
// Or else this tab's next save would undo what another has added.
addEventListener("storage", () => {
  scene.choices.readTargets();
  sendChoices();
  redraw();
});
// Asks before leaving only if vowels would be lost. Phones may drop a hidden tab without leaving it.
addEventListener("beforeunload", (event) => scene.save() || event.preventDefault());
addEventListener("visibilitychange", () => {
  connection.ask();
  if (document.hidden) scene.save();
});
