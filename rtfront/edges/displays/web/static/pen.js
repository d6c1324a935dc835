// Draws on a canvas in CSS pixels, sharply at any zoom.

import { theme } from "./theme.js";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Pen {
  // Blanks the canvas.
  constructor(canvas, width = canvas.clientWidth, height = canvas.clientHeight, scale = devicePixelRatio) {
    const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    Object.assign(this, { width, height, context: canvas.getContext("2d") });
    this.context.setTransform(scale, 0, 0, scale, 0, 0);
    this.context.lineJoin = this.context.lineCap = "round";
    this.context.textBaseline = "middle";
    this.box(0, 0, width, height, { fill: theme.card });
  }

  box(x, y, width, height, style) {
    this.#paint(style, () => this.context.rect(x, y, width, height));
  }

  circle(x, y, radius, style) {
    this.#paint(style, () => this.context.arc(x, y, radius, 0, 2 * Math.PI));
  }

  path(points, style) {
    this.#paint(style, () => points.forEach(([x, y]) => this.context.lineTo(x, y)));
  }

  text(text, x, y, { color = theme.muted, size = 11, font = theme.font, align = "center", alpha = 1 } = {}) {
    Object.assign(this.context, { fillStyle: color, font: `${size}px ${font}`, textAlign: align, globalAlpha: alpha });
    this.context.fillText(text, x, y);
  }

  // Stretches an image over a box.
  image(image, x, y, width, height) {
    this.context.globalAlpha = 1;
    this.context.drawImage(image, x, y, width, height);
  }

  #paint({ fill, stroke, width = 1, alpha = 1, dash = [] }, trace) {
    const { context } = this;
    context.globalAlpha = alpha;
    context.beginPath();
    trace();
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (stroke) {
      Object.assign(context, { strokeStyle: stroke, lineWidth: width });
      context.setLineDash(dash);
      context.stroke();
    }
  }
}
