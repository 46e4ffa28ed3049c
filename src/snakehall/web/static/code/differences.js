// Showing how two versions of a brain differ.
import { element } from "../common/dom.js";

const MOST_QUOTED = 60;

/**
 * Return, for each line of `code`, whether it is missing from `other`. Order does not count.
 * @param {string} code
 * @param {string} other
 */
function compare(code, other) {
  /** @type {Map<string, number>} */
  const spare = new Map();
  for (const line of other.split("\n")) spare.set(line, (spare.get(line) ?? 0) + 1);
  return code.split("\n").map((text) => {
    const matches = spare.get(text) ?? 0;
    spare.set(text, Math.max(matches - 1, 0));
    return { text, differs: matches === 0 };
  });
}

/**
 * Fill an element with the code, marking the lines that `other` lacks. Scroll to the first of them.
 * @param {HTMLElement} pane
 * @param {string} code
 * @param {string} other
 */
export function showMarked(pane, code, other) {
  const lines = compare(code, other).map(({ text, differs }) =>
    element(differs ? "mark" : "span", {}, `${text}\n`),
  );
  pane.replaceChildren(...lines);
  const first = pane.querySelector("mark");
  pane.scrollTop = first ? first.offsetTop - pane.clientHeight / 3 : 0;
}

/**
 * Say in a few words how `code` differs from `other`.
 * @param {string} code
 * @param {string} other
 */
export function differenceInWords(code, other) {
  if (code === other) return "the same as now";
  const extra = compare(code, other).filter((line) => line.differs);
  const missing = compare(other, code).filter((line) => line.differs);
  if (extra.length > 0) return `has ${quote(extra)}`;
  if (missing.length > 0) return `lacks ${quote(missing)}`;
  return "the same lines in another order";
}

/** @param {{text: string}[]} lines */
function quote(lines) {
  const first = lines.map((line) => line.text.trim()).find(Boolean);
  const words = first ? `“${first.slice(0, MOST_QUOTED)}”` : "an empty line";
  return lines.length > 1 ? `${words} and ${lines.length - 1} more` : words;
}
