// One image in the editor: what the server has, what the person has made of it, and its pixels.

import { api } from "../api.js";
import { editable, same, suggested, toSave } from "./label.js";
import { Picture } from "./pictures.js";

export class Sheet {
  /** Whether the pixels are here. Until then nothing may be edited or confirmed. */
  ready = false;
  #loading;

  /** `desk` has the `outbox` and the `drafts`, whose contents come before what the server says. */
  constructor(record, desk) {
    this.record = record;
    this.desk = desk;
    this.reset(record.label);
    const pending = desk.outbox.pending(record.id)?.label;
    if (pending) this.reset({ ...pending, revision: pending.revision + 1 });
    const draft = desk.drafts.get(record.id);
    if (draft) Object.assign(this, { label: draft.label, saved: { ...this.saved, revision: draft.revision }, touched: true });
  }

  /** Start again from a revision. */
  reset(saved) {
    this.saved = saved;
    this.label = this.untouched;
    this.touched = false;
  }

  get untouched() {
    const label = editable(this.saved);
    return !label.left && !label.excluded && this.record.suggestion ? suggested(label, this.record.suggestion) : label;
  }

  /** Take what the server says now, unless that would replace work. Returns whether the label changed. */
  refresh(record) {
    if (this.desk.outbox.entries.some(({ image }) => image.id === record.id)) return false;
    this.record = { ...record, suggestion: this.record.suggestion ?? record.suggestion };
    if (this.touched || record.label.revision < this.saved.revision) return false;
    const before = this.label;
    this.reset(record.label);
    return !same(before, this.label);
  }

  set(label) {
    const { id, position } = this.record;
    this.label = label;
    this.touched = !same(label, this.untouched) || `${label.unconfirmed}` !== `${this.untouched.unconfirmed}`;
    if (this.touched) this.desk.drafts.set(id, { id, position, label, revision: this.saved.revision });
    else this.desk.drafts.delete(id);
  }

  /** Hand the label to the outbox. Returns false when it cannot be truth yet, and so stays a draft. */
  save(confirm) {
    const label = toSave(this.label, confirm);
    if (!label) return false;
    if (!same(label, this.saved)) {
      this.desk.outbox.add(this.record, { label: { ...label, revision: this.saved.revision } });
      this.saved = { ...label, revision: this.saved.revision + 1 };
    }
    this.desk.drafts.delete(this.record.id);
    this.reset(this.saved);
    return true;
  }

  load() {
    return (this.#loading ??= this.#load());
  }

  unload() {
    this.picture?.close();
    this.ready = false;
    this.picture = this.#loading = undefined;
  }

  async #load() {
    const picture = (this.picture = new Picture(this.record));
    try {
      if (this.desk.canEdit && !this.label.left && !this.label.excluded && !this.record.suggestion) await this.#suggest();
      await picture.load(this.label);
      this.ready = picture === this.picture;
    } catch (error) {
      if (picture !== this.picture) return; // it was unloaded meanwhile
      this.unload();
      throw error;
    }
  }

  async #suggest() {
    // An image can be labelled without a suggestion, so failing to get one stops nothing.
    const suggestion = await api("GET", `/api/images/${this.record.id}/suggestion/`).catch(() => null);
    this.record.suggestion = suggestion; // only now, since a refresh may have replaced the record meanwhile
    if (!this.touched) this.reset(this.saved);
  }
}
