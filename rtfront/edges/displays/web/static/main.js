// Joins the parts. An action changes the state, the scene follows from that, and all else from the scene.

import { showAdvice } from "./advice.js";
import { showAttempts } from "./attempts.js";
import { drawChart } from "./chart.js";
import { bindControls, showControls } from "./controls.js";
import { fetchReference, Link } from "./link.js";
import { paced } from "./paced.js";
import { buildPanel, showPanel } from "./panel.js";
import { bindPointing, showPointed } from "./pointing.js";
import { questioner } from "./questions.js";
import { bindSaying, showSaying } from "./saying.js";
import { sceneOf } from "./scene.js";
import { byId } from "./shared/dom.js";
import { Pen } from "./shared/pen.js";
import { followTheme } from "./shared/theme.js";
import { replay } from "./speaker.js";
import { actions, newState } from "./state.js";
import { chronicler, recallAll, recallTargets, storeHeard } from "./storage.js";
import { drawStrip } from "./strip.js";
import { bindTargets, showTargets } from "./targets.js";

export const state = newState(await fetchReference(), recallAll());
export const act = Object.fromEntries(Object.keys(actions).map((name) => [name, (...details) => perform(name, details)]));

const look = () => sceneOf(state);
const link = new Link(state, act);
const [askAbout, storeChoices] = [questioner(act), chronicler(state)];

const redraw = paced(() => {
  const scene = look();
  for (const show of [showAdvice, showControls, showTargets, showAttempts, showSaying, showPanel]) show(scene, act);
  showPointed(scene, drawChart(new Pen(byId("chart")), scene));
  drawStrip(new Pen(byId("spectrogram")), scene);
});

function perform(name, details) {
  actions[name](state, ...details);
  const scene = look();
  link.follow(scene);
  askAbout(scene);
  storeChoices();
  redraw();
}

buildPanel(state.reference);
bindControls(look, act, link, () => replay(state, act));
for (const bind of [bindTargets, bindSaying, bindPointing]) bind(look, act);
followTheme(byId("theme"), act.look);
const resizing = new ResizeObserver(redraw);
for (const id of ["chart", "spectrogram"]) resizing.observe(byId(id));
addEventListener("storage", ({ key }) => key === "rtfront.targets" && act.shareTargets(recallTargets()));
// Asks before leaving only if vowels would be lost. Phones may drop a hidden tab without leaving it.
addEventListener("beforeunload", (event) => storeHeard(state) || event.preventDefault());
addEventListener("visibilitychange", () => {
  act.look();
  if (document.hidden) storeHeard(state);
});
