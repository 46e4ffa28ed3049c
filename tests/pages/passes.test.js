// Passes that wait in the browser, against a real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { sitAt } from "./computer.js";

const { Passes } = await import("../../src/snakehall/web/static/code/passes.js");
const { saveCode } = await import("../../src/snakehall/web/static/code/brains-api.js");

const UP = "def move(game): return 'up'";

test("passes with no name go to whoever claims them, and only if the server agrees", async () => {
  sitAt();
  const refused = [];
  const passes = new Passes({ changed: () => {}, refused: (id) => refused.push(id) });
  await passes.add("go-up", UP);
  await passes.add("left-or-right", UP);
  const [gus, hal] = ["gus", "hal"].map((name) => ({ room: "monday", name, secret: "his" }));
  for (const pupil of [gus, hal]) await saveCode(pupil, "", 0);

  await passes.follow(hal);
  assert.equal(passes.of("go-up"), "");
  await passes.follow(gus);
  await passes.claim(gus);
  assert.deepEqual([passes.of("go-up"), passes.of("left-or-right")], ["passed", ""]);
  assert.deepEqual(refused, ["left-or-right"]);
  await passes.follow(null);
  assert.equal(passes.of("go-up"), "");
});
