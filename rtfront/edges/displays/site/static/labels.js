// Keeps labels from covering each other.

export class Labels {
  #taken = [];

  // Takes the box around a point, unless part of it is taken.
  claim(x, y, width, height) {
    const free = this.#taken.every(([u, v, w, h]) => 2 * Math.abs(x - u) >= width + w || 2 * Math.abs(y - v) >= height + h);
    if (free) this.reserve(x, y, width, height);
    return free;
  }

  // Takes the free box that is nearest to a point, within `area`. Returns its centre, if one is near.
  near([x, y], width, height, { left, top, right, bottom }, farthest = 3) {
    for (let reach = 0; reach <= farthest; reach += 0.25) {
      for (let turn = 0; turn < (reach ? 8 : 1); turn++) {
        const angle = (turn * Math.PI) / 4;
        const [u, v] = [x + (reach * (width + height) * Math.sin(angle)) / 2, y - reach * height * Math.cos(angle)];
        const inside = u - width / 2 >= left && u + width / 2 <= right && v - height / 2 >= top && v + height / 2 <= bottom;
        if (inside && this.claim(u, v, width, height)) return [u, v];
      }
    }
    return null;
  }

  reserve(x, y, width, height) {
    this.#taken.push([x, y, width, height]);
  }
}
