// The pixels of one image, as layers: the whole of it, and for a large image true pixels where a view needs them.

import { SIDES, distance } from "./label.js";

const WHOLE_SIZE = 1280;
const DETAIL_SIZE = 2048;
const DETAILS_KEPT = 6;
/** How far the first details reach from each eye, in eye distances: a little more than a view shows at first. */
const REACH = [0.38, 0.26];

const holds = (outer, inner) => [0, 1].every((i) => outer[i] <= inner[i] && outer[i + 2] >= inner[i + 2]);
const longer = ([x0, y0, x1, y1]) => Math.max(x1 - x0, y1 - y0);

export class Picture {
  /** Each has a `box` in the image, a `bitmap` and its `density`, in bitmap pixels for each image pixel. */
  layers = [];
  #stop = new AbortController();

  constructor(record) {
    this.record = record;
  }

  /** Fetch all that the first paint needs at once, so that the server decodes the image once. */
  async load(label) {
    const { width, height } = this.record;
    const parts = [this.#add([0, 0, width, height], WHOLE_SIZE)];
    if (Math.max(width, height) > WHOLE_SIZE && label.left && label.right) {
      const [dx, dy] = REACH.map((share) => share * distance(label.left, label.right));
      const boxes = SIDES.map((side) => label[side]).map(([x, y]) => this.#clip([x - dx, y - dy, x + dx, y + dy]));
      parts.push(...boxes.filter(Boolean).map((box) => this.#add(box, DETAIL_SIZE)));
    }
    await Promise.all(parts);
  }

  /** Fetch a finer layer if no layer shows `region` at this many screen pixels a pixel. Resolves to whether it did. */
  async sharpen(region, magnification) {
    const box = this.#clip(region);
    if (!box) return false;
    const margin = longer(box) / 8;
    const wider = this.#clip(box.map((edge, i) => edge + (i < 2 ? -margin : margin)));
    const wanted = Math.min(1, magnification, DETAIL_SIZE / longer(wider));
    const enough = wanted === 1 ? 1 : wanted * 0.7;
    if (this.layers.some((layer) => layer.density >= enough && holds(layer.box, box))) return false;
    await this.#add(wider, DETAIL_SIZE);
    return true;
  }

  close() {
    this.#stop.abort();
    for (const layer of this.layers.splice(0)) layer.bitmap.close();
  }

  #clip([x0, y0, x1, y1]) {
    const { width, height } = this.record;
    const box = [Math.max(Math.floor(x0), 0), Math.max(Math.floor(y0), 0), Math.min(Math.ceil(x1), width), Math.min(Math.ceil(y1), height)];
    return box[0] < box[2] && box[1] < box[3] ? box : null;
  }

  async #add(box, size) {
    const response = await fetch(`${this.record.picture}&box=${box}&size=${size}`, { signal: this.#stop.signal });
    if (!response.ok) throw Object.assign(new Error(`The server answered ${response.status}.`), { status: response.status });
    const bitmap = await createImageBitmap(await response.blob());
    // The whole image comes first, and stays.
    this.layers[size === WHOLE_SIZE ? "unshift" : "push"]({ box, bitmap, density: Math.min(1, size / longer(box)) });
    if (this.layers.length > DETAILS_KEPT + 1) this.layers.splice(1, 1)[0].bitmap.close();
  }
}
