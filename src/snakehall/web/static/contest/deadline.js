// The host's controls of a contest's deadline, and of each pupil's extension.
/** @import {ContestStatus} from "./api.js" */
import { button, send } from "../admin/api.js";
import { element, row } from "../common/dom.js";
import { deadlineText } from "./api.js";

/** @param {string} path The room's path under /api. */
export function deadlineControls(path) {
  const state = element("p", { role: "status" });
  const time = element("input", { type: "datetime-local", ariaLabel: "Deadline", required: true });
  const pupil = element("input", { placeholder: "A pupil's name", ariaLabel: "Extension for" });
  pupil.required = true;

  /**
   * The time was typed in the host's own zone, and is sent with that zone's offset on that day.
   * @param {string} name
   */
  async function set(name) {
    if (!time.reportValidity()) return;
    const at = new Date(time.value);
    if (at.getTime() < Date.now() && !confirm("That time has passed already. Set it anyway?"))
      return;
    await send("POST", `${path}/deadline`, { at: at.toISOString(), name });
  }

  const setForAll = button("Set deadline", () => set(""));
  const lift = button("No deadline", () => send("POST", `${path}/deadline`, { at: null }));
  const extend = button("Extend to that time", () => pupil.reportValidity() && set(pupil.value));
  const endExtension = button(
    "End extension",
    () =>
      pupil.reportValidity() && send("POST", `${path}/deadline`, { at: null, name: pupil.value }),
  );
  const extensions = row(pupil, extend, endExtension);

  /** @param {ContestStatus} status */
  function update(status) {
    state.textContent = deadlineText(status) || "There is no deadline.";
    lift.hidden = !status.deadline;
    extensions.hidden = !status.deadline;
  }
  return { rows: [state, row(time, setForAll, lift), extensions], update };
}
