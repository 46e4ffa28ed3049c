/** @import {Death} from "../common/protocol.js" */
import { CAUSE_WORDS } from "../common/protocol.js";

/** What follows a name, or "You". @param {Death["cause"]} cause @param {"your" | "their" | "its"} whose */
export function deathWords(cause, whose) {
  return (CAUSE_WORDS[cause] ?? "died").replace("{their}", whose);
}
