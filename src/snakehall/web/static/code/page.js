// The page at /code. It has one editor and one board, and two places: the challenges, and the contest.
//
// The contest has practice games too. A contest takes a copy of the code, and the server plays it. In
// any other room the brain is live: it runs in this page, and plays on while its author practises.
/** @import {Message, State} from "../common/protocol.js" */
/** @import {Frame} from "./practice.js" */
import { byId, inputById, onSubmit, say, sleep } from "../common/dom.js";
import { identifyByName } from "../common/identifying.js";
import { keepLastName, lastName } from "../common/regulars.js";
import { fetchRooms } from "../common/server.js";
import { session } from "../common/storage.js";
import { takesEntries } from "../contest/api.js";
import { SnakeView } from "../snake/view.js";
import { Account } from "./account.js";
import { Challenges } from "./challenges.js";
import { CodeConsole } from "./console.js";
import { CodeEditor } from "./editor.js";
import { EntryPanel } from "./entry.js";
import { LiveBrain } from "./live.js";
import { PRACTICE_TICK_MS, Practice, showVerdict } from "./practice.js";
import { explainFailure, Python } from "./python.js";
import { Trouble } from "./trouble.js";

const ENTERED_KEY = "snakehall.entered";
const TYPING_PAUSE_MS = 1500;
const ROOMS_RETRY_MS = 2000;
const STANDINGS_ROWS = 8;
// The workbench gives the author's snake this name in a practice game.
const PRACTICE_NAME = "you";

// In one column, an open reference would push the editor several screens down.
const hasColumns = matchMedia("(min-width: 62rem)");
const nameInput = inputById("name");
const roomMenu = inputById("room");
const view = new SnakeView(() => STANDINGS_ROWS);
view.board.playing = false;
view.board.isNumbered = true;
const editor = new CodeEditor({
  onChange: followCode,
  onEdit: () => account.keeper.noteEdit(),
  onReplace: (code) => account.keeper.replace(code),
  onRun: () => byId(isInContest ? "restart" : "check").click(),
  onEscape: () => byId(isInContest ? "run" : "check").focus(),
});
const trouble = new Trouble(() => account.pupil);
const codeConsole = new CodeConsole(editor, (error) => trouble.noteError(error));
const python = new Python((bytes) => byId("progress").setAttribute("value", String(bytes)));
const practice = new Practice({
  python,
  console: codeConsole,
  readCode: () => editor.code,
  show: showPractice,
});
const challenges = new Challenges({
  python,
  console: codeConsole,
  readCode: () => editor.code,
  show: showChallenge,
  failed: (challenge) => trouble.noteFailure(challenge),
});

/**
 * The names of the rooms that are contests.
 * @type {Set<string>}
 */
const contests = new Set();
/** @type {Awaited<ReturnType<typeof fetchRooms>>} */
let snakeRooms = [];
/** @type {LiveBrain | null} */
let live = null;
let hasPython = false;
let shownPlace = "";
let isInContest = false;
/** Whether she is somewhere that she has asked for, and so must not be moved. */
let hasChosenPlace = location.hash !== "";
let watchingLive = false;
let liveRoomWraps = false;
let liveSnakesAlwaysGrow = false;
let typingTimer = 0;
/** The room that a link or the menu has asked for. The menu's first value is only a guess. */
let chosenRoom = new URLSearchParams(location.search).get("room") ?? "";
/** @type {EntryPanel | undefined} */
let entry;
const account = new Account(editor, {
  changed: followAccount,
  arrived: (pupil) => challenges.offerNamelessPasses(pupil),
  left: clearDesk,
});
entry = new EntryPanel(editor, updateEntryForm);

/** Say whether the code is what was entered. Give it to a live brain once the typing has paused. */
function followCode() {
  entry?.draw();
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => live?.update(editor.code), TYPING_PAUSE_MS);
}

/** @param {Frame} frame */
function showPractice({ state, wraps, always_grows }) {
  stopWatchingLive();
  view.board.me = PRACTICE_NAME;
  view.board.wraps = wraps;
  view.alwaysGrows = always_grows;
  view.show(state, PRACTICE_TICK_MS);
}

/**
 * @param {State} state
 * @param {number} moveMs
 */
function showChallenge(state, moveMs) {
  stopWatchingLive();
  view.board.me = PRACTICE_NAME;
  view.board.wraps = false;
  view.board.show(state, moveMs);
}

