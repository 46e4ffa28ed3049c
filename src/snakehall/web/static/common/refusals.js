// A refused join, for someone who is not writing a client.
/** @import {Refusal} from "./protocol.js" */

/** @param {Refusal} refusal */
export function inPlayersWords({ code, hint, reason }) {
  return code === "wrong_secret"
    ? "That name is being kept for someone else. Pick another."
    : reason || hint;
}
