// The page at /code: an editor, practice games, and an entry in a room.
//
// There is one board, which shows either the practice game or the live one. A brain that has
// entered a room plays on while its author practises.
/** @import {Message} from "../common/protocol.js" */
/** @import {Frame} from "./practice.js" */
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { keepLastName, lastName, secretOf } from "../common/secrets.js";
import { fetchRooms } from "../common/server.js";
import { EntrantView } from "../contest/entrant.js";
import { SnakeView } from "../snake/view.js";
import { CodeConsole } from "./console.js";
import { CodeEditor } from "./editor.js";
import { LiveBrain } from "./live.js";
import { PRACTICE_TICK_MS, Practice, showVerdict } from "./practice.js";
import { Python, PythonFailure } from "./python.js";

const ENTERED_KEY = "snakehall.entered";
const TYPING_PAUSE_MS = 1500;
const STANDING_REFRESH_MS = 1500;
const STANDINGS_ROWS = 8;
// A contest's game moves on as soon as its brains have answered, whatever its `tick_ms`.
const CONTEST_TICK_MS = 50;
// The workbench gives the author's snake this name in a practice game.
const PRACTICE_NAME = "you";

const nameInput = inputById("name");
const roomMenu = inputById("room");
const view = new SnakeView(() => STANDINGS_ROWS);
view.board.playing = false;
const entrantView = new EntrantView(byId("entrant"));
const editor = new CodeEditor({ onChange: updateLiveSoon, onRun: () => byId("restart").click() });
const codeConsole = new CodeConsole((line) => editor.markLine(line));
const python = new Python((bytes) => byId("progress").setAttribute("value", String(bytes)));
const practice = new Practice({
  python,
  console: codeConsole,
  readCode: () => editor.code,
  show: showPractice,
});

/**
 * The names of the rooms that are contests.
 * @type {Set<string>}
 */
const contests = new Set();
/** @type {LiveBrain | null} */
let live = null;
let watchingLive = false;
let liveRoomWraps = false;
let typingTimer = 0;

/** Give the live brain the new code, once the typing has paused. */
function updateLiveSoon() {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => live?.update(editor.code), TYPING_PAUSE_MS);
}

/** @param {Frame} frame */
function showPractice({ state, wraps }) {
  stopWatchingLive();
  view.board.me = PRACTICE_NAME;
  view.board.wraps = wraps;
  view.show(state, PRACTICE_TICK_MS);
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
  } else if (message.type === "state" && watchingLive && live) {
    view.board.me = live.snakeName;
    view.board.wraps = liveRoomWraps;
    view.show(message, contests.has(live.room) ? CONTEST_TICK_MS : message.status.tick_ms);
  }
}

async function refreshStanding() {
  if (!live || !contests.has(live.room) || document.hidden) return;
  try {
    const standing = await entrantView.refresh(live.room, live.name);
    if (watchingLive) showVerdict(standing);
  } catch {
    // The live brain's own line tells of a server that is not answering.
  }
}

function enter() {
  const room = roomMenu.value;
  const name = nameInput.value.trim();
  const claim = { name, secret: secretOf(room, name) };
  live = new LiveBrain(room, claim, { console: codeConsole, show: showLive, ended: leave });
  sessionStorage.setItem(ENTERED_KEY, JSON.stringify({ room, name }));
  keepLastName(name);
  say("secret", secretOf(room, name));
  byId("moving").hidden = false;
  watchLive();
  updateEntryForm();
  live.enter(editor.code);
}

/** @param {string} why It is "" if the author chose to leave. */
function leave(why) {
  live?.leave();
  live = null;
  sessionStorage.removeItem(ENTERED_KEY);
  say("live", why);
  stopWatchingLive();
  updateEntryForm();
}

function updateEntryForm() {
  const hasEntered = live !== null;
  const invitation = contests.has(roomMenu.value) ? "Enter the contest" : `Join ${roomMenu.value}`;
  say("enter", hasEntered ? "Leave" : invitation);
  nameInput.disabled = hasEntered;
  roomMenu.disabled = hasEntered;
}

/** Fill in the entry form. Return whether this tab was playing in its room before a reload. */
async function offerRooms() {
  const rooms = await fetchRooms();
  const snakeRooms = rooms.filter((room) => room.game === "snake");
  for (const room of snakeRooms) {
    roomMenu.append(new Option(room.name));
    if (room.kind === "contest") contests.add(room.name);
  }

  /** @type {{room: string, name: string} | null} */
  const entered = JSON.parse(sessionStorage.getItem(ENTERED_KEY) ?? "null");
  const linkedRoom = new URLSearchParams(location.search).get("room");
  const preferences = [entered?.room, linkedRoom, ...contests];
  const preferred = preferences.find((name) => snakeRooms.some((room) => room.name === name));
  if (preferred) roomMenu.value = preferred;
  if (!nameInput.value) nameInput.value = entered?.name ?? lastName();
  updateEntryForm();
  return entered?.room === roomMenu.value;
}

/** @param {boolean} wasEntered */
function begin(wasEntered) {
  byId("loading").hidden = true;
  inputById("controls").disabled = false;
  inputById("enter").disabled = false;
  if (wasEntered) {
    enter();
  } else {
    byId("forward").click();
  }
}

/** @param {unknown} failure */
function explainFailure(failure) {
  byId("loading").hidden = true;
  if (failure instanceof PythonFailure && failure.code === "browser") {
    byId("too-old").hidden = false;
  } else {
    say("trouble", "Python could not be downloaded. Check your connection, and reload the page.");
  }
}

byId("setup").onsubmit = (event) => event.preventDefault();
onSubmit("entry", () => {
  if (live) {
    leave("");
  } else {
    enter();
  }
});
roomMenu.onchange = updateEntryForm;
byId("watch-live").onclick = watchLive;
setInterval(refreshStanding, STANDING_REFRESH_MS);
Promise.all([offerRooms(), python.ready]).then(([wasEntered]) => begin(wasEntered), explainFailure);
