// The buttons, the choices and the keyboard.

import { byId } from "./panel.js";
import { saveCsv, saveImage } from "./save.js";

export function bindControls(scene, onChange) {
  for (const { arpabet, ipa, word } of scene.reference) {
    const label = byId("target").content.firstChild.cloneNode(true);
    label.title = `as in “${word}”`;
    Object.assign(label.firstChild, { value: arpabet, ariaLabel: word });
    label.append(ipa);
    byId("targets").append(label);
  }
  const on = (id, type, action) =>
    byId(id).addEventListener(type, ({ target }) => {
      action(target.value);
      onChange();
    });
  on("pause", "click", () => (scene.paused = !scene.paused));
  on("clear", "click", () => scene.clear());
  on("save-csv", "click", () => saveCsv(scene));
  on("save-image", "click", () => saveImage(scene));
  on("groups", "change", (group) => (scene.chosenGroup = group));
  on("targets", "change", (name) => (scene.target = scene.reference.find(({ arpabet }) => arpabet === name)));
  addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey, altKey }) => {
    if (key.toLowerCase() === "p" && !(repeat || ctrlKey || metaKey || altKey)) byId("pause").click();
  });
}
