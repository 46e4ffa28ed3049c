// The browser's storage, in a form that never throws.
//
// A browser may block site data, and then even naming `localStorage` throws. It may also have no
// room left. What it will not take is kept in memory, for as long as the page is open.

class Store {
  /**
   * The values that the browser refused. Each is newer than what the browser has under its key.
   * @type {Map<string, string>}
   */
  #refused = new Map();
  #open;

  /** @param {() => Storage} open Returns the browser's storage, or throws. */
  constructor(open) {
    this.#open = open;
  }

  /**
   * @param {string} key
   * @returns {string | null}
   */
  getItem(key) {
    try {
      return this.#refused.get(key) ?? this.#open().getItem(key);
    } catch {
      return null;
    }
  }

  /**
   * Keep a value, and return whether it will outlast the page.
   * @param {string} key
   * @param {string} value
   */
  setItem(key, value) {
    try {
      this.#open().setItem(key, value);
      this.#refused.delete(key);
      return true;
    } catch {
      this.#refused.set(key, value);
      return false;
    }
  }

  /** @param {string} key */
  removeItem(key) {
    this.#refused.delete(key);
    try {
      this.#open().removeItem(key);
    } catch {
      // Blocked storage has nothing to remove.
    }
  }

  /**
   * Return every key that has a value.
   * @returns {string[]}
   */
  keys() {
    const keys = new Set(this.#refused.keys());
    try {
      for (const key of Object.keys(this.#open())) keys.add(key);
    } catch {
      // Blocked storage has no keys.
    }
    return [...keys];
  }
}

/** What every tab of this browser shares. */
export const local = new Store(() => localStorage);

/** What this tab keeps across a reload. */
export const session = new Store(() => sessionStorage);
