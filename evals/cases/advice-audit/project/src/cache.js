/** A least-recently-used cache whose entries expire. */
export class Cache {
  #entries = new Map();

  constructor(capacity, now = Date.now) {
    this.capacity = capacity;
    this.now = now;
  }

  /** Keeps `value` for `ttlSeconds`. */
  storeEntry(key, value, ttlSeconds) {
    this.#entries.delete(key);
    this.#entries.set(key, { value, expiresAt: this.now() + ttlSeconds });
    if (this.#entries.size > this.capacity) this.#entries.delete(this.#entries.keys().next().value);
  }

  /** The value, or undefined once it has expired. A hit counts as a use. */
  lookupEntry(key) {
    const entry = this.#entries.get(key);
    if (entry === undefined) return undefined;
    if (entry.expiresAt <= this.now()) {
      this.#entries.delete(key);
      return undefined;
    }
    return entry.value;
  }

  dropEntry(key) {
    return this.#entries.delete(key);
  }
}
