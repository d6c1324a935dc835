// Draws on a canvas, sharply at any zoom. Its unit is 1/14 rem, so a drawing grows with the page's text.

import { theme } from "./theme.js";

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const pixelsAUnit = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 14;

// Where on its canvas a pointer event is, in the pen's units.
export const pointOf = ({ offsetX, offsetY }) => [offsetX / pixelsAUnit(), offsetY / pixelsAUnit()];

export class Pen {
  // Blanks the canvas. The sizes are for one that is not on the page.
  constructor(
    canvas,
    width = canvas.clientWidth / pixelsAUnit(),
    height = canvas.clientHeight / pixelsAUnit(),
    scale = devicePixelRatio * pixelsAUnit(),
  ) {
    const [across, down] = [Math.round(width * scale), Math.round(height * scale)];
    if (canvas.width !== across || canvas.height !== down) {
      Object.assign(canvas, { width: across, height: down });
    }
    Object.assign(this, { width, height, context: canvas.getContext("2d") });
    this.context.setTransform(scale, 0, 0, scale, 0, 0);
    this.context.lineJoin = this.context.lineCap = "round";
    this.context.textBaseline = "middle";
    this.box(0, 0, width + 1, height + 1, { fill: theme.card });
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

  // Small squares, far faster than as many circles.
  specks(points, size, color) {
    Object.assign(this.context, { fillStyle: color, globalAlpha: 1 });
    for (const [x, y] of points) this.context.fillRect(x - size / 2, y - size / 2, size, size);
  }

  text(text, x, y, { color = theme.muted, align = "center", alpha = 1, ...face } = {}) {
    Object.assign(this.context, { fillStyle: color, font: font(face), textAlign: align, globalAlpha: alpha });
    this.context.fillText(text, x, y);
  }

  widthOf(text, face = {}) {
    this.context.font = font(face);
    return this.context.measureText(text).width;
  }

  // Stretches an image over a box.
  image(image, x, y, width, height) {
    this.context.globalAlpha = 1;
    this.context.drawImage(image, x, y, width, height);
  }

  // Runs `draw`, and lets nothing of it leave the box.
  within({ left, top, right, bottom }, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, right - left, bottom - top);
    this.context.clip();
    draw();
    this.context.restore();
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

const font = ({ size = 12, font = theme.font, weight = 400 }) => `${weight} ${size}px ${font}`;
