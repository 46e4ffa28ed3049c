// Giving the host's orders, and showing how they went.
import { byId, element, say } from "../common/dom.js";
import { address } from "../common/server.js";

const TOKEN = "snakehall.admin";
const WRONG_TOKEN =
  "That is not this server's token. Run snakehall admin where the server runs, and open its link.";

/** It tells the page to look again after each order. */
export const orders = { done: async () => {} };

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

/** @param {string} method @param {string} path @param {object} [body] */
export async function call(method, path, body) {
  const token = sessionStorage.getItem(TOKEN) ?? "";
  const bytes = String.fromCharCode(...new TextEncoder().encode(token));
  const response = await fetch(address(`/api${path}`), {
    method,
    headers: { Authorization: `Bearer ${bytes}` },
    body: JSON.stringify(body),
  });
  const refused = response.status === 401;
  [byId("controls").hidden, byId("login").hidden] = [refused, !refused];
  say("wrong-token", refused && token ? WRONG_TOKEN : "");
  return response;
}

/** Returns the response if it worked. @param {string} method @param {string} path @param {object} [body] */
export async function send(method, path, body) {
  try {
    const response = await call(method, path, body);
    say("refused", response.ok || response.status === 401 ? "" : (await response.json()).error);
    await orders.done();
    return response.ok ? response : null;
  } catch {
    say("refused", "The server did not answer, so that may not have been done.");
    return null;
  }
}

/** @param {string} path @param {string} download the file's name */
export async function save(path, download) {
  const blob = await (await send("GET", path))?.blob();
  if (blob) element("a", { href: URL.createObjectURL(blob), download }).click();
}

/** The second click of a double click does nothing. @param {string} label @param {() => unknown} act */
export function button(label, act) {
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 || act();
  return element("button", { className: "button small", type: "button", onclick }, label);
}

/** @param {string} name */
export function removeName(name) {
  const warning = `Remove “${name}” from every room, screen and replay? You can undo it.`;
  return confirm(warning) && send("POST", "/names/remove", { name });
}
