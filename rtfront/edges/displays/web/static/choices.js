// What the user has chosen, and the aim that follows from it.

import { bark, hertzOf } from "./shared/bark.js";

const DEFAULTS = {
  language: "",
  // The command line's language, when this tab last looked.
  given: "",
  group: "", // for the one nearest to the voice
  // A vowel's symbol, or the `id` of one's own target.
  targetId: "",
  pitch: 0,
  view: "spectrogram",
  // "Say this": whether it is on, its text and list, and its language if the chart has no such one.
  isSaying: false,
  text: "",
  list: [],
  spoken: "",
};

// Storage may hold anything.
export function restoredChoices(kept) {
  const fitting = Object.keys(DEFAULTS).filter((name) => kept?.[name]?.constructor === DEFAULTS[name].constructor);
  return { ...DEFAULTS, ...Object.fromEntries(fitting.map((name) => [name, kept[name]])) };
}

export const ownId = ({ name }) => `own ${name}`;

// Only what is in view counts: a pitch in the Pitch view, and a vowel unless there is a text to say.
export function aimOf({ choices, reference, ownTargets }, group) {
  const language = Object.hasOwn(reference.languages, choices.language) ? choices.language : reference.default;
  const inventory = reference.languages[language];
  const { isSaying, view } = choices;
  const targetId = isSaying ? "" : choices.targetId;
  const own = ownTargets.find((target) => ownId(target) === targetId);
  const vowel = inventory.vowels.find(({ ipa }) => ipa === (own ? own.ipa : targetId));
  const pitch = view === "f0" && !isSaying ? choices.pitch : 0;
  const [text, spoken] = [isSaying ? choices.text : "", choices.spoken || inventory.spoken];
  // The other words of its minimal pairs.
  const paired = new Set(choices.list.filter((texts) => texts.includes(text)).flat());
  const rivals = [...paired].filter((other) => other !== text).slice(0, reference.mostRivals);

  // A symbol that the language lacks can't keep the neighbours out, so then the ring must.
  const [f1, f2, f3] = vowel?.[group] ?? [];
  const target = own ? { ...own, ipa: vowel?.ipa ?? null, tight: own.tight || !vowel } : vowel && { name: vowel.ipa, ipa: vowel.ipa, f1, f2, f3 };
  const symbol = vowel && `/${vowel.ipa}/${language === reference.default ? "" : ` (${inventory.name})`}`;
  const label = text || [own?.name ?? symbol, pitch && `${pitch} Hz`].filter(Boolean).join(" at ");
  const request = { vowels: language, target: own ? target : (vowel?.ipa ?? null), f0: pitch || null, text, language: spoken, rivals };
  const step = 2 ** (reference.pitchSemitones / 12);
  return {
    language,
    inventory,
    spoken,
    own,
    vowel,
    target,
    pitch,
    text,
    f0Band: pitch ? [pitch / step, pitch * step] : null,
    f3Band: f3Band(target, vowel, reference),
    // Empty if nothing is aimed for.
    label,
    request,
    // A verdict comes with this, and holds for as long as it stays the same.
    name: JSON.stringify([label, ...Object.values(request)]),
  };
}

export const labelOf = (name) => JSON.parse(name)[0];

// An /r/ can't have too low an F3. Any other symbol vouches for F3 by itself.
export function f3Band(target, vowel, { f3Bark }) {
  if (!target?.f3 || (vowel && !vowel.rhotic)) return null;
  const [low, high] = [-f3Bark, f3Bark].map((step) => hertzOf(bark(target.f3) + step));
  return [vowel ? 0 : low, high];
}
