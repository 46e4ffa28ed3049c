// Indenting as the code in the editor already does, since Python refuses a mixture.

const TAB_WIDTH = 4;
// A line that opens a block at the left edge, any blank lines and comments, and the block's indent.
const FIRST_INDENT = /^[^\s#][^\n]*:[ \t]*(?:#.*)?\n(?:[ \t]*(?:#.*)?\n)*(\t| {2,8})[^\s#]/m;

/** @param {any} codeMirror */
export function followIndenting(codeMirror) {
  codeMirror.setOption("tabSize", TAB_WIDTH);
  codeMirror.addKeyMap({ Backspace: removeIndent });
  codeMirror.on("changes", adoptIndent);
  adoptIndent(codeMirror);
}

/** @param {any} codeMirror */
function adoptIndent(codeMirror) {
  const indent = FIRST_INDENT.exec(codeMirror.getValue())?.[1];
  if (!indent) return;
  const withTabs = indent === "\t";
  codeMirror.setOption("indentWithTabs", withTabs);
  codeMirror.setOption("indentUnit", withTabs ? TAB_WIDTH : indent.length);
}

/**
 * Go back a whole level if there are only spaces before the cursor. Otherwise, pass the key on.
 * @param {any} codeMirror
 */
function removeIndent(codeMirror) {
  const cursor = codeMirror.getCursor();
  const before = codeMirror.getLine(cursor.line).slice(0, cursor.ch);
  if (codeMirror.somethingSelected() || !/^ +$/.test(before)) {
    return /** @type {any} */ (globalThis).CodeMirror.Pass;
  }
  const unit = codeMirror.getOption("indentUnit");
  const spaces = before.length % unit || unit;
  codeMirror.replaceRange("", { line: cursor.line, ch: cursor.ch - spaces }, cursor, "+delete");
}
