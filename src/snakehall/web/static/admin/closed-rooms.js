// The contests that have been closed. Each can be reopened, collected from, or deleted.
import { byId, element, fill, row } from "../common/dom.js";
import { button, confirmingButton, save, send } from "./api.js";

/** @param {string[]} names */
export function showClosedRooms(names) {
  byId("closed").hidden = names.length === 0;
  fill(byId("closed-rooms"), names, () => names.map(closedRoom));
}

/** @param {string} name */
function closedRoom(name) {
  const path = `/rooms/${name}`;
  const question =
    `Delete ${name} for good? Its ladder, its names and all the code that was saved in it will ` +
    "be gone, and nothing can bring them back. The results of its finals stay, and so does " +
    "whatever its people have in other rooms. Collect the code first if you want to keep it.";
  return row(
    element("b", {}, name),
    button("Reopen", () => send("POST", `${path}/reopen`)),
    button("Collect code", () => save(`${path}/brains.zip`, `${name}.zip`)),
    confirmingButton("Delete…", question, () => send("POST", `${path}/delete`)),
  );
}
