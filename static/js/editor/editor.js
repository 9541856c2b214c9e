// What the editor does, apart from how it looks. It announces "arrive" when there is another image to show,
// "change" when anything else differs, and "say" with a message for the person.

import { api } from "../api.js";
import { SIDES, distance, editable, moved, other, swapped } from "./label.js";
import { Outbox } from "./outbox.js";
import { Queue } from "./queue.js";
import { Shelf } from "./shelf.js";

const RETRY_MS = 1000;
const RENEW_MS = 45000;

export class Editor extends EventTarget {
  side = "right";
  /** The error that keeps the current image from loading, if any. */
  trouble = null;
  #past = [];
  #future = [];
  #chosen;
  #syncing = false;
  #timer;

  constructor(setup) {
    super();
    this.canEdit = setup.can_edit;
    this.outbox = new Outbox(setup.scope);
    this.drafts = new Shelf(`draft:${setup.scope}`);
    this.queue = new Queue(setup, this);
  }

  /** The current image, once it can be seen. */
  get sheet() {
    return this.queue.sheet?.ready ? this.queue.sheet : null;
  }

  // Moving

  /** `chosen` says that the person asked for this very image, so it is shown even if someone else has it. */
  go(index, chosen = false) {
    this.queue.index = index;
    this.#chosen = chosen;
    this.#announce("arrive");
    this.#show();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sync(), this.sheet ? 30 : 0); // after the paint
  }

  step(direction) {
    this.leave();
    this.skip(direction);
  }

  skip(direction = 1) {
    this.go(this.queue.neighbour(direction));
  }

  open(position) {
    this.leave();
    this.go(this.queue.find(position), true);
  }

  /** Save what the person did here, but confirm nothing. */
  leave() {
    if (this.canEdit && this.sheet?.touched && this.sheet.save(false)) this.queue.markDone();
  }

  confirm() {
    const { sheet } = this;
    if (this.canEdit && sheet) {
      const { label } = sheet;
      if (!sheet.save(true)) return this.say("Place both eyes, apart from each other, or exclude the image.");
      if (label.unconfirmed.length) this.#past.push({ sheet, label }); // accepting can be undone too
      this.queue.markDone();
    }
    this.skip();
  }

  async #show() {
    const { sheet } = this.queue;
    if (sheet?.record.taken_by && !this.#chosen && !sheet.touched) return this.skip();
    try {
      if (sheet && !sheet.ready) {
        await sheet.load();
        this.trouble = null;
        if (sheet === this.queue.sheet) this.#announce("arrive");
      }
    } catch (error) {
      this.#retry(error);
    }
  }

  async #sync() {
    if (this.#syncing) return;
    this.#syncing = true;
    const { index } = this.queue;
    try {
      const changed = await this.queue.sync();
      this.trouble = null;
      this.#announce(changed.includes(this.sheet) ? "arrive" : "change");
      this.#show();
      this.queue.preload().catch(() => {}); // tried again, with a message, when the image is reached
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#sync(), index === this.queue.index ? RENEW_MS : 0);
    } catch (error) {
      this.#retry(error);
    }
    this.#syncing = false;
  }

  #retry(error) {
    this.trouble = error;
    this.#announce("change");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#sync(), RETRY_MS);
  }

  // Editing

  /** Replace the label by `change(label)`. Edits in a row with the same `gesture` are undone together. */
  edit(change, gesture) {
    const { sheet } = this;
    if (!sheet || !this.canEdit) return;
    const last = this.#past.at(-1);
    if (!gesture || last?.gesture !== gesture || last.sheet !== sheet) this.#past.push({ sheet, label: sheet.label, gesture });
    this.#future = [];
    sheet.set(change({ ...sheet.label, revert_to: undefined }));
    this.#announce("change");
  }

  select(side) {
    this.side = side;
    this.#announce("change");
  }

  place(side, point, gesture) {
    this.side = side;
    this.edit((label) => moved(label, side, point), gesture);
  }

  /** Which eye a click on the whole face means: the one that is missing, or else the nearer. */
  sideAt(point) {
    const { left, right } = this.sheet.label;
    if (left && right) return distance(left, point) < distance(right, point) ? "left" : "right";
    const placed = left ?? right;
    if (!placed) return "right";
    const side = point[0] > placed[0] ? "left" : "right";
    if (this.sheet.label[side]) this.swap(); // the first click turns out to have been the other eye
    return side;
  }

  swap() {
    this.edit(swapped);
  }

  discard() {
    if (this.sheet?.touched) this.edit(() => this.sheet.untouched);
  }

  revert(revision) {
    this.edit(() => ({ ...editable(revision), revert_to: revision.revision }));
    this.leave();
    this.#announce("arrive");
  }

  async snap() {
    const { sheet, side } = this;
    if (!sheet || !this.canEdit) return;
    const { label } = sheet;
    if (!label[side] || !label[other(side)]) return this.say("Place both eyes roughly first.");
    const query = new URLSearchParams(SIDES.flatMap((each) => label[each].map((value) => [each, value])));
    try {
      const found = await api("GET", `/api/images/${sheet.record.id}/snap/?${query}`);
      if (sheet !== this.sheet || `${sheet.label[side]}` !== `${label[side]}` || !found[side]) return;
      this.edit((now) => moved(now, side, found[side], found.method));
    } catch (error) {
      this.say(`Snapping failed. ${error.message}`);
    }
  }

  /** Change the subject or the tags, which belong to the image and not to a revision. */
  describe(details) {
    if (!this.sheet || !this.canEdit) return;
    const { record } = this.sheet;
    const tags = new Set([...record.tags, ...(details.add_tags ?? [])]);
    record.tags = [...tags].filter((tag) => !details.remove_tags?.includes(tag));
    record.subject = details.subject ?? record.subject;
    this.outbox.add(record, { details });
    this.#announce("change");
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  #travel(from, to) {
    if (!from.length) return;
    const { sheet, label } = from.pop();
    to.push({ sheet, label: sheet.label });
    sheet.set(label);
    if (sheet === this.queue.sheet) this.#announce("change");
    else this.open(sheet.record.position);
  }

  /** End a conflict: their revision stands, or `mine` goes on top of it. */
  settle(chain, mine) {
    const { theirs } = this.outbox.stopped.get(chain);
    const { image, label } = this.outbox.chain(chain).at(-1);
    const sheet = this.queue.sheets.get(image.position);
    const draft = mine && sheet?.touched && sheet.label;
    this.outbox.drop(chain);
    if (!label) return;
    if (mine) this.outbox.add(image, { label: { ...label, revision: theirs.revision } });
    sheet?.reset(mine ? { ...label, revision: theirs.revision + 1 } : (theirs ?? sheet.record.label));
    sheet?.set(draft || sheet.label);
    this.#announce("arrive");
  }

  say(message) {
    this.#announce("say", message);
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
