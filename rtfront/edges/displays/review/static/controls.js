// Keys, buttons and the pointer.

import { byId, shortcut } from "./shared/dom.js";
import { pointOf } from "./shared/pen.js";
import { recall, store } from "./shared/stored.js";

const [NUDGE, SHOVE] = [0.01, 0.06]; // shares of a formant
const DRAG_STARTS = 3; // a click moves nothing

export function bindControls(desk, chart, scales) {
  const actions = {
    accept: () => desk.accept(),
    reject: () => desk.reject(),
    undo: () => desk.undo(),
    play: () => desk.hear(),
    context: () => desk.hear({ inContext: true }),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = () => desk.do(action);
  // A button that kept the focus after a click would take Space and Enter for itself.
  document.onmousedown = (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  };
  byId("analyses").onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) desk.do(() => desk.pick(Number(button.value)));
  };
  byId("queue").onclick = ({ target }) => open(desk, target.closest("li")?.dataset.token);
  byId("chart").onclick = (event) => open(desk, chart.tokenAt(pointOf(event)));
  byId("autoplay").checked = recall("localStorage", "autoplay") ?? true;
  byId("autoplay").onchange = ({ target }) => void store("localStorage", "autoplay", target.checked);
  bindFilters(desk);
  bindNumbers(desk);
  bindKeys(desk, actions);
  bindDragging(desk, scales);
}

function open(desk, token) {
  if (token !== undefined) desk.do(() => desk.open(Number(token)));
}

function bindFilters(desk) {
  const menus = [byId("speakers"), byId("vowels")];
  for (const menu of menus) {
    let pointed = false;
    menu.onpointerdown = () => (pointed = true);
    menu.onblur = () => (pointed = false);
    menu.onchange = () => {
      if (pointed) menu.blur(); // or the next shortcut would choose again
      desk.do(() => {
        desk.study.filter(...menus.map(({ value }) => (value === "" ? null : Number(value))));
        return desk.openFirst();
      });
    };
  }
}

function bindNumbers(desk) {
  byId("formants").querySelectorAll("input").forEach((input, formant) => {
    input.onchange = () => {
      const { valueAsNumber: hertz, validity: { badInput } } = input;
      input.blur();
      desk.do(() => {
        const { token } = desk;
        if (badInput) return;
        token.formant = formant;
        if (Number.isNaN(hertz)) token.erase(formant);
        else token.set(formant, token.point ?? token.middle, hertz);
        return desk.save();
      });
    };
  });
}

function bindKeys(desk, { accept, reject, undo, play, context }) {
  let nudged = false;
  const nudge = (sign) => ({ shiftKey }) => {
    nudged = true;
    desk.token.nudge(sign * (shiftKey ? SHOVE : NUDGE));
  };
  // A held key is one decision.
  const saveNudges = () => {
    if (!nudged) return;
    nudged = false;
    return desk.save();
  };
  const keys = {
    a: accept, Enter: accept, r: reject, u: undo, " ": play, c: context,
    f: () => (desk.token.formant = (desk.token.formant + 1) % 3),
    p: () => {
      const { token } = desk;
      token.point = token.point === token.points.length - 1 ? null : (token.point ?? -1) + 1;
    },
    ArrowLeft: () => desk.step(-1), ArrowRight: () => desk.step(1), ArrowUp: nudge(1), ArrowDown: nudge(-1),
  };
  const isNudge = (key) => key === "ArrowUp" || key === "ArrowDown";

  document.onkeydown = (event) => {
    const { key, code, target, repeat } = event;
    if (target.matches("select, input[type=number]")) return key === "Escape" ? target.blur() : undefined;
    if (target.matches("button, input") && (key === " " || key === "Enter")) return;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const digit = /^(?:Digit|Numpad)([1-5])$/.exec(code)?.[1];
    let action = keys[shortcut(event)] ?? keys[key] ?? (digit && (() => desk.pick(digit - 1)));
    if (modified) action = !event.altKey && shortcut({ key, code, target }) === "z" && undo;
    if (!action) return;
    event.preventDefault();
    // Only the arrows repeat: a finger that rests on a key must not decide a hundred tokens.
    if (repeat && !key.startsWith("Arrow")) return;
    if (!isNudge(key)) desk.do(saveNudges);
    desk.do(() => action(event));
  };
  document.onkeyup = ({ key }) => {
    if (isNudge(key)) desk.do(saveNudges);
  };
  window.onblur = () => desk.do(saveNudges);
}

// The nearest formant follows the pointer, at whichever point that passes.
function bindDragging(desk, scales) {
  const canvas = byId("spectrogram");
  const nearest = (distances) => distances.indexOf(Math.min(...distances));
  const pointAt = (token, across) => nearest(token.points.map((point) => Math.abs(scales().x(token.timeAt(point)) - across)));
  let drag;
  canvas.onpointerdown = (event) => {
    const [{ token }, [across, down]] = [desk, pointOf(event)];
    if (event.button || !token?.sound || down > scales().bottom) return;
    canvas.setPointerCapture(event.pointerId);
    token.point = pointAt(token, across);
    const values = token.reading.values[token.point];
    if (values.some(Boolean)) token.formant = nearest(values.map((hertz) => (hertz ? Math.abs(scales().y(hertz) - down) : Infinity)));
    drag = { token, from: [across, down], moved: false };
    desk.redraw();
  };
  canvas.onpointermove = (event) => {
    if (!drag || drag.token !== desk.token) return;
    const [{ token, from }, [across, down]] = [drag, pointOf(event)];
    drag.moved ||= Math.hypot(across - from[0], down - from[1]) > DRAG_STARTS;
    if (!drag.moved) return;
    token.point = pointAt(token, across);
    token.move(token.formant, token.point, scales().hertzAt(down));
    desk.redraw();
  };
  canvas.onlostpointercapture = () => {
    if (drag?.moved && drag.token === desk.token) desk.do(() => desk.save());
    drag = undefined;
  };
}
