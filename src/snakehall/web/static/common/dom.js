// Building pages out of nodes, so that text is never parsed as markup.

/**
 * Return the element with this id, or throw if the page has none.
 * @param {string} id
 */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Return the form control with this id, typed so that it has a `value`.
 * @param {string} id
 */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Set an element's text, and hide the element while it has none.
 * @param {string} id
 * @param {string} text
 */
export function say(id, text) {
  const found = byId(id);
  if (found.textContent !== text) found.textContent = text;
  found.hidden = !text;
}

/**
 * Call `act` when a form is submitted, instead of leaving the page.
 * @param {string} id
 * @param {() => unknown} act
 */
export function onSubmit(id, act) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    act();
  };
}

/**
 * Make an element with these properties and children.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} properties
 * @param {...(Node | string)} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/**
 * Make an element for a player's name. A right-to-left name in it cannot reorder the text around.
 * @param {string} name
 */
export function nameTag(name) {
  return element("bdi", {}, name);
}

/** @param {...(Node | string)} children */
export function row(...children) {
  return element("div", { className: "row" }, ...children);
}

/** @param {...(Node | string)} cells */
export function tableRow(...cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

/**
 * The data that `fill` last drew in each element, as JSON.
 * @type {WeakMap<HTMLElement, string>}
 */
const drawn = new WeakMap();

/**
 * Rebuild an element's children, but only if their data has changed. Leaving them alone keeps the
 * focus, selections and animations.
 * @param {HTMLElement} parent
 * @param {unknown} data Everything that the children depend on.
 * @param {() => (Node | string)[]} build
 */
export function fill(parent, data, build) {
  const json = JSON.stringify(data);
  if (drawn.get(parent) === json) return;
  drawn.set(parent, json);
  parent.replaceChildren(...build());
}

/**
 * @template Item
 * @typedef {object} ItemView
 * @property {HTMLElement} node
 * @property {(item: Item) => void} [update] Shows the latest state of the item.
 */

/**
 * Return a function that shows a list of items in `parent`. An item keeps its element from one call
 * to the next, and with it the focus, for as long as its key stays the same.
 * @template Item
 * @param {HTMLElement} parent
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => ItemView<Item>} build
 * @returns {(items: Item[]) => void}
 */
export function keyedList(parent, keyOf, build) {
  /** @type {Map<string, ItemView<Item>>} */
  const views = new Map();

  return (items) => {
    const keys = new Set(items.map((item) => keyOf(item)));
    for (const [key, view] of views) {
      if (!keys.has(key)) {
        view.node.remove();
        views.delete(key);
      }
    }
    for (const [index, item] of items.entries()) {
      const key = keyOf(item);
      const view = views.get(key) ?? build(item);
      views.set(key, view);
      view.update?.(item);
      const inItsPlace = parent.children[index];
      if (inItsPlace !== view.node) parent.insertBefore(view.node, inItsPlace);
    }
  };
}

/**
 * Call `refresh` again and again, and show #offline while it fails.
 * @param {() => Promise<void>} refresh
 * @param {number} everyMs
 */
export async function poll(refresh, everyMs) {
  try {
    await refresh();
    byId("offline").hidden = true;
  } catch {
    byId("offline").hidden = false;
  }
  setTimeout(() => poll(refresh, everyMs), everyMs);
}

/** @param {number} ms */
export function sleep(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}
