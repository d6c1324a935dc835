// What outlasts a reload. A tab's choices are its own, and a new tab starts from the last that were made.
// One's own targets are shared among tabs.

import { recall, store } from "./shared/stored.js";
import { keptOf } from "./state.js";
import { CAPACITY } from "./vowels.js";

// They may still lie among the choices, where an earlier release kept them.
export function recallTargets() {
  const kept = recall("localStorage", "targets") ?? recall("localStorage", "choices")?.ownTargets;
  return Array.isArray(kept) ? kept.map(({ id, ...target }) => target) : [];
}

export function recallAll() {
  const choices = recall("sessionStorage", "choices") ?? { ...recall("localStorage", "choices"), given: "" };
  return { ...recall("sessionStorage", "heard"), choices, ownTargets: recallTargets() };
}

// Returns a function that stores whichever of the choices and the targets has changed.
export function chronicler(state) {
  let { choices, ownTargets } = state;
  store("localStorage", "targets", ownTargets);
  store("sessionStorage", "choices", choices);
  return () => {
    if (state.choices !== choices) for (const shelf of ["sessionStorage", "localStorage"]) store(shelf, "choices", state.choices);
    if (state.ownTargets !== ownTargets) store("localStorage", "targets", state.ownTargets);
    ({ choices, ownTargets } = state);
  };
}

// Returns whether the browser had room for all that was heard.
export function storeHeard(state) {
  for (let count = 2 * CAPACITY; count >= 1; count >>= 1) {
    if (store("sessionStorage", "heard", keptOf(state, count))) return count === 2 * CAPACITY;
  }
  return !state.vowels.count;
}