/** @param {string} place A challenge's id, or "contest". */
function goTo(place) {
  const challenge = challenges.all.find(({ id }) => id === place) ?? null;
  shownPlace = place;
  isInContest = challenge === null;
  document.body.classList.toggle("in-contest", isInContest);
  byId("to-contest").ariaCurrent = isInContest ? "page" : null;
  byId("to-challenges").ariaCurrent = isInContest ? null : "page";
  if (challenge) byId("to-challenges").setAttribute("href", `#${challenge.id}`);
  byId("reference").toggleAttribute("open", isInContest && hasColumns.matches);
  practice.forgetGame();
  challenges.open(challenge);
  document.querySelector(".reading")?.scrollTo(0, 0);
  if (isInContest && live) {
    watchLive();
  } else if (isInContest && hasPython) {
    byId("forward").click();
  }
}

/** Take someone who has asked for no place to her next challenge, or else to the contest. */
function goToHerPlace() {
  const next = challenges.firstNotPassed;
  if (next) byId("to-challenges").setAttribute("href", `#${next.id}`);
  if (hasChosenPlace) return;
  const isForARoom = chosenRoom !== "" && !contests.has(chosenRoom) && snakeRooms.length > 0;
  const onlyCompetes = next === challenges.all[0] && entry?.hasEntry;
  const place = next && !isForARoom && !onlyCompetes && !live ? next.id : "contest";
  if (place !== shownPlace) goTo(place);
}

function watchLive() {
  watchingLive = true;
  practice.pause();
  byId("watch-live").hidden = true;
  byId("tick").textContent = "Live";
  showVerdict("");
}

function stopWatchingLive() {
  watchingLive = false;
  byId("watch-live").hidden = live === null;
}

/** @param {Message} message */
function showLive(message) {
  if (message.type === "hello") {
    liveRoomWraps = "edges" in message.rules && message.rules.edges === "wrap";
    liveSnakesAlwaysGrow = "always_grows" in message.rules && message.rules.always_grows;
  } else if (message.type === "joined" && account.pupil) {
    // She may have been renamed somewhere else.
    if (message.name !== account.pupil.name) account.keeper.catchUp();
  } else if (message.type === "joined" && live) {
    say("room-secret", live.member.secret);
    byId("moving").hidden = false;
  } else if (message.type === "state" && watchingLive && live) {
    view.board.me = live.snakeName;
    view.board.wraps = liveRoomWraps;
    view.alwaysGrows = liveSnakesAlwaysGrow;
    view.show(message, message.status.tick_ms);
  }
}

/**
 * Work out whom to play as. In a contest that is the pupil, and elsewhere it may be anyone.
 * @param {string} room
 */
async function identify(room) {
  const { pupil } = account;
  if (pupil && contests.has(room)) {
    await account.keeper.saver?.adopt();
    return { member: pupil };
  }
  if (!pupil) keepLastName(nameInput.value.trim());
  return identifyByName(pupil?.name ?? nameInput.value.trim(), room);
}

/** Tell whether the chosen room takes a copy of the code, or else needs a live brain. */
function handsIn() {
  return takesEntries(chosenRoomInfo()) && !entry?.isHostingOff;
}

async function enter() {
  if (handsIn()) {
    await account.keeper.saver?.adopt();
    await entry?.enter();
  } else {
    await goLive();
  }
}

async function goLive() {
  const room = roomMenu.value;
  const { ready } = account;
  const identity = await identify(room);
  if (live || ready !== account.ready) return;
  if (identity.member === null) {
    say("live", identity.problem);
    return;
  }
  const { member } = identity;
  live = new LiveBrain(room, member, { console: codeConsole, show: showLive, ended: leave });
  session.setItem(ENTERED_KEY, JSON.stringify({ room, name: member.name }));
  watchLive();
  updateEntryForm();
  live.enter(editor.code);
}

/** @param {string} why It is "" if the author chose to leave. */
function leave(why) {
  live?.leave();
  live = null;
  session.removeItem(ENTERED_KEY);
  // The host may have given her a new secret.
  if (why) account.keeper.catchUp();
  say("live", why);
  stopWatchingLive();
  updateEntryForm();
}

function followAccount() {
  const { pupil } = account;
  if (live && pupil && live.member.secret !== pupil.secret) leave("");
  if (pupil && contests.has(pupil.room) && contests.has(roomMenu.value)) showRoom(pupil.room);
  hideRoomSecret();
  const signedIn = account.keeper.isLocked ? null : pupil;
  Promise.all([entry?.follow(signedIn), challenges.passes.follow(pupil)]).then(goToHerPlace);
}

/** Leave nothing of a pupil's on the page for the next one. */
function clearDesk() {
  leave("");
  codeConsole.clear();
  showVerdict("");
  challenges.clear();
  hasChosenPlace = isInContest;
  if (!isInContest) history.replaceState(null, "", location.pathname + location.search);
  goTo(shownPlace);
}

