// Saves on their way to the server. Each is stored before it is sent and forgotten only when the server has it,
// so whichever page opens next finishes the job. Sending one twice is harmless.

import { api } from "../api.js";
import { same } from "./label.js";
import { Shelf } from "./shelf.js";

const RETRY_MS = 1000;
const TIMEOUT_MS = 15000;

export class Outbox extends EventTarget {
  /** The error that holds everything up, if any. */
  trouble = null;
  /** By chain: why the server will not take it, as `theirs` (a newer revision) or a `refusal`. */
  stopped = new Map();
  #sending = false;
  #retry;
  #stamp = 0;

  constructor(scope) {
    super();
    this.shelf = new Shelf(`outbox:${scope}`);
  }

  get entries() {
    return this.shelf.values;
  }

  /** The last unsent label of an image. */
  pending(id) {
    return this.entries.findLast((entry) => entry.image.id === id && entry.label);
  }

  /** `change` is a `label` with the revision that it edits, or `details` such as tags. */
  add({ id, path, position }, change) {
    this.#stamp = Math.max(Date.now(), this.#stamp + 1);
    const key = `${this.#stamp}-${Math.random().toString(36).slice(2)}`;
    // A label that builds on an unsent one shares its fate: it must not go out once that one has met a conflict.
    const chain = (change.label && this.pending(id)?.chain) || key;
    this.shelf.set(key, { key, chain, image: { id, path, position }, ...change });
    this.flush();
  }

  chain(name) {
    return this.entries.filter((entry) => entry.chain === name);
  }

  drop(chain) {
    for (const entry of this.chain(chain).reverse()) this.shelf.delete(entry.key);
    this.stopped.delete(chain);
    this.#announce("change");
  }

  async flush() {
    this.#announce("change");
    if (this.#sending) return;
    this.#sending = true;
    clearTimeout(this.#retry);
    try {
      for (let entry; (entry = this.entries.find(({ chain }) => !this.stopped.has(chain))); ) {
        await this.#deliver(entry);
        this.trouble = null;
      }
    } catch (error) {
      this.trouble = error;
      this.#retry = setTimeout(() => this.flush(), RETRY_MS);
    }
    this.#sending = false;
    this.#announce("change");
  }

  async #deliver(entry) {
    const url = `/api/images/${entry.image.id}/`;
    const options = { keepalive: true, signal: AbortSignal.timeout(TIMEOUT_MS) };
    try {
      await (entry.label ? api("PUT", `${url}label/`, entry.label, options) : api("PATCH", url, entry.details, options));
    } catch (error) {
      if (error.status === 400) return this.#stop(entry, { refusal: error.message });
      if (error.status !== 409) throw error;
      const { results } = await api("GET", `${url}history/?page_size=2000`, undefined, options);
      const successor = results.find(({ revision }) => revision === entry.label.revision + 1);
      // If the next revision is this very label, it did arrive, and only the answer was lost.
      if (!successor || !same(successor, entry.label)) return this.#stop(entry, { theirs: results[0] ?? error.body.label });
    }
    this.shelf.delete(entry.key);
    this.#announce("saved", entry);
  }

  #stop(entry, why) {
    this.stopped.set(entry.chain, why);
    this.#announce("stopped", entry.chain);
  }

  #announce(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
