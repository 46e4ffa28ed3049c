// A refused join, for someone who is not writing a client.
/** @import {Refusal} from "./protocol.js" */
import { JOIN_REFUSALS } from "./protocol.js";

/** @param {Refusal} refusal */
export function refusesJoin(refusal) {
  return JOIN_REFUSALS.includes(refusal.code);
}

/**
 * Say why a join was refused, without the protocol's terms.
 * @param {Refusal} refusal
 */
export function inPlayersWords({ code, hint, reason }) {
  if (code === "wrong_secret") {
    return "That name is being kept for someone else. Pick another.";
  }
  return reason || hint;
}
