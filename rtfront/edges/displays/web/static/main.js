// Joins the stream, the scene and the views.

import { drawChart } from "./chart.js";
import { connect } from "./connection.js";
import { bindControls } from "./controls.js";
import { byId, showPanel } from "./panel.js";
import { Pen } from "./shared/pen.js";
import { Scene } from "./scene.js";
import { drawSpectrogram } from "./spectrogram.js";
import { followTheme } from "./shared/theme.js";

const scene = new Scene(await (await fetch("reference.json")).json());
let drawPending = false;

function redraw() {
  if (drawPending) return; // a hidden tab gets no frames, and would collect requests for them
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    showPanel(scene);
    drawChart(new Pen(byId("chart")), scene);
    drawSpectrogram(new Pen(byId("spectrogram")), scene);
  });
}

bindControls(scene, redraw);
followTheme(byId("theme"), redraw);
new ResizeObserver(redraw).observe(byId("chart"));
connect({
  isDrawing: () => !document.hidden && !scene.paused,
  onBatch(messages) {
    scene.connected = true;
    for (const message of messages) scene.take(message);
    if (messages.length) redraw();
  },
  onClose() {
    scene.connected = false;
    redraw();
  },
});
