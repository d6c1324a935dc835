// What the user has chosen. It lasts through a reload, and to the next visit.

import { recall, store } from "./shared/stored.js";

export const reference = await (await fetch("reference.json")).json();

const MOST_OWN_TARGETS = 60;

export class Choices {
  language = reference.default;
  group = ""; // for the one nearest to the voice
  // A vowel's symbol, or the `id` of one's own target.
  targetId = "";
  ownTargets = [];
  pitch = 0;
  view = "spectrogram";
  sound = false;

  constructor() {
    const kept = recall("localStorage", "choices") ?? {};
    for (const name of Object.keys(this)) {
      if (kept[name]?.constructor === this[name].constructor) this[name] = kept[name];
    }
    // A language on the command line wins, until another is chosen in this tab.
    if (reference.given && recall("sessionStorage", "given") !== reference.given) this.language = reference.given;
    store("sessionStorage", "given", reference.given);
    if (!Object.hasOwn(reference.languages, this.language)) this.language = reference.default;
  }

  save() {
    store("localStorage", "choices", this);
  }

  readTargets() {
    this.ownTargets = recall("localStorage", "choices")?.ownTargets ?? [];
  }

  get inventory() {
    return reference.languages[this.language];
  }

  get ownTarget() {
    return this.ownTargets.find(({ id }) => id === this.targetId);
  }

  get referenceTarget() {
    return this.inventory.vowels.find(({ ipa }) => ipa === this.targetId);
  }

  // Names what is aimed for, so that attempts at it can be found. Empty if that is nothing.
  get aim() {
    const { ownTarget, referenceTarget, language, inventory } = this;
    const symbol = referenceTarget && `/${referenceTarget.ipa}/`;
    const target = ownTarget?.name ?? (symbol && language !== reference.default ? `${symbol} (${inventory.name})` : symbol);
    return [target, this.pitch && `${this.pitch} Hz`].filter(Boolean).join(" at ");
  }

  // Each replaces any of its name. Returns whether there was room.
  addTargets(targets) {
    const others = this.ownTargets.filter(({ name }) => !targets.some((target) => target.name === name));
    if (others.length + targets.length > MOST_OWN_TARGETS) return false;
    this.ownTargets = [...others, ...targets.map((target) => ({ ...target, id: `own ${target.name}` }))];
    this.targetId = `own ${targets[0].name}`;
    return true;
  }

  removeTarget() {
    this.ownTargets = this.ownTargets.filter(({ id }) => id !== this.targetId);
    this.targetId = "";
  }

  // As the server takes them.
  toMessage() {
    const target = this.ownTarget ?? this.referenceTarget?.ipa ?? null;
    return { type: "choices", language: this.language, group: this.group || null, target, f0: this.pitch || null, aim: this.aim };
  }
}
