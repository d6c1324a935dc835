// The header's buttons, the choices of language, voice and view, and the keyboard.

import { reference } from "./choices.js";
import { saveCsv } from "./csv.js";
import { saveImage } from "./picture.js";
import { byId, shortcut, write } from "./shared/dom.js";

// Returns a function that binds an action to an element's event, and calls `after` it.
export const binder = (after) => (id, type, action) =>
  byId(id).addEventListener(type, ({ target }) => {
    if (byId(id).ariaDisabled === "true") return;
    action(target.value);
    after();
  });

export function bindControls(scene, connection, onChosen, redraw) {
  const { choices } = scene;
  const on = binder(onChosen);
  for (const [code, { name }] of Object.entries(reference.languages)) byId("language").add(new Option(name, code));
  on("sound", "click", (label) => {
    if (label === "Play again") scene.replay.start(scene, redraw);
    else if (label === "Stop") scene.replay.stop();
    else choices.sound = label === "Play sound";
  });
  on("pause", "click", () => {
    scene.paused = !scene.paused;
    scene.replay.stop();
  });
  on("clear", "click", () => {
    scene.clear();
    connection.send({ type: "clear" });
  });
  on("undo", "click", () => {
    scene.vowels.undoClear();
    if (!scene.vowels.canUndo) byId("clear").focus(); // since this button goes
  });
  on("save-csv", "click", () => saveCsv(scene));
  on("save-image", "click", () => saveImage(scene));
  on("hear", "click", () => scene.sounds.play(scene.shown));
  on("language", "change", (code) => (choices.language = code));
  on("groups", "change", (group) => (choices.group = group));
  on("views", "change", (view) => (choices.view = view));
  on("pitch", "change", (hertz) => byId("pitch").reportValidity() && (choices.pitch = Number(hertz)));
  addEventListener("keydown", (event) => shortcut(event) === "p" && !event.repeat && byId("pause").click());
  byId("language").value = choices.language;
  byId("pitch").value = choices.pitch || "";
}

export function showControls(scene) {
  const { choices, vowels, nearestGroup } = scene;
  write(byId("pause"), scene.paused ? "Resume" : "Pause");
  write(byId("sound"), (byId("sound").value = soundLabel(scene)));
  write(byId("auto"), nearestGroup ? `Auto: ${nearestGroup}` : "Auto");
  byId("sound").hidden = !byId("sound").value;
  byId("undo").hidden = !vowels.canUndo;
  byId("clear").ariaDisabled = byId("save-csv").ariaDisabled = !vowels.count;
  byId("hear").ariaDisabled = !scene.sounds.has(scene.shown);
  byId("key-ring").hidden = !scene.target;
  byId("key-hit").hidden = !choices.aim;
  check("groups", choices.group);
  check("views", choices.view);
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = !part.dataset.view.includes(choices.view);
}

function soundLabel({ recorded, hasEnded, replay, isAudible }) {
  if (!recorded) return "";
  if (!hasEnded) return isAudible ? "Mute" : "Play sound";
  return replay.isPlaying ? "Stop" : replay.isReady ? "Play again" : "";
}

export function check(id, value) {
  const buttons = [...byId(id).elements];
  (buttons.find((button) => button.value === value) ?? buttons[0]).checked = true;
}
