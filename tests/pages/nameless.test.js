// Code with no name is never lost to whoever types next.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { earlierCode, NamelessCode } from "../../src/snakehall/web/static/code/nameless.js";
import { sitAt } from "./computer.js";

const EXAMPLE = "# an example";
const GUS = "def move(game):\n    # by Gus\n    return game.toward(game.food)\n";

beforeEach(() => sitAt());

function openPage() {
  return new NamelessCode((code) => code === EXAMPLE);
}

function typeOut(page, text) {
  for (let length = 1; length <= text.length; length += 1) page.edit(text.slice(0, length));
}

function earlier() {
  return earlierCode().map(({ code }) => code);
}

test("typing, with its slips, makes no earlier versions", () => {
  const page = openPage();
  page.edit(EXAMPLE);
  page.replace(GUS);
  for (const ending of ["# retrun", "# ret", "# return"]) page.edit(GUS + ending);
  assert.deepEqual(earlier(), []);
});

test("code that is typed over in the same tab stays", () => {
  const page = openPage();
  typeOut(page, GUS);
  typeOut(page, "# Hal was here, and wrote far more than Gus ever did, all on one long line.");
  assert.deepEqual(earlier(), [GUS]);
});

test("code that is deleted a letter at a time stays whole, and only once", () => {
  const page = openPage();
  typeOut(page, GUS);
  for (let length = GUS.length; length >= 0; length -= 1) page.edit(GUS.slice(0, length));
  assert.deepEqual(earlier(), [GUS]);
});

test("what a page found stays, however little it is changed", () => {
  openPage().edit(GUS);
  openPage().edit(`${GUS}#`);
  assert.deepEqual(earlier(), [GUS]);
});

test("whoever claims the code takes nobody's earlier code away", () => {
  const page = openPage();
  page.edit(GUS);
  page.replace("# Hal's");
  page.claim();
  assert.deepEqual([page.code, earlier()], [null, [GUS]]);
});
