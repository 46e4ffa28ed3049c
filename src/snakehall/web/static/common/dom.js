// Building pages out of nodes, so that text is never parsed as markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** Sets an element's text, and hides it while it has none. @param {string} id @param {string} text */
export function say(id, text) {
  const found = byId(id);
  if (found.textContent !== text) found.textContent = text;
  found.hidden = !text;
}

/**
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

/** @param {...(Node | string)} children */
export function row(...children) {
  return element("div", { className: "row" }, ...children);
}

/** @param {...(Node | string)} cells */
export function tableRow(...cells) {
  return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
}

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * Redraws only when the data has changed, which keeps focus, selections and animations.
 * @param {HTMLElement} parent
 * @param {unknown} data
 * @param {() => (Node | string)[]} build
 */
export function fill(parent, data, build) {
  const key = JSON.stringify(data);
  if (shown.get(parent) === key) return;
  shown.set(parent, key);
  parent.replaceChildren(...build());
}

/**
 * A list whose items keep their elements from one refresh to the next, and with them the focus.
 * @template Item
 * @param {HTMLElement} parent
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => {node: HTMLElement, update?: (item: Item) => void}} build
 * @returns {(items: Item[]) => void}
 */
export function keyedList(parent, keyOf, build) {
  /** @type {Map<string, ReturnType<typeof build>>} */
  let views = new Map();
  return (items) => {
    const before = views;
    views = new Map(items.map((item) => [keyOf(item), before.get(keyOf(item)) ?? build(item)]));
    for (const [key, { node }] of before) if (!views.has(key)) node.remove();
    items.forEach((item, n) => {
      const view = views.get(keyOf(item));
      view?.update?.(item);
      if (view && parent.children[n] !== view.node)
        parent.insertBefore(view.node, parent.children[n]);
    });
  };
}

/** @param {string | null} country */
export function flag(country) {
  return String.fromCodePoint(
    ...[...(country ?? "")].map((letter) => 0x1f1a5 + letter.charCodeAt(0)),
  );
}

/** Keeps a page fresh, and shows #offline while it cannot. @param {() => Promise<void>} refresh @param {number} everyMs */
export async function poll(refresh, everyMs) {
  byId("offline").hidden = await refresh().then(
    () => true,
    () => false,
  );
  setTimeout(() => poll(refresh, everyMs), everyMs);
}
