// Keys, buttons and the pointer.

import { showSaved, showTrouble } from "./panel.js";
import { byId, shortcut } from "./shared/dom.js";
import { pointOf } from "./shared/pen.js";
import { recall, store } from "./shared/stored.js";

const [NUDGE, SHOVE] = [0.01, 0.06]; // shares of a formant
const DRAG_STARTS = 3; // a click moves nothing
const FINGER = 28; // how far from a dot it may land

export function bindControls(desk, tokenAt, scales) {
  const actions = {
    accept: () => desk.do(() => desk.accept()),
    reject: () => desk.next(() => desk.reject()),
    // While something is refused, that is what there is to take back.
    undo: () => desk.do(async () => ((await desk.commit()) ? desk.undo() : cancel(desk))),
    play: () => desk.do(() => desk.hear()),
    context: () => desk.do(() => desk.hear({ inContext: true })),
  };
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
  // The second half of a double click would decide the next token unseen.
  for (const id of ["accept", "reject"]) byId(id).onclick = ({ detail }) => void (detail < 2 && actions[id]());
  // A button that kept the focus after a click would take Space and Enter for itself.
  document.onmousedown = (event) => {
    if (!event.target.closest("button")) return;
    event.preventDefault();
    document.activeElement.blur();
  };
  byId("analyses").onclick = ({ target }) => {
    const button = target.closest("button");
    if (button) desk.next(() => desk.pick(Number(button.value)));
  };
  const open = (token) => token === undefined || desk.next(() => desk.open(Number(token)));
  byId("queue").onclick = ({ target }) => void open(target.closest("li")?.dataset.token);
  byId("chart").onclick = (event) => void open(desk.token && tokenAt(pointOf(event)));
  byId("autoplay").checked = recall("localStorage", "autoplay") ?? true;
  byId("autoplay").onchange = ({ target }) => void store("localStorage", "autoplay", target.checked);
  bindFilters(desk);
  bindBoxes(desk);
  bindKeys(desk, actions);
  bindDragging(desk, scales);
}

function cancel(desk) {
  if (desk.token?.draft || desk.token?.typed.size) showSaved("Cancelled.");
  desk.token?.cancel();
  showTrouble();
}

function bindFilters(desk) {
  const menus = [byId("speakers"), byId("vowels")];
  for (const menu of menus) {
    let pointed = false;
    menu.onpointerdown = () => (pointed = true);
    menu.onblur = () => (pointed = false);
    menu.onchange = () => {
      if (pointed) menu.blur(); // or the next shortcut would choose again
      desk.next(() => {
        desk.study.filter(...menus.map(({ value }) => (value === "" ? null : Number(value))));
        return desk.openFirst();
      });
    };
  }
}

function bindBoxes(desk) {
  byId("formants").querySelectorAll("input").forEach((input, formant) => {
    input.oninput = () => {
      const [{ token }, { value }] = [desk, input];
      desk.do(() => token === desk.token && token?.type(formant, value));
      showSaved("Enter saves, and Esc cancels.");
    };
    // Not when the window is left, perhaps in the middle of a number.
    input.onblur = () => void (document.hasFocus() && desk.do(() => desk.commit()));
    input.onkeydown = ({ key }) => void (key === "Enter" && input.blur());
  });
}

