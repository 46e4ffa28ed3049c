import assert from "node:assert/strict";
import { test } from "node:test";
import { mendPasted } from "../../src/snakehall/web/static/code/pasting.js";

const CASES = [
  ["return “up”", 'return "up"'],
  ['way == ‘up’ or way == "down”', "way == 'up' or way == \"down\""],
  ["\u00a0\u00a0\u00a0\u00a0x\u200b = y – 1", "    x = y - 1"],
  ["if a:\n\tif b:\n    \tc", "if a:\n    if b:\n        c"],
  ['print("it’s “fine” – ok")  # Zoë’s “bot”', 'print("it’s “fine” – ok")  # Zoë’s “bot”'],
  ['"""Zoë’s\n“bot”"""', '"""Zoë’s\n“bot”"""'],
];

for (const [pasted, mended] of CASES) {
  test(`pasting ${JSON.stringify(pasted)}`, () => assert.equal(mendPasted(pasted, "    "), mended));
}

test("pasted spaces become tabs in a file that has tabs", () => {
  assert.equal(mendPasted("        a = '    '", "\t"), "\t\ta = '    '");
});
