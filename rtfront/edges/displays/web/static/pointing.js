// Reaches the chart's dots by pointer and by keyboard, to read and to hear them.

import { byId, figure, write } from "./shared/dom.js";
import { clamp, pointOf } from "./shared/pen.js";
import { playClip } from "./speaker.js";

const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity };
let drawn; // where the chart last put things

export function bindPointing(look, act) {
  const on = (type, action) => byId("chart").addEventListener(type, (event) => action(event, look()));
  const pick = (vowel) => {
    act.pick(vowel && { vowel });
    act.point(vowel);
  };
  on("pointermove", (event, scene) => act.point(dotAt(scene, event)));
  on("pointerleave", () => act.point(null));
  on("blur", () => act.point(null));
  on("click", (event, scene) => {
    const vowel = dotAt(scene, event);
    pick(vowel);
    playClip(scene.clips.of(vowel));
  });
  on("keydown", (event, { dots, shown, clips }) => {
    if (event.key in STEPS && dots.length) {
      const from = dots.includes(shown) ? dots.indexOf(shown) : dots.length - 1;
      pick(dots[clamp(from + STEPS[event.key], 0, dots.length - 1)]);
    } else if (event.key === "Enter" || event.key === " ") playClip(clips.of(shown));
    else return;
    event.preventDefault();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && pick(null));
}

export function showPointed({ pointed, vowels, clips }, chart) {
  drawn = chart;
  byId("chart").style.cursor = pointed ? "pointer" : "";
  write(byId("pointed"), pointed ? describe(pointed, vowels.placeOf(pointed)) + (clips.of(pointed) ? "" : "\nIts sound is not kept.") : "");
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
