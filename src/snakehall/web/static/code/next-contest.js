// A pupil whose deadline has passed may be in a newer contest, where her work now belongs.
/** @import {Pupil} from "../common/signed-in.js" */
import { byId, say } from "../common/dom.js";
import { signIn } from "../common/members.js";
import { fetchRooms } from "../common/server.js";

/** The pupil and the room that were last asked about. */
let asked = "";

/**
 * Offer her another contest of hers that is still open, if there is one.
 * @param {Pupil | null} pupil Someone whose deadline has passed, or null to offer nothing.
 */
export async function offerNextContest(pupil) {
  const question = pupil ? `${pupil.room} ${pupil.secret}` : "";
  if (question === asked) return;
  asked = question;
  byId("next-contest").hidden = true;
  if (!pupil) return;
  const [profile, rooms] = await Promise.all([signIn(pupil), fetchRooms().catch(() => [])]);
  const stillOpen = rooms.filter(({ kind, name, status }) => {
    const isHers = kind === "contest" && profile.status === 200 && profile.rooms.includes(name);
    const deadline = /** @type {{deadline?: string | null} | null} */ (status)?.deadline;
    return isHers && name !== pupil.room && !(deadline && Date.parse(deadline) < Date.now());
  });
  const next = stillOpen.pop();
  if (!next || asked !== question) return;
  say("next-contest-link", `Go to ${next.name}`);
  byId("next-contest-link").setAttribute("href", `?${new URLSearchParams({ room: next.name })}`);
  byId("next-contest").hidden = false;
}
