// Telling how a snake died, in the server's own words.
/** @import {Death} from "../common/protocol.js" */
import { CAUSE_WORDS } from "../common/protocol.js";

/**
 * Return the words that follow a name or "You", such as "bit your own tail".
 * @param {Death["cause"]} cause
 * @param {"your" | "their" | "its"} whose
 */
export function deathWords(cause, whose) {
  const words = CAUSE_WORDS[cause] ?? "died";
  return words.replace("{their}", whose);
}
