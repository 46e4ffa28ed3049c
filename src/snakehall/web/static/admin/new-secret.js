// Giving a new secret to someone who has lost theirs.
import { element, fill, nameTag } from "../common/dom.js";
import { send } from "./api.js";

/** @param {string} room */
export function newSecretForm(room) {
  const listId = `names-in-${room}`;
  const names = element("datalist", { id: listId });
  const input = element("input", {
    required: true,
    placeholder: "Name",
    ariaLabel: "Whose secret",
  });
  input.setAttribute("list", listId);
  const submit = element("button", { className: "button small" }, "New secret");
  const answer = element("p", { className: "wrap", role: "status", hidden: true });
  const form = element("form", { className: "row" }, input, names, submit);
  /** @type {string[]} */
  let away = [];
  /** Whose secret is on show. */
  let owner = "";

  form.onsubmit = async (event) => {
    event.preventDefault();
    const name = input.value.trim();
    if (
      !confirm(
        `Give “${name}” a new secret? The old one stops working, in every room. Nothing else is lost.`,
      )
    ) {
      return;
    }
    const response = await send("POST", `/rooms/${room}/secret`, { name });
    answer.hidden = !response;
    if (!response) return;
    const { secret } = await response.json();
    owner = away.find((each) => each.normalize() === name.normalize()) ?? "";
    answer.replaceChildren("Tell ", nameTag(name), " the secret ", element("code", {}, secret));
  };

  /** @param {string[]} heldOrKept */
  function suggest(heldOrKept) {
    away = heldOrKept;
    // She has come back with it, or her name has been freed.
    if (owner && !away.includes(owner)) answer.replaceChildren();
    fill(names, away, () => away.map((name) => new Option(name)));
  }
  return { rows: [form, answer], suggest };
}
