// The secrets of this browser's seats. Each seat has its own, so a link to one opens no other.

/** @param {string} room @param {string} name */
const keyOf = (room, name) => `snakehall.secret.${room}.${name.normalize()}`;

/** @param {string} room @param {string} name */
export function secretOf(room, name) {
  const secret =
    localStorage.getItem(keyOf(room, name)) ??
    localStorage.getItem("snakehall.secret") ?? // the first release had one for every seat
    crypto.getRandomValues(new Uint32Array(4)).join("-");
  keepSecret(room, name, secret);
  return secret;
}

/** @param {string} room @param {string} name @param {string} secret */
export function keepSecret(room, name, secret) {
  localStorage.setItem(keyOf(room, name), secret);
}

/** The part of a link that carries a seat. Browsers send it to no server. @param {string} room @param {string} name */
export function seatFragment(room, name) {
  return new URLSearchParams({ name, secret: secretOf(room, name) }).toString();
}

/** The seat in this page's address, if any, which is then wiped from it. */
export function takeLinkedSeat() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [name, secret] = [link.get("name"), link.get("secret")];
  history.replaceState(null, "", location.pathname);
  return name && secret ? { name, secret } : null;
}
