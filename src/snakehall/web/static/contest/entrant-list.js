// The host's list of a contest's entrants, and of the addresses that have several of them.
/** @import {HostsRow} from "./api.js" */
import { call, confirmingButton, send } from "../admin/api.js";
import { element, fill, keyedList, nameTag } from "../common/dom.js";
import { GAMES_TO_BE_RANKED, inOwnTime, remarksOn } from "./api.js";

const MOST_LISTED = 40;
const WHAT_FORGETTING_DOES =
  "The rating and any mark are deleted, saved code becomes yours alone, and anyone may take the name.";

/** Each entrant has a box to tick for the final. House bots are not listed. */
export class EntrantList {
  node = element("div", { className: "entrants" });
  addresses = element("div", { className: "addresses" });
  /**
   * The names of those who may be in a final without being ticked, the best first.
   * @type {string[]}
   */
  eligible = [];
  #path;
  #show;

  /** @param {string} path The room's path under /api. */
  constructor(path) {
    this.#path = path;
    this.#show = keyedList(
      this.node,
      (/** @type {HostsRow} */ entrant) => entrant.name,
      (entrant) => entrantRow(path, entrant.name),
    );
  }

  ticked() {
    return this.#boxes()
      .filter((box) => box.checked)
      .map((box) => box.value);
  }

  untick() {
    for (const box of this.#boxes()) box.checked = false;
  }

  async refresh() {
    const response = await call("GET", `${this.#path}/entrants`);
    if (!response.ok) return;
    /** @type {HostsRow[]} */
    const entrants = await response.json();
    this.eligible = entrants.filter((entrant) => entrant.eligible).map(({ name }) => name);
    if (mayChange(this.node)) this.#show(entrants);
    if (mayChange(this.addresses)) {
      const shared = sharedAddresses(entrants);
      fill(this.addresses, shared, () => shared.map((each) => addressRow(this.#path, each)));
    }
  }

  #boxes() {
    return [...this.node.querySelectorAll("input")];
  }
}

/**
 * Rows must not move under the pointer.
 * @param {HTMLElement} list
 */
function mayChange(list) {
  const isPointedAt = list.matches(":hover") && matchMedia("(hover)").matches;
  return !isPointedAt || !list.hasChildNodes();
}

/**
 * @param {string} path
 * @param {string} name
 */
function entrantRow(path, name) {
  const box = element("input", { type: "checkbox", value: name });
  const label = element("label", {}, box, nameTag(name));
  const facts = element("span", { className: "count" });
  const forget = confirmingButton(
    "Forget entrant…",
    `Forget the entrant “${name}”? ${WHAT_FORGETTING_DOES} To hide a rude name, remove it instead.`,
    () => forgetEntrants(path, { name }, node),
  );
  const words = element("pre", { className: "wrap" });
  const report = element("details", {}, element("summary", {}, "Errors and output"), words);
  const node = element("div", {}, label, facts, forget, report);

  /** @param {HostsRow} entrant */
  function update(entrant) {
    const { rank, games } = entrant;
    const progress =
      games < GAMES_TO_BE_RANKED ? `${games}/${GAMES_TO_BE_RANKED} games` : "no rank";
    const remarks = [rank ? `#${rank}` : progress, ...remarksOn(entrant)];
    if (entrant.extension) remarks.push(`has until ${inOwnTime(entrant.extension)}`);
    facts.textContent = remarks.join(", ");
    words.textContent = `${entrant.error}\n${entrant.output}`.trim();
    report.hidden = !words.textContent;
    facts.classList.toggle("problem", entrant.sitting_out);
  }
  return { node, update };
}

/**
 * Return each address that has several names, with those names. The one with the most is first.
 * @param {HostsRow[]} entrants
 */
function sharedAddresses(entrants) {
  /** @type {Map<string, string[]>} */
  const byAddress = new Map();
  for (const { address, name } of entrants) {
    if (address) byAddress.set(address, [...(byAddress.get(address) ?? []), name]);
  }
  return [...byAddress]
    .map(([address, names]) => ({ address, names: names.sort() }))
    .filter(({ names }) => names.length > 1)
    .sort((one, other) => other.names.length - one.names.length);
}

/**
 * @param {string} path
 * @param {{address: string, names: string[]}} shared
 */
function addressRow(path, { address, names }) {
  const more = names.length > MOST_LISTED ? `, and ${names.length - MOST_LISTED} more` : "";
  const listed = names.slice(0, MOST_LISTED).join(", ") + more;
  const question = `Forget all these entrants? ${listed}. ${WHAT_FORGETTING_DOES} No code is deleted.`;
  const forget = confirmingButton(`Forget all ${names.length}…`, question, () =>
    forgetEntrants(path, { address }, node),
  );
  const node = element(
    "div",
    {},
    element("span", {}, `${address} has ${names.length} names`),
    forget,
  );
  return node;
}

/**
 * @param {string} path
 * @param {{name: string} | {address: string}} whom
 * @param {HTMLElement} row It is under the pointer, so no refresh would take it away.
 */
async function forgetEntrants(path, whom, row) {
  if (await send("POST", `${path}/entrants/remove`, whom)) row.remove();
}
