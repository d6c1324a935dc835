// What the page must tell the server and ask of it, for a scene.

const READING = ["phase", "time", "confidence", "level", "onset", "until", "f0", "f1", "f2", "f3", "f4", "span", "pitch_span", "is_stretch", "features", "cues"];

// A text that can't be pronounced would end the call, so it waits for its script.
export function aimRequest({ aim, script, choices, paused }) {
  const text = script && !script.refusal ? aim.text : "";
  return { type: "aim", ...aim.request, text, name: aim.name, group: choices.group || null, paused };
}

// What is only drawn is computed only while it is seen.
export function topicsFor({ paused, input }, isVisible) {
  const drawn = isVisible && !paused ? ["frame", "spectrum", "consonant", ...(input === "host" ? ["sound"] : [])] : [];
  return ["status", "attempt", "assessment", "rate", "clip", ...drawn];
}

// The next question that the scene needs an answer to, if any: its `request`, and `take(act, answer)`.
export function questionFor(scene) {
  const { aim, script, unjudged, group, reference } = scene;
  if (aim.text && !script) {
    const request = { type: "pronounce", aim: { type: "aim", ...aim.request } };
    const wordOf = ([text, phones]) => ({ text, sounds: phones.map((ipa) => ({ ipa })) });
    return { request, take: (act, { words, refusal }) => act.takeScript({ name: aim.name, words: words.map(wordOf), refusal }) };
  }
  if (!unjudged.length) return null;
  const vowels = wholeWords(unjudged, reference);
  const readings = vowels.map((vowel) => Object.fromEntries(READING.map((name) => [name, vowel[name]])));
  const request = { type: "judge", aim: { ...aimRequest(scene), group }, readings };
  return { request, take: (act, { attempts }) => act.takeVerdicts(vowels, attempts) };
}

// As many of the latest as may be asked about at once. If that is not all, they start after a pause.
function wholeWords(vowels, { mostJudged, weakReach }) {
  const { stream } = vowels.at(-1);
  const latest = vowels.slice(-mostJudged).filter((vowel) => vowel.stream === stream);
  const start = latest.findIndex((vowel, index) => vowel.onset - latest[index - 1]?.until > weakReach);
  return latest.length === mostJudged && start > 0 ? latest.slice(start) : latest;
}
