// The admin page's form for a new room.
import { byId, onSubmit } from "../common/dom.js";
import { send } from "./api.js";

const RULE_KEYS = ["board_width", "board_height", "edges", "max_players", "food_count"];

const form = /** @type {HTMLFormElement} */ (byId("create"));

export function setUpNewRoomForm() {
  form.rules.onchange = showPreset;
  onSubmit("create", createRoom);
  showPreset();
}

/** Show the fields that the chosen rules have, and only those. */
function showPreset() {
  const rules = JSON.parse(form.rules.selectedOptions[0].dataset.rules);
  for (const key of RULE_KEYS) {
    const applies = key in rules;
    form[key].disabled = !applies;
    form[key].parentElement.hidden = !applies;
    form[key].value = rules[key] ?? "";
  }
}

function createRoom() {
  /** @type {Record<string, unknown>} */
  const table = {};
  for (const [key, value] of new FormData(form)) {
    if (value === "") continue;
    table[key] = form[key].type === "number" ? Number(value) : value;
  }
  if (form.contest.checked) table.contest = true;
  send("POST", "/rooms", table);
}
