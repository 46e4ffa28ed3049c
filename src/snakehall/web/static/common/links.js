// The link that moves a person to another device.
//
// Its fragment, which browsers send to no server, has her `name` and her `secret` for the room that
// it opens. Her secret for each other room follows, as `s.ROOM`. A QR code is harder to scan the
// more it holds, so a secret that a browser made is packed into half the space, as `p.ROOM`.
/** @import {Claim} from "./secrets.js" */
import { ownSecret, receiveSecret, secretOf } from "./secrets.js";

const PLAIN = "s.";
const PACKED = "p.";
const NUMBER_BYTES = 4;
const NUMBERS_IN_A_SECRET = 4;
// With its address, a fragment this long makes a code of about 70 by 70 squares.
const LONGEST_SCANNABLE = 400;

/**
 * Return the fragment of a person's link, and the part of it that fits in a QR code.
 * @param {string} name
 * @param {string} room The room that the link opens.
 * @param {string[]} rooms All the server's rooms.
 */
export function personFragments(name, room, rooms) {
  const fields = new URLSearchParams({ name, secret: secretOf(room, name) });
  let scannable = fields.toString();
  for (const other of rooms) {
    const secret = other === room ? null : ownSecret(other, name);
    if (secret === null) continue;
    const packed = pack(secret);
    if (unpack(packed) === secret) {
      fields.set(PACKED + other, packed);
    } else {
      fields.set(PLAIN + other, secret);
    }
    if (fields.toString().length <= LONGEST_SCANNABLE) scannable = fields.toString();
  }
  return { whole: fields.toString(), scannable };
}

/**
 * Return the seat that this page's address carries, if any, and wipe it from the address bar.
 * Keep the secrets that it has for other rooms.
 * @returns {Claim | null}
 */
export function takeLinkedSeat() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const name = fields.get("name");
  const secret = fields.get("secret");
  history.replaceState(null, "", location.pathname);
  if (!name || !secret) return null;
  for (const [key, value] of fields) {
    const otherSecret = key.startsWith(PACKED) ? unpack(value) : value;
    const isForARoom = key.startsWith(PACKED) || key.startsWith(PLAIN);
    if (isForARoom && otherSecret) receiveSecret(key.slice(PLAIN.length), name, otherSecret);
  }
  return { name, secret };
}

/**
 * Write four numbers such as "1-2-3-4" in URL-safe base 64. Any other secret comes out as nonsense.
 * @param {string} secret
 */
function pack(secret) {
  const bytes = new DataView(new ArrayBuffer(NUMBERS_IN_A_SECRET * NUMBER_BYTES));
  for (const [index, number] of secret.split("-", NUMBERS_IN_A_SECRET).entries()) {
    bytes.setUint32(index * NUMBER_BYTES, Number(number));
  }
  const base64 = btoa(String.fromCharCode(...new Uint8Array(bytes.buffer)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Undo `pack`, or return null if the link was damaged or cut short.
 * @param {string} packed
 */
function unpack(packed) {
  if (!/^[\w-]{22}$/.test(packed)) return null;
  const text = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new DataView(Uint8Array.from(text, (letter) => letter.charCodeAt(0)).buffer);
  const numbers = Array.from({ length: NUMBERS_IN_A_SECRET }, (_, index) =>
    bytes.getUint32(index * NUMBER_BYTES),
  );
  return numbers.join("-");
}
