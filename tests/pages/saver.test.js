// The saver's state machine, against a real server with the contests `monday` and `royale`.
import assert from "node:assert/strict";
import { afterEach, beforeEach, test } from "node:test";
import { asHost, network, sitAt } from "./computer.js";

const { openCode, saveCode } = await import("../../src/snakehall/web/static/code/brains-api.js");
const { earlierCode } = await import("../../src/snakehall/web/static/code/nameless.js");
const { Saver } = await import("../../src/snakehall/web/static/code/saver.js");
const { rename } = await import("../../src/snakehall/web/static/common/members.js");

const STARTER = "# the starter";
const tabs = [];
let count = 0;
let ana;

beforeEach(async () => {
  sitAt();
  count += 1;
  ana = await enrol({ room: "monday", name: `ana${count}`, secret: "hers" });
});
afterEach(() => Promise.all(tabs.splice(0).map((tab) => tab.saver.close())));

/** Take a name, as the sign-in dialog does. */
async function enrol(pupil) {
  await saveCode(pupil, STARTER, 0);
  return pupil;
}

/** Open a pupil's code in a new tab. If it asks her to choose, she answers `prefersHers`. */
async function openTab(pupil, prefersHers = null) {
  const tab = { shown: null, asked: [] };
  tab.saver = new Saver(pupil, STARTER, {
    show: (code) => Object.assign(tab, { shown: code }),
    changed: () => {},
    prefersHers: async (here, saved) => {
      assert.equal(tab.saver.state, "choosing");
      tab.asked.push([here, saved.code]);
      return prefersHers;
    },
  });
  tabs.push(tab);
  await tab.saver.sync();
  return tab;
}

async function type({ saver }, code) {
  saver.edit(code);
  await saver.sync();
  return saver.state;
}

async function typeWhileAway(tab, code) {
  network.save = "is lost";
  assert.equal(await type(tab, code), "waiting");
  await tab.saver.close();
  network.save = "arrives";
}

/** Return her newest code on the server, followed by her earlier versions. */
async function onServer(pupil) {
  const { code, earlier } = await openCode(pupil);
  return [code, ...earlier.map((version) => version.code)];
}

function drafts() {
  return Object.keys(localStorage).filter((key) => key.includes("waiting"));
}

test("an edit waits in the browser only until the server has it", async () => {
  const tab = await openTab(ana);
  assert.equal(tab.shown, STARTER);
  tab.saver.edit("# mine");
  assert.equal(tab.saver.state, "saving");
  assert.equal(drafts().length, 1);
  await tab.saver.sync();
  assert.equal(tab.saver.state, "saved");
  assert.equal(drafts().length, 0);
  assert.equal((await onServer(ana))[0], "# mine");
});

test("unsaved work waits for her, and is shown to nobody else", async () => {
  await typeWhileAway(await openTab(ana), "# unsaved");
  const ben = await enrol({ ...ana, name: `ben${count}` });
  assert.equal((await openTab(ben)).shown, STARTER);
  assert.ok(!(await onServer(ben)).includes("# unsaved"));

  const later = await openTab(ana);
  assert.equal(later.shown, "# unsaved");
  assert.equal(later.saver.state, "saved");
  assert.equal((await onServer(ana))[0], "# unsaved");
  assert.equal(drafts().length, 0);
});

test("the drafts of two tabs are both kept", async () => {
  const [one, other] = [await openTab(ana), await openTab(ana)];
  await typeWhileAway(one, "# in one tab");
  await typeWhileAway(other, "# in the other");
  await openTab(ana);
  const versions = await onServer(ana);
  assert.ok(versions.includes("# in one tab"));
  assert.ok(versions.includes("# in the other"));
});

for (const [prefersHers, versions] of [
  [false, ["# at home", "# at school"]],
  [true, ["# at school", "# at home"]],
]) {
  test(`work that waited goes over her newer code only if she says so: ${prefersHers}`, async () => {
    const school = sitAt();
    await typeWhileAway(await openTab(ana), "# at school");
    sitAt();
    await type(await openTab(ana), "# at home");

    sitAt(school);
    const tab = await openTab(ana, prefersHers);
    assert.deepEqual(tab.asked, [["# at school", "# at home"]]);
    assert.equal(tab.shown, versions[0]);
    assert.equal(tab.saver.state, "saved");
    assert.deepEqual((await onServer(ana)).slice(0, 2), versions);
  });
}

