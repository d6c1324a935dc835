// Pitches as singers and phoneticians write them (261.6, 220 Hz, A4, C♯4 or Bb3), and the range that shows them.

const NOTES = ["C", "C♯", "D", "E♭", "E", "F", "F♯", "G", "A♭", "A", "B♭", "B"];
const ACCIDENTALS = { "#": 1, "♯": 1, b: -1, "♭": -1 };
const A4 = { hertz: 440, semitones: 57 }; // above C0
// A pitch that fewer frames have may be a slip of the tracker.
const FRAMES_OF_A_NOTE = 8;

// In Hz, to a tenth. 0 for no text, and NaN for one that is no pitch.
export function parsePitch(text) {
  const [, letter, accidental, octave] = text.match(/^\s*([A-Ga-g])([#♯b♭]?)(\d)\s*$/) ?? [];
  const semitones = letter && 12 * octave + NOTES.indexOf(letter.toUpperCase()) + (ACCIDENTALS[accidental] ?? 0);
  const hertz = letter ? A4.hertz * 2 ** ((semitones - A4.semitones) / 12) : Number(text.replace(",", ".").replace(/hz\s*$/i, ""));
  return Math.round(10 * hertz) / 10;
}

export function nearestNote(hertz) {
  const semitones = Math.round(A4.semitones + 12 * Math.log2(hertz / A4.hertz));
  return NOTES[semitones % 12] + Math.floor(semitones / 12);
}

// Wide enough for the voice, the band and every note in view. It grows by octaves, and so stays steady.
export function pitchRange(group, band, frames) {
  let [lowest, highest] = group === "men" ? [60, 300] : [110, 550];
  const count = (test) => frames.filter(({ f0 }) => test(f0)).length;
  while (count((f0) => f0 > highest / 1.05) >= FRAMES_OF_A_NOTE) highest *= 2;
  while (count((f0) => f0 < lowest * 1.05) >= FRAMES_OF_A_NOTE) lowest /= 2;
  return band ? [Math.min(lowest, band[0] / 1.4), Math.max(highest, band[1] * 1.4)] : [lowest, highest];
}
