// Code that was written with nobody signed in. It is kept in the browser, and every tab shows it.
//
// The next visitor may be someone else, so what one visit wrote becomes an earlier version before
// another visit changes it. A visit is the life of a tab, reloads included.
import { local, session } from "../common/storage.js";

const CODE_KEY = "snakehall.code";
const EARLIER_KEY = "snakehall.code.earlier";
const WRITER_KEY = "snakehall.code.writer";
const VISIT_KEY = "snakehall.visit";

/** @typedef {{at: string, code: string, visit?: string | null}} EarlierCode */

let lastEditWasKept = true;

export function namelessCode() {
  return local.getItem(CODE_KEY);
}

/** Tell whether the code will outlast the page. */
export function isNamelessCodeKept() {
  return lastEditWasKept;
}

/** @param {string} code */
export function keepNamelessCode(code) {
  const before = namelessCode();
  const writer = local.getItem(WRITER_KEY);
  if (before !== null && writer !== thisVisit()) keepEarlierCode(before, writer);
  local.setItem(WRITER_KEY, thisVisit());
  lastEditWasKept = local.setItem(CODE_KEY, code);
}

/**
 * Return the code that has been replaced, the newest first.
 * @returns {EarlierCode[]}
 */
export function earlierCode() {
  return JSON.parse(local.getItem(EARLIER_KEY) ?? "[]");
}

/**
 * @param {string} code
 * @param {string | null} visit The visit that wrote it.
 */
export function keepEarlierCode(code, visit = thisVisit()) {
  const earlier = earlierCode();
  if (earlier.some((each) => each.code === code)) return;
  const at = new Date().toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  local.setItem(EARLIER_KEY, JSON.stringify([{ at, code, visit }, ...earlier]));
}

/**
 * Take the code out of the browser for its owner. Return what its writer replaced, the oldest
 * first, which is hers too. Other earlier code may be anybody's, so it stays.
 */
export function claimNamelessCode() {
  const code = namelessCode();
  const writer = local.getItem(WRITER_KEY);
  const earlier = earlierCode().filter((each) => each.code !== code);
  const hers = earlier.filter((each) => writer !== null && each.visit === writer);
  local.setItem(EARLIER_KEY, JSON.stringify(earlier.filter((each) => !hers.includes(each))));
  local.removeItem(CODE_KEY);
  local.removeItem(WRITER_KEY);
  return hers.map((each) => each.code).reverse();
}

/** Count what is typed from now on as someone else's. */
export function endVisit() {
  session.removeItem(VISIT_KEY);
}

function thisVisit() {
  const visit = session.getItem(VISIT_KEY) ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  session.setItem(VISIT_KEY, visit);
  return visit;
}
