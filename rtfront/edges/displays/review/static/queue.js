// The list of tokens. It may be 100,000 long, so only the entries in view are made.

import { byId, stamp } from "./shared/dom.js";

const MARKS = { accepted: "✓", corrected: "✎", rejected: "✕" };
const [scroller, list] = [byId("scroller"), byId("queue")];
const entryHeight = (study) => list.offsetHeight / study.queue.length || 30;

export function showQueue(study, current) {
  list.style.setProperty("--count", study.queue.length);
  const first = Math.floor(scroller.scrollTop / entryHeight(study));
  const shown = study.queue.slice(first, first + Math.ceil(scroller.clientHeight / entryHeight(study)) + 1);
  // Entries are used again, since one that is replaced under a pressed button gets no click.
  while (list.children.length > shown.length) list.lastChild.remove();
  while (list.children.length < shown.length) list.append(stamp("entry"));
  shown.forEach((token, n) => {
    const entry = list.children[n];
    const [mark, vowel, who, doubt] = entry.children;
    const verdict = study.verdicts[token];
    Object.assign(entry.dataset, { token, verdict });
    entry.ariaCurrent = token === current;
    entry.style.setProperty("--at", first + n);
    entry.style.setProperty("--share", study.doubt[token]);
    Object.assign(mark, { textContent: MARKS[verdict] ?? "", title: verdict });
    vowel.textContent = study.text("vowel", token);
    who.children[0].textContent = study.text("word", token);
    who.children[1].textContent = study.text("speaker", token);
    doubt.textContent = study.doubt[token].toFixed(2);
  });
}

// Scrolls so that a token shows, with those just before and after it.
export function reveal(study, token) {
  list.style.setProperty("--count", study.queue.length);
  const height = entryHeight(study);
  const top = study.queue.indexOf(token) * height;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, top + 4 * height - scroller.clientHeight), top - height);
}
