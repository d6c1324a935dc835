// Joins the connection, the study and the views.

import { Chart } from "./chart.js";
import { connect } from "./connection.js";
import { bindControls } from "./controls.js";
import { Desk } from "./desk.js";
import { showProgress, showStudy, showToken, showTrouble } from "./panel.js";
import { showQueue } from "./queue.js";
import { byId, write } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { followTheme } from "./shared/theme.js";
import { drawSpectrogram } from "./spectrogram.js";
import { Study } from "./study.js";

let study, desk, chart, scales;
let drawPending = false;

function redraw() {
  if (drawPending || !study) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    const { token } = desk;
    showProgress(study);
    showQueue(study, token?.number);
    if (!token) return;
    showToken(study, token);
    const pen = new Pen(byId("spectrogram"));
    if (token.sound) scales = drawSpectrogram(pen, token);
    chart.draw(token);
  });
}

const news = {
  study(message) {
    study = new Study(message);
    desk = new Desk(study, ask, redraw);
    chart = new Chart(byId("chart"), study);
    showStudy(study);
    write(byId("saved"), "Each decision is saved at once.");
    bindControls(desk, chart, () => scales);
    desk.do(() => desk.openFirst());
  },
  outcome(message) {
    study.take(message);
    desk.forget(message.token);
  },
  written({ trouble }) {
    if (trouble) showTrouble(trouble);
  },
};

const ask = connect({
  onNews(message) {
    news[message.type](message);
    redraw();
  },
  onClose: showTrouble,
});
followTheme(byId("theme"), redraw);
byId("scroller").onscroll = redraw;
new ResizeObserver(redraw).observe(byId("spectrogram"));
