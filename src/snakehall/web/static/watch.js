// /watch/ROOM: the projector.
/** @import {Matches} from "./protocol.js" */
import { Connection } from "./connection.js";
import { byId, element, say } from "./dom.js";
import { MatchWall } from "./match-wall.js";
import { address, describeRoom, SUBJECT as ROOM } from "./server.js";
import { SnakeView } from "./snake-view.js";

const view = new SnakeView(() => 40);
const wall = new MatchWall();

new Connection(ROOM, {
  receive(message) {
    view.receive(message);
    if (message.type === "matches") showMatches(message);
    // The server may have come back on another network.
    if (message.type === "hello") invite();
  },
  troubled: (trouble) => say("offline", trouble),
  ended: (title) => say("offline", title),
});

function invite() {
  describeRoom(ROOM, (room) => {
    const [host, path] = room.play_url.replace("http://", "").split(/(?=\/play\/[^/]+$)/);
    byId("address").replaceChildren(host, element("wbr", {}), path);
    byId("summary").textContent = room.summary;
    byId("qr").setAttribute("src", address(`/qr/${ROOM}.svg?${encodeURIComponent(room.play_url)}`));
  });
}

/** @param {Matches} room */
function showMatches({ matches, count, waiting }) {
  byId("matches").hidden = false;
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
