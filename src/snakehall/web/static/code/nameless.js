// Code that was written with nobody signed in. It is kept in the browser, and every tab shows it.
//
// Whoever types next may be someone else, even in the same tab. So code becomes an earlier version
// before a page first changes it, and whenever much of it has been deleted or typed over.
import { local } from "../common/storage.js";

const CODE_KEY = "snakehall.code";
const EARLIER_KEY = "snakehall.code.earlier";
// A browser has about five million for a site, and the present code must always fit.
const MOST_EARLIER_CHARACTERS = 1_000_000;
const MOST_TAKEN_OUT = 100;

/** @typedef {{at: string, code: string}} EarlierCode */

export class NamelessCode {
  /** Whether the code will outlast the page. */
  isKept = true;
  /**
   * What this page last wrote.
   * @type {string | null}
   */
  #written = null;
  /** The code as it was before anything was last taken out of it. */
  #fullest = "";
  #isExample;

  /** @param {(code: string) => boolean} isExample An example is nobody's work, and is not kept. */
  constructor(isExample) {
    this.#isExample = isExample;
  }

  get code() {
    return local.getItem(CODE_KEY);
  }

  /** @param {string} code */
  edit(code) {
    const found = this.code;
    if (found !== this.#written) {
      this.#keep(found ?? "");
      this.#fullest = code;
    } else if (takenOut(this.#fullest, code) > Math.min(this.#fullest.length / 3, MOST_TAKEN_OUT)) {
      this.#keep(this.#fullest);
      this.#fullest = code;
    } else if (code.length >= this.#fullest.length) {
      this.#fullest = code;
    }
    this.#written = code;
    this.isKept = local.setItem(CODE_KEY, code);
  }

  /** @param {string} code It takes the place of all that is there. */
  replace(code) {
    this.endVisit();
    this.edit(code);
  }

  /** Count what is typed from now on as someone else's. */
  endVisit() {
    this.#written = null;
  }

  /** Take the code out of the browser for its owner. Earlier code may be anybody's, so it stays. */
  claim() {
    const { code } = this;
    local.setItem(EARLIER_KEY, JSON.stringify(earlierCode().filter((each) => each.code !== code)));
    local.removeItem(CODE_KEY);
    this.endVisit();
  }

  /** @param {string} code */
  #keep(code) {
    if (code.trim() && !this.#isExample(code)) keepEarlierCode(code);
  }
}

/**
 * Return the code that has been replaced, the newest first.
 * @returns {EarlierCode[]}
 */
export function earlierCode() {
  return JSON.parse(local.getItem(EARLIER_KEY) ?? "[]");
}

/** @param {string} code */
export function keepEarlierCode(code) {
  const earlier = earlierCode();
  const isPartOfTheLast = earlier.length > 0 && takenOut(code, earlier[0].code) === 0;
  if (isPartOfTheLast || earlier.some((each) => each.code === code)) return;
  const at = new Date().toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  earlier.unshift({ at, code });
  while (earlier.length > 1 && JSON.stringify(earlier).length > MOST_EARLIER_CHARACTERS) {
    earlier.pop();
  }
  local.setItem(EARLIER_KEY, JSON.stringify(earlier));
}

/**
 * Count the old characters between what two texts start with and what they end with.
 * @param {string} old
 * @param {string} present
 */
function takenOut(old, present) {
  const shortest = Math.min(old.length, present.length);
  let start = 0;
  while (start < shortest && old[start] === present[start]) start += 1;
  let end = 0;
  while (
    start + end < shortest &&
    old[old.length - 1 - end] === present[present.length - 1 - end]
  ) {
    end += 1;
  }
  return old.length - start - end;
}
