// Keeps labels from covering each other.

export class Labels {
  #taken = [];

  // Takes the box around a point, unless part of it is taken.
  claim(x, y, width, height) {
    const free = this.#taken.every(([u, v, w, h]) => 2 * Math.abs(x - u) >= width + w || 2 * Math.abs(y - v) >= height + h);
    if (free) this.reserve(x, y, width, height);
    return free;
  }

  reserve(x, y, width, height) {
    this.#taken.push([x, y, width, height]);
  }
}
