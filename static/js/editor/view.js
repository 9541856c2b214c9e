// A window onto an image: pixels on a canvas, and marks in an SVG above it.
// Points are kept in the image's pixels. Only `toImage` and `toScreen` know of zoom, window size or pixel ratio.

const SHARPEN_AFTER_MS = 60;

export class View {
  /** The image point in the middle of the view. */
  centre = [0, 0];
  /** The size, in image pixels, of the region that fits the view at zoom 1. */
  span = [1, 1];
  zoom = 1;
  smooth = true;
  #marks = [];
  #sharpening;

  constructor(frame) {
    this.frame = frame;
    this.canvas = frame.querySelector("canvas");
    this.overlay = frame.querySelector("svg");
    this.#measure();
    new ResizeObserver(() => this.#measure()).observe(frame);
    addEventListener("resize", () => this.#measure()); // also when only the pixel ratio changes
  }

  /** CSS pixels for each image pixel. */
  get scale() {
    return this.zoom * Math.min(this.size[0] / this.span[0], this.size[1] / this.span[1]);
  }

  toScreen(point) {
    return point.map((value, i) => (value - this.centre[i]) * this.scale + this.size[i] / 2);
  }

  toImage({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top].map((value, i) => (value - this.size[i] / 2) / this.scale + this.centre[i]);
  }

  shows(point) {
    return this.toScreen(point).every((value, i) => value >= 0 && value <= this.size[i]);
  }

  pan(dx, dy) {
    this.centre = [this.centre[0] - dx / this.scale, this.centre[1] - dy / this.scale];
    this.draw();
  }

  /** Change the zoom, keeping `anchor` where it is on screen. */
  zoomTo(zoom, anchor) {
    this.centre = anchor.map((value, i) => value + ((this.centre[i] - value) * this.zoom) / zoom);
    this.zoom = zoom;
    this.draw();
  }

  /** Each mark has a `point` and a `kind` (CSS classes), and may have an iris `radius` in image pixels or a `name`. */
  mark(marks) {
    this.#marks = marks;
    this.overlay.replaceChildren(...marks.map((mark) => this.#shape(mark)));
  }

  draw() {
    const { canvas, picture } = this;
    const context = canvas.getContext("2d");
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    this.mark(this.#marks);
    clearTimeout(this.#sharpening);
    if (!picture) return;
    const [across, down] = [canvas.width / this.size[0], canvas.height / this.size[1]];
    const [x, y] = this.toScreen([0, 0]);
    const magnification = this.scale * across;
    context.setTransform(magnification, 0, 0, this.scale * down, x * across, y * down);
    // A finer layer adds nothing while the whole image is already being shrunk.
    const layers = magnification <= picture.layers[0]?.density ? picture.layers.slice(0, 1) : picture.layers;
    for (const { box, bitmap, density } of layers.toSorted((a, b) => a.density - b.density)) {
      context.imageSmoothingEnabled = this.smooth || density < 1 || magnification < 1;
      context.drawImage(bitmap, box[0], box[1], box[2] - box[0], box[3] - box[1]);
    }
    this.#sharpening = setTimeout(() => this.#sharpen(picture, magnification), SHARPEN_AFTER_MS);
  }

  async #sharpen(picture, magnification) {
    const region = [-1, 1].flatMap((way) => this.centre.map((value, i) => value + (way * this.size[i]) / 2 / this.scale));
    // If this fails the coarser layer stays, and the next draw asks again.
    if ((await picture.sharpen(region, magnification).catch(() => false)) && picture === this.picture) this.draw();
  }

  /** Browsers paint a canvas on whole pixels, so it is also laid out on them, or a click would miss by the rest. */
  #measure() {
    const { left, top, width, height } = this.frame.getBoundingClientRect();
    this.size = [width, height].map((side) => Math.ceil(side) + 1);
    const [x, y] = [left + scrollX, top + scrollY].map((edge) => Math.floor(edge) - edge);
    for (const { style } of [this.canvas, this.overlay]) {
      Object.assign(style, { left: `${x}px`, top: `${y}px`, width: `${this.size[0]}px`, height: `${this.size[1]}px` });
    }
    [this.canvas.width, this.canvas.height] = this.size.map((side) => Math.round(side * devicePixelRatio));
    this.draw();
  }

  #shape({ point, kind, radius, name }) {
    const group = svg("g", { class: `mark ${kind}`, transform: `translate(${this.toScreen(point)})` });
    const arms = name ? "M-5-5L5 5M-5 5L5-5" : "M-15 0H-4M4 0H15M0-15V-4M0 4V15";
    group.append(svg("path", { d: arms, class: "halo" }), svg("path", { d: arms }));
    if (name) group.append(Object.assign(svg("text", { x: 9, y: -7 }), { textContent: name }));
    else group.append(svg("circle", { r: 1.1, class: "dot" }));
    if (radius) group.append(svg("circle", { r: radius * this.scale, class: "iris" }));
    return group;
  }
}

function svg(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}