function bindKeys(desk, { accept, reject, undo, play, context }) {
  const nudge = (sign) => ({ shiftKey }) => desk.do(async () => {
    if (desk.token?.typed.size && !(await desk.commit())) return;
    desk.token?.nudge(sign * (shiftKey ? SHOVE : NUDGE));
  });
  const choose = (change) => () => desk.next(() => desk.token && change(desk.token));
  const keys = {
    a: accept, Enter: accept, r: reject, u: undo, " ": play, c: context,
    f: choose((token) => (token.formant = (token.formant + 1) % 3)),
    p: choose((token) => (token.point = token.point === token.points.length - 1 ? null : (token.point ?? -1) + 1)),
    ArrowLeft: () => desk.next(() => desk.step(-1)), ArrowRight: () => desk.next(() => desk.step(1)),
    ArrowUp: nudge(1), ArrowDown: nudge(-1),
  };
  document.onkeydown = (event) => {
    const { key, code, target, repeat } = event;
    if (key === "Escape") {
      desk.do(() => cancel(desk));
      return target.blur();
    }
    if (target.matches("select, input[type=text]")) return;
    if (target.matches("button, input") && (key === " " || key === "Enter")) return;
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const digit = /^(?:Digit|Numpad)([1-5])$/.exec(code)?.[1];
    let action = keys[shortcut(event)] ?? keys[key] ?? (digit && (() => desk.next(() => desk.pick(digit - 1))));
    if (modified) action = !event.altKey && shortcut({ key, code, target }) === "z" && undo;
    if (!action) return;
    event.preventDefault();
    // Only the arrows repeat: a finger that rests on a key must not decide a hundred tokens.
    if (!repeat || key.startsWith("Arrow")) action(event);
  };
  // A held key is one decision.
  const letGo = () => desk.do(() => desk.token?.draft && desk.commit());
  document.onkeyup = ({ key }) => void ((key === "ArrowUp" || key === "ArrowDown") && letGo());
  window.onblur = letGo;
}

// A press chooses the nearest dot, and one on the dot drags it up and down. A finger scrolls the
// page, unless it lands on the dot that a tap has chosen.
function bindDragging(desk, scales) {
  const canvas = byId("spectrogram");
  const nearest = (distances) => distances.indexOf(Math.min(...distances));
  const xOf = (token, point) => scales().x(token.timeAt(token.points[point]));
  const yOf = (token, point, formant) => scales().y(token.reading.values[point][formant] ?? Infinity);
  const choose = (token, [across, down]) => {
    token.point = nearest(token.points.map((_, point) => Math.abs(xOf(token, point) - across)));
    const distances = [0, 1, 2].map((formant) => Math.abs(yOf(token, token.point, formant) - down));
    if (distances.some(Number.isFinite)) token.formant = nearest(distances);
  };
  const isOnChosen = (token, [across, down]) =>
    token.point !== null && Math.hypot(xOf(token, token.point) - across, yOf(token, token.point, token.formant) - down) < FINGER;
  let press;
  // A key may have gone to another token, or ended the drag, in the meantime.
  const onToken = (held, action) => desk.do(() => held.token === desk.token && (!held.draft || held.draft === held.token.draft) && action(held.token));

  canvas.onpointerdown = (event) => {
    const [{ token }, from] = [desk, pointOf(event)];
    if (event.button || !event.isPrimary || !token?.sound || from[1] > scales().bottom) return;
    const isMouse = event.pointerType === "mouse";
    const held = (press = { token, from, isMouse, drags: isMouse || isOnChosen(token, from), moved: false });
    canvas.setPointerCapture(event.pointerId);
    if (held.drags) desk.next(() => {
      if (!isMouse || token !== desk.token) return;
      choose(token, from);
      held.drags = isOnChosen(token, from);
    });
  };
  canvas.addEventListener("touchstart", (event) => press?.drags && event.preventDefault(), { passive: false });
  canvas.onpointermove = (event) => {
    if (!press || !event.isPrimary) return;
    const [held, [across, down]] = [press, pointOf(event)];
    const hertz = scales().hertzAt(down);
    const sideways = held.drags ? 0 : across - held.from[0]; // as to select a stretch in Praat
    held.moved ||= Math.hypot(sideways, down - held.from[1]) > DRAG_STARTS * (held.isMouse ? 1 : 3);
    if (held.moved && held.drags) onToken(held, (token) => held.drags && token.point !== null && (held.draft = token.drag(hertz)));
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, isPrimary }) => {
    if (!press || !isPrimary) return;
    const held = press;
    press = undefined;
    if (type === "pointercancel") onToken(held, (token) => (token.draft = null));
    else if (held.moved) onToken(held, () => held.draft && desk.commit());
    else if (!held.isMouse) desk.next(() => held.token === desk.token && choose(held.token, held.from));
  };
}
