// The admin page's form for a new room. What it shows is what the room gets.
//
// Each kind that has a flag has a tick box. The ticked boxes decide which presets are offered, as
// they do on the server, and the chosen preset fills in the fields.
/** @import {Kind} from "./kinds.js" */
import { byId, element, onSubmit } from "../common/dom.js";
import { send } from "./api.js";

const RULE_KEYS = ["board_width", "board_height", "edges", "max_players", "food_count"];

const form = /** @type {HTMLFormElement} */ (byId("create"));
/** @type {HTMLSelectElement} */
const presetMenu = form.rules;
/**
 * The rules of each preset that is on offer, by its name.
 * @type {Map<string, Record<string, unknown>>}
 */
const offered = new Map();
/**
 * The keys whose fields the host has changed since choosing a preset.
 * @type {Set<string>}
 */
const edited = new Set();

/** @param {Kind[]} kinds */
export function setUpNewRoomForm(kinds) {
  for (const kind of kinds.filter(({ flag }) => flag)) {
    const box = element("input", { type: "checkbox", name: kind.flag });
    box.onchange = () => offerPresets(kinds);
    const label = kind.script?.flagLabel ?? kind.flag;
    byId("create-room").before(element("label", {}, `${label} `, box));
  }
  for (const key of RULE_KEYS) {
    form[key].oninput = () => edited.add(key);
  }
  presetMenu.onchange = () => {
    edited.clear();
    fillInFields();
  };
  onSubmit("create", () => send("POST", "/rooms", readTable()));
  offerPresets(kinds);
}

/**
 * Offer the presets of the kinds that are ticked, or else of those that need no flag. The chosen
 * preset stays, if they have one of its name.
 * @param {Kind[]} kinds
 */
function offerPresets(kinds) {
  const ticked = kinds.filter(({ flag }) => flag && form[flag].checked);
  const chosenKinds = ticked.length > 0 ? ticked : kinds.filter(({ flag }) => !flag);
  offered.clear();
  for (const { name, rules } of chosenKinds.flatMap((kind) => kind.presets)) {
    offered.set(name, rules);
  }

  const chosenPreset = presetMenu.value;
  presetMenu.replaceChildren(...[...offered.keys()].map((name) => new Option(name)));
  if (offered.has(chosenPreset)) presetMenu.value = chosenPreset;
  fillInFields();
}

/** Show only the fields that the preset has, with its values where the host has typed none. */
function fillInFields() {
  const rules = offered.get(presetMenu.value) ?? {};
  for (const key of RULE_KEYS) {
    const field = form[key];
    const applies = key in rules;
    field.disabled = !applies;
    field.parentElement.hidden = !applies;
    if (!edited.has(key)) field.value = rules[key] ?? "";
  }
}

/** Return the form as the API takes it. An empty field is left to the preset. */
function readTable() {
  /** @type {Record<string, unknown>} */
  const table = {};
  for (const [key, value] of new FormData(form)) {
    if (value === "") continue;
    table[key] = form[key].type === "number" ? Number(value) : value;
  }
  // A box that is not ticked is sent too, or a room that is named after a flag would get that kind.
  for (const box of form.querySelectorAll("input")) {
    if (box.type === "checkbox") table[box.name] = box.checked;
  }
  return table;
}
