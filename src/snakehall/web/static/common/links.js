// The link that moves a person to another device. Her name and secret are in its fragment, which
// browsers send to no server.
/** @import {Member} from "./members.js" */

/** @param {Member} member */
export function fragmentFor({ name, secret }) {
  return new URLSearchParams({ name, secret }).toString();
}

/**
 * Return the member whom this page's address carries, if any, and wipe her from the address bar.
 * @returns {Member | null}
 */
export function takeLinkedMember() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const name = fields.get("name");
  const secret = fields.get("secret");
  history.replaceState(null, "", location.pathname);
  return name && secret ? { name, secret } : null;
}
