// Giving the host's orders, and showing how they went.
import { byId, element, say } from "../common/dom.js";
import { download } from "../common/downloads.js";
import { address } from "../common/server.js";
import { session } from "../common/storage.js";

const TOKEN_KEY = "snakehall.admin";
const UNAUTHORIZED = 401;
const WRONG_TOKEN =
  "That is not this server's token. Run snakehall admin where the server runs, and open its link.";

const AS_LOCALHOST =
  "On the server's own computer, nothing is held back if you open it as localhost.";

let refreshPage = async () => {};

/**
 * Have `refresh` called after each order, so that the page shows its effect at once.
 * @param {() => Promise<void>} refresh
 */
export function afterEachOrder(refresh) {
  refreshPage = refresh;
}

/** @param {string} token */
export function useToken(token) {
  session.setItem(TOKEN_KEY, token);
}

/**
 * Call the API with the host's token. If the token is refused, show the login form.
 * @param {string} method
 * @param {string} path A path under /api.
 * @param {object} [body]
 */
export async function call(method, path, body) {
  const token = session.getItem(TOKEN_KEY) ?? "";
  // A header takes one character for each byte, and a token may have any letters.
  const tokenBytes = String.fromCharCode(...new TextEncoder().encode(token));
  const response = await fetch(address(`/api${path}`), {
    method,
    headers: { Authorization: `Bearer ${tokenBytes}` },
    body: JSON.stringify(body),
  });
  const lockedOut = response.status === UNAUTHORIZED;
  byId("controls").hidden = lockedOut;
  byId("login").hidden = !lockedOut;
  say("wrong-token", lockedOut && token ? WRONG_TOKEN : "");
  return response;
}

/**
 * Give an order, and return its response. If it is refused, say why and return null.
 * @param {string} method
 * @param {string} path A path under /api.
 * @param {object} [body]
 */
export async function send(method, path, body) {
  try {
    const response = await call(method, path, body);
    say("refused", await refusalIn(response));
    await refreshPage();
    return response.ok ? response : null;
  } catch {
    say("refused", "The server did not answer, so that may not have been done.");
    return null;
  }
}

/**
 * Return why an order was refused, or "". A wrong token is the login form's to explain.
 * @param {Response} response
 * @returns {Promise<string>}
 */
async function refusalIn(response) {
  if (response.ok || response.status === UNAUTHORIZED) return "";
  const { error } = await response.json();
  return error;
}

/**
 * Download what the API has at a path.
 * @param {string} path
 * @param {string} fileName
 */
export async function save(path, fileName) {
  const response = await send("GET", path);
  if (response) download(await response.blob(), fileName, AS_LOCALHOST);
}

/**
 * Make a button that ignores the second click of a double click.
 * @param {string} label
 * @param {() => unknown} act
 */
export function button(label, act) {
  const made = element("button", { className: "button small", type: "button" }, label);
  made.onclick = (event) => {
    const isRepeat = event.detail > 1;
    if (!isRepeat) act();
  };
  return made;
}

/**
 * Make a button that acts only if the host says yes to a question.
 * @param {string} label
 * @param {string} question
 * @param {() => unknown} act
 */
export function confirmingButton(label, question, act) {
  return button(label, () => {
    if (confirm(question)) act();
  });
}

/**
 * Remove a name from every screen, if the host confirms it. Return whether that was done.
 * @param {string} name
 */
export async function removeName(name) {
  const question =
    `Remove the name “${name}” everywhere? It is hidden on every screen and in every replay, and ` +
    "nobody can join with it. No rating or result is deleted, and Restore undoes this.";
  if (!confirm(question)) return false;
  const response = await send("POST", "/names/remove", { name });
  return response !== null;
}
