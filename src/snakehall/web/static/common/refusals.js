// A refused join, for someone who is not writing a client.
/** @import {Refusal} from "./protocol.js" */
import { JOIN_REFUSALS } from "./protocol.js";

/** @param {Refusal} refusal */
export function refusesJoin(refusal) {
  return JOIN_REFUSALS.includes(refusal.code);
}

/**
 * Tell whether a join was refused because the name has an owner, whose secret did not come.
 * @param {Refusal} refusal
 */
export function lacksSecret({ code }) {
  return code === "wrong_secret" || code === "name_taken";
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
