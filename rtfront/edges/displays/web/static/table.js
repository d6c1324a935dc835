// The vowels to save, in memory of a fixed size.

export const FEATURES = ["high", "low", "back", "round", "tense", "rhotic"];
export const CAPACITY = 30000;

const NUMBERS = ["heard_at", "time", "confidence", "level", "f0", "f1", "f2", "f3", "f4", ...FEATURES];

export class VowelTable {
  count = 0;
  #numbers = new Float64Array(CAPACITY * NUMBERS.length);
  #symbols = new Array(CAPACITY).fill("");

  add(vowel) {
    this.count++;
    this.replaceLast(vowel);
  }

  replaceLast(vowel) {
    const row = (this.count - 1) % CAPACITY;
    this.#numbers.set(NUMBERS.map((name) => vowel[name] ?? NaN), row * NUMBERS.length);
    this.#symbols[row] = vowel.ipa ?? "";
  }

  toCsv() {
    const lines = [["ipa", ...NUMBERS].join()];
    for (let number = Math.max(this.count - CAPACITY, 0); number < this.count; number++) {
      const row = number % CAPACITY;
      const values = this.#numbers.subarray(row * NUMBERS.length, (row + 1) * NUMBERS.length);
      const cells = Array.from(values, (value) => (Number.isNaN(value) ? "" : value));
      lines.push([this.#symbols[row], ...cells].join());
    }
    // Without the byte-order mark, Excel garbles the IPA.
    return `\ufeff${lines.join("\r\n")}\r\n`;
  }
}
