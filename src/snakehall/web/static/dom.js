// Building pages out of nodes, so that text is never parsed as markup.

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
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
