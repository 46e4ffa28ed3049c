// Code that is copied from a slide or a web page has characters that look right, and are not.

const CURLY_QUOTES = "‘’“”";
const UNSEEN = /[\u00ad\u200b\u2060\ufeff]/g;
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\u3000]/g;
const TAB_WIDTH = 4;
// A comment, a string in plain quotes, a string that a curly quote opens or closes, or a dash.
const PIECES =
  /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|["“”]([^"“”\n]*)["“”]|['‘’]([^'‘’\n]*)['‘’]|([–−])/g;

/** What cannot be mended is shown in a box, with its number. */
export const ODD_CHARACTERS = new RegExp(
  `[\\x00-\\x1f\\x7f-\\xa0\\xad\\u061c\\u2000-\\u200f\\u2028-\\u202f\\u2060-\\u2069\\u3000\\ufeff${CURLY_QUOTES}]`,
);

/**
 * Return pasted code as its author meant it. Quotes inside a string or a comment stay as they are.
 * @param {string} text
 * @param {string} indent One level of the file's own indenting.
 */
export function mendPasted(text, indent) {
  const spaced = text.replace(UNSEEN, "").replace(ODD_SPACES, " ");
  const quoted = spaced.replace(PIECES, (piece, double, single, dash) => {
    if (double !== undefined) return `"${double}"`;
    if (single !== undefined) return `'${single}'`;
    return dash ? "-" : piece;
  });
  if (indent !== "\t")
    return quoted.replace(/^[ \t]+/gm, (start) => start.replaceAll("\t", indent));
  return quoted.replace(/^[ \t]+/gm, (start) => start.replaceAll(" ".repeat(TAB_WIDTH), "\t"));
}
