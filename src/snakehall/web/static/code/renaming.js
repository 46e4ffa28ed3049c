// Correcting a pupil's name. Only a connection that has joined can do that.
/** @import {Message} from "../common/protocol.js" */
/** @import {Pupil} from "./brains-api.js" */
/** @import {LiveBrain} from "./live.js" */
import { sleep } from "../common/dom.js";
import { inPlayersWords } from "../common/refusals.js";
import { hasOpened, openCode } from "./brains-api.js";
import { startWorker } from "./python.js";

const PATIENCE_MS = 5000;
const NO_ANSWER = "The server is not answering. Try again in a moment.";

/**
 * Rename a pupil. Return her new name as the server spells it, or why she has none.
 * @param {Pupil} pupil
 * @param {string} name
 * @param {LiveBrain | null} live Her brain, if it is playing in her room.
 * @returns {Promise<{name: string} | {problem: string}>}
 */
export async function rename(pupil, name, live) {
  const problem = await (live ? inTime(live.rename(name)) : joinAndRename(pupil, name));
  if (!problem) return { name };

  // An answer may have been lost, now or at an earlier try.
  const underOldName = await openCode(pupil);
  if (underOldName.status !== 404) return { problem };
  const underNewName = await openCode({ ...pupil, name });
  return hasOpened(underNewName) ? { name: underNewName.name } : { problem };
}

/**
 * Join for just long enough to rename. Return why that was refused, or "" if it was not.
 * @param {Pupil} pupil
 * @param {string} username
 */
async function joinAndRename({ room, name, secret }, username) {
  const link = startWorker("link-worker.js");
  const requests = [
    { type: "join", username: name, secret, keep: true },
    { type: "rename", username },
  ];
  /** @type {Promise<string>} */
  const answer = new Promise((settle) => {
    link.onmessage = ({ data }) => {
      /** @type {Message | undefined} */
      const message = data.message;
      if (data.ended) settle(`${data.ended}.`);
      // Joining again after a drop could take the old name anew.
      if (data.trouble) settle(NO_ANSWER);
      if (message?.type === "error") settle(inPlayersWords(message));
      if (message?.type !== "hello" && message?.type !== "joined") return;
      if (requests.length === 0) {
        settle("");
      } else {
        link.postMessage(requests.shift());
      }
    };
  });
  link.postMessage(room);
  const problem = await inTime(answer);
  link.terminate();
  return problem;
}

/** @param {Promise<string>} answer */
function inTime(answer) {
  return Promise.race([answer, sleep(PATIENCE_MS).then(() => NO_ANSWER)]);
}