for (const reloads of [false, true]) {
  test(`a lost answer is no conflict: reloads ${reloads}`, async () => {
    let tab = await openTab(ana);
    network.save = "loses its answer";
    assert.equal(await type(tab, "# arrived"), "waiting");
    assert.equal((await onServer(ana))[0], "# arrived");
    network.save = "is lost";
    await type(tab, "# arrived, and more");
    if (reloads) await tab.saver.close();
    network.save = "arrives";
    if (reloads) tab = await openTab(ana);
    await tab.saver.sync();
    assert.equal(tab.saver.state, "saved");
    assert.deepEqual(tab.asked, []);
    assert.equal((await onServer(ana))[0], "# arrived, and more");
  });
}

test("a draft that did arrive does not come back over her later work", async () => {
  const school = sitAt();
  const first = await openTab(ana);
  network.save = "loses its answer";
  await type(first, "# arrived");
  await first.saver.close();
  sitAt();
  await type(await openTab(ana), "# quite another bot");

  sitAt(school);
  const later = await openTab(ana);
  assert.deepEqual([later.shown, later.asked, drafts()], ["# quite another bot", [], []]);
});

test("what is replaced stays as a version, however small the change", async () => {
  const tab = await openTab(ana);
  await type(tab, `${STARTER} 1`);
  tab.saver.replace(`${STARTER} 123`, [`${STARTER} 12`]);
  await tab.saver.sync();
  assert.deepEqual(await onServer(ana), [`${STARTER} 123`, `${STARTER} 12`, `${STARTER} 1`]);
});

test("code that is too big is refused with the reason, and holds up nothing after it", async () => {
  const tab = await openTab(ana);
  const big = "#".repeat(200_001);
  assert.equal(await type(tab, big), "refused");
  assert.match(tab.saver.why, /over the limit/);
  tab.saver.replace("# small");
  await tab.saver.sync();
  assert.deepEqual([tab.saver.state, tab.saver.why], ["saved", ""]);
  assert.equal(earlierCode()[0].code, big);
});

test("a new secret loses nothing that was typed meanwhile", async () => {
  const tab = await openTab(ana);
  const { secret } = await asHost("/rooms/monday/secret", { name: ana.name });
  assert.equal(await type(tab, "# typed"), "locked");
  assert.equal(await type(tab, "# typed meanwhile"), "locked");
  await tab.saver.close();
  assert.equal((await openTab({ ...ana, secret })).shown, "# typed meanwhile");
  assert.equal((await onServer({ ...ana, secret }))[0], "# typed meanwhile");
});

test("a name's next owner is not shown the edits that were waiting", async () => {
  await typeWhileAway(await openTab(ana), "# the first ana's");
  await asHost("/rooms/monday/release", { name: ana.name });
  const next = await enrol({ ...ana, secret: "another's" });
  assert.equal((await openTab(next)).shown, STARTER);
  assert.deepEqual(await onServer(next), [STARTER]);
});

test("a tab that has not heard of a rename goes on saving, and learns the name", async () => {
  const tab = await openTab(ana);
  await rename(ana, `Annie${count}`);
  assert.equal(await type(tab, "# under the old name"), "saved");
  assert.equal(tab.saver.pupil.name, `Annie${count}`);
});

test("another contest starts from her newest code, and keeps it only when she acts", async () => {
  await type(await openTab(ana), "# for monday");
  const inRoyale = { ...ana, room: "royale" };
  const tab = await openTab(inRoyale);
  assert.deepEqual([tab.shown, tab.saver.state], ["# for monday", "copied"]);
  await tab.saver.catchUp();
  assert.equal((await openCode(inRoyale)).locker, "");

  await tab.saver.adopt();
  assert.deepEqual(await onServer(inRoyale), ["# for monday"]);
  await type(tab, "# for royale");
  assert.equal((await onServer(ana))[0], "# for monday");
});

test("a tab at rest shows what was saved elsewhere, and one with edits does not", async () => {
  const [resting, busy] = [await openTab(ana), await openTab(ana)];
  await type(await openTab(ana), "# elsewhere");
  busy.saver.edit("# here");
  await Promise.all([resting.saver.catchUp(), busy.saver.catchUp()]);
  assert.deepEqual([resting.shown, busy.shown], ["# elsewhere", STARTER]);
});
