// The server's addresses, and asking it for JSON.
/** @import {Room} from "./types.js" */

/** The last part of the page's address: a room's name, or a replay's id. */
export const SUBJECT = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);

/** A proxy may serve the hall under a path of its own. @param {string} path */
export function address(path) {
  return new URL(`../..${path}`, import.meta.url).href;
}

/** @param {string} path */
export async function fetchJson(path) {
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/** @returns {Promise<Room[]>} */
export function fetchRooms() {
  return fetchJson("/api/rooms");
}

/** @param {string} name @param {(room: Room) => void} show */
export function describeRoom(name, show) {
  fetchRooms().then(
    (rooms) => rooms.filter((room) => room.name === name).forEach(show),
    console.warn,
  );
}
