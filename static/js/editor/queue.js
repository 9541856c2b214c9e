// The images to go through. Their order is fixed when the page opens, so that saving never reshuffles it.

import { api } from "../api.js";
import { Sheet } from "./sheet.js";

const [BEHIND, AHEAD] = [2, 10];
const PRELOADED = 4;
const CLAIMED = 2;

export class Queue {
  /** By position in the dataset. */
  sheets = new Map();
  #done = new Set();

  constructor({ dataset, positions, index, records, opened }, desk) {
    Object.assign(this, { positions, index, opened, desk, url: `/api/datasets/${dataset}/` });
    this.#take(records);
  }

  get sheet() {
    return this.sheets.get(this.positions[this.index]);
  }

  get finished() {
    return this.index >= this.positions.length;
  }

  /** The index of the next image in `direction` that nobody else has. One past the end means finished. */
  neighbour(direction, from = this.index) {
    let index = from + direction;
    while (this.sheets.get(this.positions[index])?.record.taken_by) index += direction;
    return index < 0 ? from : Math.min(index, this.positions.length);
  }

  /** The index of an image, which joins the queue here if it is not in it. */
  find(position) {
    if (!this.positions.includes(position)) this.positions.splice(Math.min(this.index + 1, this.positions.length), 0, position);
    return this.positions.indexOf(position);
  }

  markDone() {
    this.#done.add(this.positions[this.index]);
  }

  /** Tell the server where we are, and read the images about here. Resolves to the sheets whose label changed. */
  async sync() {
    if (this.desk.canEdit) await this.claim(this.#upcoming(CLAIMED));
    return this.read(this.positions.slice(Math.max(this.index - BEHIND, 0), this.index + AHEAD));
  }

  async claim(hold) {
    const done = [...this.#done];
    await api("PUT", `${this.url}claims/`, { hold, done, opened: this.opened }, { keepalive: true });
    for (const position of done) this.#done.delete(position);
  }

  async read(positions) {
    const query = new URLSearchParams([["opened", this.opened], ...positions.map((each) => ["position", each])]);
    return this.#take(await api("GET", `${this.url}sheets/?${query}`));
  }

  /** Load the next images one after another, so that the nearest is never kept waiting, and free the distant ones. */
  async preload() {
    const { index } = this;
    const near = [...this.#upcoming(PRELOADED + 1), this.positions[index - 1]];
    for (const [position, sheet] of this.sheets) if (sheet.picture && !near.includes(position)) sheet.unload();
    for (const position of near) if (index === this.index) await this.sheets.get(position)?.load();
  }

  #upcoming(count) {
    const found = [];
    for (let index = this.index; found.length < count && index < this.positions.length; index = this.neighbour(1, index)) {
      found.push(this.positions[index]);
    }
    return found;
  }

  #take(records) {
    const changed = [];
    for (const record of records) {
      const sheet = this.sheets.get(record.position);
      if (!sheet) this.sheets.set(record.position, new Sheet(record, this.desk));
      else if (sheet.refresh(record)) changed.push(sheet);
    }
    return changed;
  }
}
