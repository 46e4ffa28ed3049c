// The server's addresses, and asking it for JSON.
/** @import {Room} from "./types.js" */

/** The last part of the page's address: a room's name, or a replay's id. */
export const SUBJECT = location.pathname.slice(location.pathname.lastIndexOf("/") + 1);

/**
 * Return the full URL of a path on this server. A proxy may serve the hall under a path of its own,
 * so the URL is worked out from this file's, which is in /static/VERSION/common/.
 * @param {string} path
 */
export function address(path) {
  return new URL(`../../..${path}`, import.meta.url).href;
}

/**
 * Return the full URL of one of the pages' own files, in the same version as this one.
 * @param {string} path Such as "code/link-worker.js".
 */
export function ownFile(path) {
  return new URL(`../${path}`, import.meta.url).href;
}

/**
 * Return the JSON at a path, or throw if the server answers with an error.
 * @param {string} path
 */
export async function fetchJson(path) {
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response.json();
}

/** @returns {Promise<Room[]>} */
export function fetchRooms() {
  return fetchJson("/api/rooms");
}

/**
 * Fetch one room's description and pass it to `show`, unless it cannot be had.
 * @param {string} name
 * @param {(room: Room) => void} show
 */
export async function describeRoom(name, show) {
  const rooms = await fetchRooms().catch(console.warn);
  const room = rooms?.find((each) => each.name === name);
  if (room) show(room);
}
