// The secrets that pages of earlier releases made, one for each seat. Each stays in the browser
// until its seat has been claimed by a member.
import { local } from "./storage.js";

const SEAT_KEY = /^snakehall\.(?:spare-)?secret\.([^.]+)\.(.+)$/s;
// The first release kept one secret for every seat. It stays, since others may need it.
const SHARED_SECRET_KEY = "snakehall.secret";

/** @typedef {{key: string, room: string, secret: string}} OldSeat */

/**
 * Return the seats that were kept for a name, with those of one room first.
 * @param {string} name
 * @param {string} firstRoom
 * @returns {OldSeat[]}
 */
export function oldSeatsOf(name, firstRoom) {
  const seats = [];
  for (const key of local.keys()) {
    const [, room, seatName] = SEAT_KEY.exec(key) ?? [];
    // If a rename got no answer, the seat may have the new name, with its secret under the old.
    const names = [seatName, local.getItem(`snakehall.renaming.${room}.${seatName}`)];
    if (room && names.some((each) => each?.normalize() === name.normalize())) {
      seats.push({ key, room, secret: local.getItem(key) ?? "" });
    }
  }
  return seats.sort(
    (one, other) => Number(other.room === firstRoom) - Number(one.room === firstRoom),
  );
}

/** @param {OldSeat[]} seats */
export function forgetOldSeats(seats) {
  for (const { key } of seats) local.removeItem(key);
}

export function firstReleasesSecret() {
  return local.getItem(SHARED_SECRET_KEY);
}
