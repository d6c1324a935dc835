// Binds the page's fields and buttons, and sets them from the scene.

import { base64Of } from "./shared/base64.js";
import { byId } from "./shared/dom.js";

const shown = new Map();

// Whether an element was last set from something else. Setting it anew would disturb its user.
export function isNews(id, content) {
  const text = JSON.stringify(content);
  return shown.get(id) !== text && Boolean(shown.set(id, text));
}

export const on = (id, type, action) => byId(id).addEventListener(type, ({ target }) => byId(id).ariaDisabled === "true" || action(target));

export function fill(id, value) {
  if (isNews(id, value)) byId(id).value = value;
}

// `options` are pairs of a value and its text.
export function offer(id, options, value) {
  if (isNews(`${id} options`, options)) byId(id).replaceChildren(...options.map(([each, text]) => new Option(text, each)));
  if (value !== undefined && byId(id).value !== value) byId(id).value = value;
}

export function check(id, value) {
  const buttons = [...byId(id).elements];
  (buttons.find((button) => button.value === value) ?? buttons[0]).checked = true;
}

// The button opens the file field. `read` is given the file's `name` and `content`, and may throw.
export function onFile(buttonId, fieldId, look, act, read) {
  on(buttonId, "click", () => byId(fieldId).click());
  on(fieldId, "change", async (field) => {
    const [[file], { largestFile }] = [field.files, look().reference];
    field.value = ""; // or else the same file, once mended, would be no change
    try {
      if (file.size > largestFile) throw new Error(`It is over ${largestFile / 1e6} MB. Keep one line for each entry.`);
      await read({ name: file.name, content: await base64Of(file) });
    } catch (error) {
      act.refuse(`${file.name} can’t be read. ${error.message}`);
    }
  });
}
