// Joins the connection, the study and the views.

import { Chart } from "./chart.js";
import { connect } from "./connection.js";
import { bindControls } from "./controls.js";
import { Desk } from "./desk.js";
import { showProgress, showStudy, showLasting, showToken } from "./panel.js";
import { showQueue } from "./queue.js";
import { byId } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { followTheme } from "./shared/theme.js";
import { drawSpectrogram } from "./spectrogram.js";
import { Study } from "./study.js";

let chart, scales;
let drawPending = false;

function redraw() {
  if (drawPending || !desk.study) return;
  drawPending = true;
  requestAnimationFrame(() => {
    drawPending = false;
    const { study, token, isIdle } = desk;
    showProgress(study);
    showQueue(study, token?.number);
    showToken(study, token, isIdle);
    const pen = new Pen(byId("spectrogram"));
    if (token?.sound) scales = drawSpectrogram(pen, token);
    if (token) chart.draw(token);
    else new Pen(byId("chart"));
    document.body.ariaBusy = !isIdle;
  });
}

const news = {
  study(message) {
    const study = new Study(message);
    chart = new Chart(byId("chart"), study);
    if (!desk.study) bindControls(desk, (spot) => chart.tokenAt(spot), () => scales);
    showStudy(study, Boolean(desk.study));
    desk.begin(study);
  },
  outcome: (message) => desk.takeNews(message),
  trouble: ({ trouble }) => showLasting(trouble),
};

const ask = connect({
  onNews(message) {
    news[message.type](message);
    redraw();
  },
  onClose: showLasting,
});
const desk = new Desk(ask, redraw);
followTheme(byId("theme"), redraw);
byId("scroller").onscroll = redraw;
new ResizeObserver(redraw).observe(byId("spectrogram"));
