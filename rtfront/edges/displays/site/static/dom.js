// Writes into the page, always as text.

export const byId = (id) => document.getElementById(id);

// A copy of a <template>'s element.
export const stamp = (id) => byId(id).content.firstElementChild.cloneNode(true);

// Rewriting the same text would undo a selection, and make a screen reader repeat it.
export function write(element, text) {
  if (element.textContent !== String(text)) element.textContent = text;
}

export const figure = (value, unit = "", digits = 0) => (value == null ? "–" : value.toFixed(digits) + unit);

// The letter of a shortcut, in lower case. On a layout without Latin letters, the key's place tells it.
export function shortcut({ key, code, ctrlKey, metaKey, altKey, target }) {
  if (ctrlKey || metaKey || altKey || target.matches?.("input:not([type=radio], [type=checkbox]), select, textarea")) return "";
  if (/^[a-z]$/i.test(key)) return key.toLowerCase();
  return code.startsWith("Key") ? code.slice(3).toLowerCase() : "";
}