function hideRoomSecret() {
  say("room-secret", "");
  byId("moving").hidden = true;
}

/** Tell whether the chosen room is one that she must sign in to. */
function mustSignIn() {
  return contests.has(roomMenu.value) && (!account.pupil || account.keeper.isLocked);
}

function updateEntryForm() {
  const hasEntered = live !== null;
  const invitation = handsIn() ? "Enter the contest" : `Join ${roomMenu.value}`;
  say("enter", hasEntered ? "Leave" : invitation);
  // Handing in needs no Python in this browser.
  inputById("enter").disabled = handsIn() ? Boolean(entry?.isBusy) : !hasPython;
  byId("own-entry").hidden = !handsIn();
  const needsName = !account.pupil && !contests.has(roomMenu.value);
  byId("naming").hidden = !needsName;
  nameInput.disabled = hasEntered || !needsName;
  account.offer([...contests], contests.has(chosenRoom) ? chosenRoom : "");
  roomMenu.disabled = hasEntered;
}

/** @param {string} room */
function showRoom(room) {
  if (room === roomMenu.value) return;
  roomMenu.value = room;
  preparePractice();
}

/** Open her code for the contest in the menu, so that what she enters is what she sees. */
async function turnToChosenContest() {
  if (!contests.has(roomMenu.value)) return;
  await account.turnTo(roomMenu.value);
  followAccount();
}

/** Return the rooms, however long the server is away. */
async function awaitRooms() {
  while (true) {
    const rooms = await fetchRooms().catch(() => null);
    if (rooms) return rooms;
    await sleep(ROOMS_RETRY_MS);
  }
}

function chosenRoomInfo() {
  return snakeRooms.find((room) => room.name === roomMenu.value);
}

function preparePractice() {
  const room = chosenRoomInfo();
  practice.prepareFor(room);
  if (room && "think_ms" in room.rules) challenges.moveMs = room.rules.think_ms;
}

/** Fill in the entry form. Return whether this tab was playing in its room before a reload. */
async function offerRooms() {
  const rooms = await awaitRooms();
  snakeRooms = rooms.filter((room) => room.game === "snake");
  for (const room of snakeRooms) {
    roomMenu.append(new Option(room.name));
    if (room.kind === "contest") contests.add(room.name);
  }

  /** @type {{room: string, name: string} | null} */
  const entered = JSON.parse(session.getItem(ENTERED_KEY) ?? "null");
  const preferences = [entered?.room, chosenRoom, account.pupil?.room, ...contests];
  const preferred = preferences.find((name) => snakeRooms.some((room) => room.name === name));
  if (preferred) roomMenu.value = preferred;
  preparePractice();
  await turnToChosenContest();
  goToHerPlace();
  if (!nameInput.value) nameInput.value = (account.pupil ? null : entered?.name) ?? lastName();
  updateEntryForm();
  const isSamePerson = account.pupil || (!mustSignIn() && entered?.name === lastName());
  return Boolean(isSamePerson) && entered?.room === roomMenu.value && !handsIn();
}

/** @param {boolean} wasEntered */
function begin(wasEntered) {
  byId("loading").hidden = true;
  inputById("controls").disabled = false;
  inputById("check").disabled = false;
  hasPython = true;
  updateEntryForm();
  if (wasEntered) {
    choosePlace("contest");
    account.ready.then(goLive);
  } else if (isInContest) {
    byId("forward").click();
  }
}

/** @param {string} place */
function choosePlace(place) {
  hasChosenPlace = true;
  history.replaceState(null, "", `#${place}`);
  if (place !== shownPlace) goTo(place);
}

goTo(location.hash.slice(1) || challenges.all[0].id);
addEventListener("hashchange", () => choosePlace(location.hash.slice(1) || challenges.all[0].id));
addEventListener("focus", () => challenges.passes.sync());
for (const id of ["check", "enter"]) {
  byId(id).addEventListener("click", () => choosePlace(shownPlace));
}
byId("setup").onsubmit = (event) => event.preventDefault();
onSubmit("entry", () => {
  if (live) {
    leave("");
  } else if (mustSignIn()) {
    account.askToSignIn(account.pupil ? "returning" : "new", enter);
  } else if (!editor.isLocked) {
    hideRoomSecret();
    enter();
  }
});
roomMenu.onchange = () => {
  chosenRoom = roomMenu.value;
  history.replaceState(null, "", `?${new URLSearchParams({ room: chosenRoom })}#contest`);
  preparePractice();
  updateEntryForm();
  turnToChosenContest();
};
byId("watch-live").onclick = watchLive;
Promise.all([offerRooms(), python.ready]).then(([wasEntered]) => begin(wasEntered), explainFailure);
