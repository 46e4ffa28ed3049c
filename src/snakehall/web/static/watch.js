// /watch/ROOM: the projector.
/** @import {Matches} from "./protocol.js" */
import { Connection } from "./connection.js";
import { byId, element, say } from "./dom.js";
import { MatchWall } from "./match-wall.js";
import { address, describeRoom, fetchRooms, SUBJECT as ROOM } from "./server.js";
import { SnakeView } from "./snake-view.js";

const CLOSED_POLL_MS = 3000;

const view = new SnakeView(() => 20);
const wall = new MatchWall();

const connection = new Connection(ROOM, {
  receive(message) {
    view.receive(message);
    if (message.type === "matches") showMatches(message);
    // The server may have come back on another network.
    if (message.type === "hello") invite();
  },
  troubled: (trouble) => say("offline", trouble),
  ended(title, code) {
    say("stopped-title", title);
    byId("stopped").hidden = false;
    if (code !== "blocked" && code !== "kicked") awaitRoom();
  },
});
byId("try-again").onclick = () => connection.open();

/** The host may make the room again. Asking over HTTP keeps the list of connections clean. */
async function awaitRoom() {
  await new Promise((wake) => setTimeout(wake, CLOSED_POLL_MS));
  const rooms = await fetchRooms().catch(() => []);
  if (!rooms.some(({ name, broken }) => name === ROOM && !broken)) return awaitRoom();
  location.reload();
}

function invite() {
  byId("stopped").hidden = true;
  describeRoom(ROOM, (room) => {
    const [host, path] = room.play_url.replace("http://", "").split(/(?=\/play\/[^/]+$)/);
    byId("address").replaceChildren(host, element("wbr", {}), path);
    byId("summary").textContent = room.summary;
    byId("qr").setAttribute("src", address(`/qr/${ROOM}.svg?${encodeURIComponent(room.play_url)}`));
  });
}

/** @param {Matches} room */
function showMatches({ matches, count, waiting }) {
  [byId("matches").hidden, byId("columns").hidden] = [false, true];
  document.body.classList.add("wall");
  wall.show(matches);
  const lines = [
    `${count} ${count === 1 ? "match" : "matches"}`,
    ...(waiting ? [`${waiting} is waiting`] : []),
  ];
  byId("standings").replaceChildren(
    ...lines.map((line) => element("li", {}, element("bdi", {}, line))),
  );
}

addEventListener("dblclick", () => document.documentElement.requestFullscreen());
