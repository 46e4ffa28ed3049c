// Who is about to play by hand: from a name that was typed, a link, or what this tab was doing.
/** @import {Member, Profile} from "./members.js" */
import { fetchSecret, mayPass, memberIn, readings, signIn } from "./members.js";
import {
  findByTyped,
  findRegular,
  findUnlessPrivate,
  forgetRegular,
  isSameMember,
  keepRegular,
  opensCode,
  regulars,
} from "./regulars.js";
import { remember, signedIn } from "./signed-in.js";

const HAS_CODE = {
  member: null,
  problem: "That name has saved code, so this browser does not keep its secret.",
  needsSecret: true,
};

/**
 * Whom to join as, or else why nobody can be. `isNew` says that her secret has just been made, and
 * `needsSecret` that typing one would help.
 * @typedef {{member: Member, isNew?: boolean} | {member: null, problem: string, needsSecret: boolean}} Identity
 */

/**
 * Work out who has typed a name. If the server knows nobody of this browser's by it, she is new.
 * @param {string} name
 * @param {string} room
 * @returns {Promise<Identity>}
 */
export async function identifyByName(name, room) {
  const pupil = signedIn();
  const isPupils = pupil?.name.normalize() === name.normalize();
  const { member, profile } = await findRegular(name, room);
  // She may have played here under this name before she signed in, as another member.
  if (isPupils && !(member && profile.rooms.includes(room))) return { member: pupil };
  if (member) return { member };
  if (profile.status === 200) return HAS_CODE;
  if (mayPass(profile)) return troubled(profile);

  // The server forgets someone who has won nothing, and her other devices still have her secret.
  const forgotten = regulars().find((each) => each.name === name);
  if (forgotten) return { member: { name, secret: forgotten.secret } };
  const fresh = await fetchSecret();
  if (fresh.status !== 200) return troubled(fresh);
  const newcomer = { name, secret: fresh.secret };
  keepRegular(newcomer);
  return { member: newcomer, isNew: true };
}

/**
 * Work out who has given a name and a secret. If they find nobody, a join will say why.
 * @param {string} name
 * @param {string} secret
 * @returns {Promise<Identity>}
 */
export async function identifyBySecret(name, secret) {
  const { member, profile } = await findByTyped(name, secret);
  if (member) {
    welcome(member, profile);
    return { member };
  }
  return mayPass(profile) ? troubled(profile) : { member: { name, secret: readings(secret)[0] } };
}

/**
 * Work out whether this tab may still be the member with this id. She may have saved code since.
 * @param {string} id
 * @returns {Promise<Identity>}
 */
export async function identifyAgain(id) {
  const known = knownAs(id);
  if (!known) return { member: null, problem: "", needsSecret: false };
  if (id === signedIn()?.id) return { member: known };
  const { member, profile } = await findUnlessPrivate(known, "");
  return member || profile.status !== 200 ? { member: member ?? known } : HAS_CODE;
}

/**
 * Return the member with this id, if this browser has her secret.
 * @param {string} id
 */
export function knownAs(id) {
  return [signedIn(), ...regulars()].find((each) => each?.id === id) ?? null;
}

/**
 * Learn what the server says of a member who has just joined, and keep her up to date.
 * @param {Member} member
 * @returns {Promise<Member>}
 */
export async function catchUpWith(member) {
  const profile = await signIn(member);
  if (profile.status !== 200) return member;
  const present = { ...member, ...memberIn(profile, member.secret) };
  const pupil = signedIn();
  forgetRegular(member);
  if (pupil && isSameMember(pupil, member)) {
    remember({ ...pupil, ...present });
  } else if (!opensCode(profile)) {
    keepRegular(present);
  }
  return present;
}

/**
 * Remember someone who has shown her secret herself.
 * @param {Member} member
 * @param {Profile} profile
 */
function welcome(member, profile) {
  const pupil = signedIn();
  if (!opensCode(profile)) {
    keepRegular(member);
  } else if (pupil?.id === member.id) {
    remember({ room: "", ...pupil, ...member });
  } else {
    forgetRegular(member);
    remember({ ...member, room: profile.rooms_with_code[0] }, false);
  }
}

/**
 * @param {Profile} profile
 * @returns {Identity}
 */
function troubled({ error }) {
  return { member: null, problem: error, needsSecret: false };
}
