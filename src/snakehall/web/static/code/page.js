// /code: an editor, practice games, and an entry in a room.
/** @import {Message} from "../common/protocol.js" */

import { byId, inputById, say } from "../common/dom.js";
import { secretOf } from "../common/secrets.js";
import { fetchRooms } from "../common/server.js";
import { EntrantView } from "../contest/entrant.js";
import { SnakeView } from "../snake/view.js";
import { CodeConsole } from "./console.js";
import { CodeEditor } from "./editor.js";
import { LiveBrain } from "./live.js";
import { Practice } from "./practice.js";
import { Python } from "./python.js";

const ENTERED = "snakehall.entered";
const TYPING_PAUSE_MS = 1500;

const [name, room] = [inputById("name"), inputById("room")];
const view = new SnakeView(() => 8);
view.board.playing = false;
const entrant = new EntrantView(byId("entrant"));
/** @type {Set<string>} */
const contests = new Set();
/** @type {LiveBrain | null} */
let live = null;
let [watchingLive, liveWraps, typing] = [false, false, 0];

const editor = new CodeEditor(
  () => {
    clearTimeout(typing);
    typing = setTimeout(() => live?.update(editor.code), TYPING_PAUSE_MS);
  },
  () => byId("restart").click(),
);
const codeConsole = new CodeConsole((line) => editor.mark(line));
const python = new Python((bytes) => byId("progress").setAttribute("value", String(bytes)));
const practice = new Practice(
  python,
  codeConsole,
  () => editor.code,
  ({ state, wraps }) => {
    watchLive(false);
    [view.board.me, view.board.wraps] = ["you", wraps];
    view.show(state, 150);
  },
);

/** @param {boolean} wanted */
function watchLive(wanted) {
  watchingLive = wanted;
  byId("watch-live").hidden = wanted || !live;
  if (!wanted) return;
  practice.pause();
  byId("tick").textContent = "Live";
  byId("verdict").textContent = "";
}

/** @param {Message} message */
function showLive(message) {
  if (message.type === "hello")
    liveWraps = "edges" in message.rules && message.rules.edges === "wrap";
  if (message.type !== "state" || !watchingLive) return;
  [view.board.me, view.board.wraps] = [live?.name ?? null, liveWraps];
  view.show(message, contests.has(live?.room ?? "") ? 50 : message.status.tick_ms);
}

/** @param {string} standing */
function showStanding(standing) {
  if (watchingLive) byId("verdict").textContent = standing;
}

function enter() {
  const entered = { room: room.value, name: name.value.trim() };
  live = new LiveBrain(entered.room, entered.name, {
    console: codeConsole,
    show: showLive,
    ended: leave,
  });
  sessionStorage.setItem(ENTERED, JSON.stringify(entered));
  localStorage.setItem("snakehall.name", entered.name);
  say("secret", secretOf(entered.room, entered.name));
  byId("moving").hidden = false;
  watchLive(true);
  labelEntry();
  live.enter(editor.code);
}

/** @param {string} why */
function leave(why) {
  live?.leave();
  live = null;
  sessionStorage.removeItem(ENTERED);
  say("live", why);
  watchLive(false);
  labelEntry();
}

function labelEntry() {
  const way = contests.has(room.value) ? "Enter the contest" : `Join ${room.value}`;
  say("enter", live ? "Leave" : way);
  name.disabled = room.disabled = Boolean(live);
}

async function offerRooms() {
  const rooms = (await fetchRooms()).filter(({ game }) => game === "snake");
  for (const each of rooms) if ("contest" in each.rules) contests.add(each.name);
  room.append(...rooms.map((each) => new Option(each.name)));
  const before = JSON.parse(sessionStorage.getItem(ENTERED) ?? "null");
  const wanted = [before?.room, new URLSearchParams(location.search).get("room"), ...contests];
  room.value = wanted.find((each) => rooms.some(({ name }) => name === each)) ?? room.value;
  name.value ||= before?.name ?? localStorage.getItem("snakehall.name") ?? "";
  labelEntry();
  return before?.room === room.value;
}

byId("setup").onsubmit = (event) => event.preventDefault();
byId("entry").onsubmit = (event) => {
  event.preventDefault();
  if (live) leave("");
  else enter();
};
room.onchange = labelEntry;
byId("watch-live").onclick = () => watchLive(true);
setInterval(() => {
  if (live && contests.has(live.room) && !document.hidden)
    entrant.refresh(live.room, live.name).then(showStanding, () => {});
}, 1500);

Promise.all([offerRooms(), python.ready]).then(
  ([wasEntered]) => {
    byId("loading").hidden = true;
    inputById("controls").disabled = inputById("enter").disabled = false;
    if (wasEntered) enter();
    else byId("forward").click();
  },
  (failure) => {
    byId("loading").hidden = true;
    if (failure === "browser") byId("too-old").hidden = false;
    else
      say("trouble", "Python could not be downloaded. Check your connection, and reload the page.");
  },
);
