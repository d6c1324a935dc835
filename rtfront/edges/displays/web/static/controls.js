// The header's buttons, the choices of language, voice and view, and the keyboard.

import { vowelKey } from "./advice.js";
import { saveCsv, vowelsCsv } from "./csv.js";
import { saveImage } from "./picture.js";
import { nearestNote, parsePitch } from "./pitch.js";
import { byId, shortcut, write } from "./shared/dom.js";
import { playClip } from "./speaker.js";
import { check, fill, offer, on } from "./widgets.js";

// `look` gives the scene, and `replay` starts one.
export function bindControls(look, act, link, replay) {
  on("microphone", "click", () => (usesMicrophone(look()) ? link.stopMicrophone() : link.useMicrophone()));
  on("back", "click", () => {
    link.useHost();
    byId("microphone").focus(); // since this button goes
  });
  on("sound", "click", () => {
    const { hasEnded, isAudible, replay: isReplaying } = look();
    if (isReplaying) act.stopReplay();
    else if (hasEnded) replay();
    else act.makeAudible(!isAudible);
  });
  on("pause", "click", () => act.pause(!look().paused));
  on("clear", "click", () => {
    act.clear();
    link.forgetVoice();
  });
  on("undo", "click", () => {
    act.undoClear();
    if (!look().vowels.canUndo) byId("clear").focus();
  });
  on("save-csv", "click", () => saveCsv(vowelsCsv(look()), "vowels.csv"));
  on("save-image", "click", () => saveImage(look()));
  on("hear", "click", () => playClip(look().clips.of(look().shown)));
  on("language", "change", ({ value }) => act.choose({ language: value, spoken: "" }));
  on("groups", "change", ({ value }) => act.choose({ group: value }));
  on("views", "change", ({ value }) => act.choose({ view: value }));
  on("pitch", "input", (field) => field.setCustomValidity(""));
  on("pitch", "change", (field) => {
    const [pitch, [lowest, highest]] = [parsePitch(field.value), look().reference.pitches];
    const isValid = pitch === 0 || (lowest <= pitch && pitch <= highest);
    field.setCustomValidity(isValid ? "" : `Give ${lowest} to ${highest} Hz, or a note such as A4.`);
    if (field.reportValidity()) act.choose({ pitch });
  });
  addEventListener("keydown", (event) => shortcut(event) === "p" && !event.repeat && byId("pause").click());
}

export function showControls(scene) {
  const { choices, vowels, aim, input, link, status, reference, clips } = scene;
  const nearestGroup = vowels.latest?.nearest_group;
  const hostListens = input === "host" && link === "open" && status?.input === "microphone" && status.state !== "no_device";
  write(byId("microphone"), usesMicrophone(scene) ? "Stop listening" : "Use my microphone");
  byId("microphone").hidden = hostListens || (input === "host" && !status);
  byId("microphone").classList.toggle("primary", link === "off");
  byId("pause").classList.toggle("primary", link !== "off");
  byId("pause").hidden = link === "off" && !scene.paused;
  byId("back").hidden = !(reference.host && input === "own");
  write(byId("pause"), scene.paused ? "Resume" : "Pause");
  write(byId("sound"), soundLabel(scene));
  write(byId("auto"), nearestGroup ? `Auto: ${nearestGroup}` : "Auto");
  byId("sound").hidden = !soundLabel(scene);
  byId("undo").hidden = !vowels.canUndo;
  byId("clear").ariaDisabled = byId("save-csv").ariaDisabled = !vowels.count;
  byId("hear").ariaDisabled = !clips.of(scene.shown);
  write(byId("key-vowel"), vowelKey(scene));
  write(byId("key-ring"), aim.target ? "Zone that counts" : "Typical zone");
  byId("key-ring").hidden = !scene.target;
  byId("key-hit").hidden = !(aim.target || aim.pitch);
  offer("language", Object.entries(reference.languages).map(([code, { name }]) => [code, name]), aim.language);
  check("groups", choices.group);
  check("views", choices.view);
  fill("pitch", choices.pitch || "");
  write(byId("note"), choices.pitch ? `Hz, ${nearestNote(choices.pitch)}` : "Hz, or a note");
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = !part.dataset.view.includes(choices.view);
}

const usesMicrophone = ({ input, link }) => input === "own" && link !== "off";

function soundLabel({ isRecorded, hasEnded, replay, recording, isAudible }) {
  if (!isRecorded) return "";
  if (!hasEnded) return isAudible ? "Mute" : "Play sound";
  return replay ? "Stop" : recording.length ? "Play again" : "";
}
