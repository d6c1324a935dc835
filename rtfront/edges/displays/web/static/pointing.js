// Reaches the chart's dots by pointer and by keyboard, to read and to hear them.

import { byId, figure, write } from "./shared/dom.js";
import { clamp, pointOf } from "./shared/pen.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
let drawn; // where the chart last put things

export function bindPointing(scene, onChange) {
  const chart = byId("chart");
  const on = (type, action) =>
    chart.addEventListener(type, (event) => {
      action(event);
      onChange();
    });
  on("pointermove", (event) => (scene.pointed = dotAt(scene, event)));
  on("pointerleave", () => (scene.pointed = null));
  on("blur", () => (scene.pointed = null));
  on("click", (event) => scene.sounds.play((scene.picked = scene.pointed = dotAt(scene, event))));
  on("keydown", (event) => {
    const { dots, shown } = scene;
    if (event.key in STEPS && dots.length) {
      const from = dots.includes(shown) ? dots.indexOf(shown) : dots.length - 1;
      scene.picked = scene.pointed = dots[clamp(from + STEPS[event.key], 0, dots.length - 1)];
    } else if (event.key === "Enter" || event.key === " ") scene.sounds.play(shown);
    else return;
    event.preventDefault();
  });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    scene.picked = scene.pointed = null;
    onChange();
  });
}

export function showPointed({ pointed, vowels }, chart) {
  drawn = chart;
  byId("chart").style.cursor = pointed ? "pointer" : "";
  write(byId("pointed"), pointed ? describe(pointed, vowels.placeOf(pointed)) : "");
  if (!pointed) return;
  const [x, y] = chart.place(pointed);
  byId("pointed").style.setProperty("--x", x / chart.width);
  byId("pointed").style.setProperty("--y", y / chart.height);
}

const describe = ({ ipa, rival, time, f0, f1, f2, f3 }, place) =>
  `Vowel ${place} at ${figure(time, " s", 1)}: /${ipa}/${rival ? ` or /${rival}/` : ""}
F1 ${figure(f1)}, F2 ${figure(f2)}, F3 ${figure(f3)}, pitch ${figure(f0)} Hz`;

function dotAt({ dots }, event) {
  const [x, y] = pointOf(event);
  let [nearest, reach] = [null, event.pointerType === "touch" ? 26 : 16];
  for (const vowel of drawn ? dots : []) {
    const [u, v] = drawn.place(vowel);
    const distance = Math.hypot(x - u, y - v);
    if (distance <= reach) [nearest, reach] = [vowel, distance];
  }
  return nearest;
}
