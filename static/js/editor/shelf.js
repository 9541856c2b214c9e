// Values that outlive the tab. Each has a key of its own, so two tabs never overwrite each other's.

export class Shelf {
  /** False once the browser has refused to store something, which is then held in memory only. */
  static durable = true;

  constructor(prefix) {
    this.prefix = `eyeweb:${prefix}:`;
    this.items = new Map();
    this.#stored(() => {
      for (const key of Object.keys(localStorage).filter((each) => each.startsWith(this.prefix)).sort()) {
        this.items.set(key.slice(this.prefix.length), JSON.parse(localStorage[key]));
      }
    });
  }

  get values() {
    return [...this.items.values()];
  }

  get(key) {
    return this.items.get(`${key}`);
  }

  set(key, value) {
    this.items.set(`${key}`, value);
    this.#stored(() => localStorage.setItem(this.prefix + key, JSON.stringify(value)));
  }

  delete(key) {
    if (this.items.delete(`${key}`)) this.#stored(() => localStorage.removeItem(this.prefix + key));
  }

  #stored(action) {
    try {
      action();
    } catch {
      Shelf.durable = false;
    }
  }
}
