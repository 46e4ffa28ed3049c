// The people whom this browser knows without being told a secret.
//
// It keeps one identity for each, whatever rooms she plays in. Anyone at the computer can use those,
// so a secret is kept here only while it opens no code. One that does belongs to signed-in.js.
/** @import {Member, Profile} from "./members.js" */
import { mayPass, memberIn, readings, signIn } from "./members.js";
import { firstReleasesSecret, forgetOldSeats, oldSeatsOf } from "./old-seats.js";
import { local } from "./storage.js";

const PREFIX = "snakehall.member.";
const LAST_NAME_KEY = "snakehall.name";

/**
 * Who someone turns out to be. With no `member`, the `profile` says what stood in the way.
 * @typedef {{member: Member | null, profile: Profile}} Finding
 */

/** Return the name that was last played under in this browser, or "" if there is none. */
export function lastName() {
  return local.getItem(LAST_NAME_KEY) ?? "";
}

/** @param {string} name */
export function keepLastName(name) {
  local.setItem(LAST_NAME_KEY, name);
}

/** @returns {(Member & {key: string})[]} */
export function regulars() {
  return local
    .keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ ...JSON.parse(local.getItem(key) ?? "{}"), key }));
}

/** @param {Member} member */
export function keepRegular({ id, name, secret, ticket, oldRoom }) {
  const member = { id, name, secret, ticket, oldRoom };
  forgetRegular(member);
  const key = PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-");
  local.setItem(key, JSON.stringify(member));
}

/** @param {Member} member */
export function forgetRegular(member) {
  for (const each of regulars()) {
    if (isSameMember(each, member)) local.removeItem(each.key);
  }
}

/**
 * @param {Member} one
 * @param {Member} other
 */
export function isSameMember(one, other) {
  if (one.id && one.id === other.id) return true;
  return one.secret === other.secret && one.name === other.name;
}

/** @param {Profile} profile */
export function opensCode({ rooms_with_code }) {
  return rooms_with_code.length > 0;
}

/**
 * Find the member whose name and secret have been typed.
 * @param {string} name
 * @param {string} typed
 * @returns {Promise<Finding>}
 */
export async function findByTyped(name, typed) {
  const [likeliest, asTyped] = readings(typed);
  const finding = await find({ name, secret: likeliest }, "");
  return asTyped && finding.profile.status === 403 ? find({ name, secret: asTyped }, "") : finding;
}

/**
 * Find the member whom this browser knows under a name. If it knows several, prefer one of `room`.
 *
 * If her secret has come to open code, the browser forgets it, and the finding has only her profile.
 * @param {string} name
 * @param {string} room
 * @returns {Promise<Finding>}
 */
export async function findRegular(name, room) {
  /** @type {Member[]} */
  const candidates = regularsCalled(name);
  const shared = firstReleasesSecret();
  if (shared) candidates.push({ name, secret: shared });

  const findings = [];
  for (const candidate of candidates) findings.push(await findUnlessPrivate(candidate, room));
  const isInRoom = (/** @type {Finding} */ each) =>
    each.member && each.profile.rooms.includes(room);
  // With no secret, this finds her by an old seat, or says whether anybody has the name.
  if (!findings.some(isInRoom)) {
    const anybody = await findUnlessPrivate({ name, secret: "" }, room);
    if (anybody.profile.status === 403) findings.push(...(await findRenamed(name, room)));
    findings.push(anybody);
  }
  return (
    findings.find(isInRoom) ??
    findings.find(({ profile }) => mayPass(profile)) ??
    findings.find(({ member }) => member) ??
    findings.find(({ profile }) => profile.status === 200) ??
    findings[findings.length - 1]
  );
}

/** @param {string} name */
function regularsCalled(name) {
  return regulars().filter((each) => each.name.normalize() === name.normalize());
}

/**
 * Find those whom this browser knows under another name, and who have taken this one elsewhere.
 * @param {string} name
 * @param {string} room
 */
async function findRenamed(name, room) {
  const findings = [];
  for (const each of regulars()) {
    if (each.id && each.name !== name) findings.push(await findUnlessPrivate(each, room));
  }
  return findings.filter(({ profile }) => profile.name?.normalize() === name.normalize());
}

/**
 * Find a member and keep her up to date, or forget her if her secret has come to open code.
 * @param {Member} candidate
 * @param {string} room
 * @returns {Promise<Finding>}
 */
export async function findUnlessPrivate(candidate, room) {
  const { member, profile } = await find(candidate, room);
  if (member) forgetRegular(candidate);
  if (!member || opensCode(profile)) return { member: null, profile };
  keepRegular(member);
  return { member, profile };
}

/**
 * Sign in, and show the old seats of that name, so that they become hers.
 * @param {Member} candidate
 * @param {string} room
 * @returns {Promise<Finding>}
 */
async function find(candidate, room) {
  const seats = oldSeatsOf(candidate.name, room);
  // She may have played in an old seat before she showed the secret of her code.
  for (const { key, oldRoom, secret } of regularsCalled(candidate.name)) {
    if (oldRoom) seats.push({ key, room: oldRoom, secret });
  }
  const profile = await signIn(
    candidate,
    seats.map((seat) => [seat.room, seat.secret]),
  );
  if (profile.status !== 200) return { member: null, profile };
  const claimed = seats.filter((seat) => profile.rooms.includes(seat.room));
  forgetOldSeats(claimed);
  const secret = candidate.secret || profile.secret;
  const oldRoom = claimed.find((seat) => seat.secret === secret)?.room;
  return { member: { ...memberIn(profile, secret), oldRoom }, profile };
}
