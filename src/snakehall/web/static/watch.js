// /watch/ROOM: the projector.
/** @import {Matches} from "./protocol.js" */
import { Connection, describeRoom, ROOM } from "./connection.js";
import { byId, element } from "./dom.js";
import { SnakeView } from "./snake-view.js";
import { paint } from "./tictactoe-board.js";

const view = new SnakeView(() => 40);

new Connection((message) => {
  view.receive(message);
  if (message.type === "matches") showMatches(message);
  if (message.type !== "hello") return;
  // The server may have come back on another network.
  describeRoom((room) => {
    const [host, path] = room.play_url.replace("http://", "").split(/(?=\/play\/[^/]+$)/);
    byId("address").replaceChildren(host, element("wbr", {}), path);
    byId("summary").textContent = room.summary;
    byId("qr").setAttribute("src", `/qr/${ROOM}.svg?${encodeURIComponent(room.play_url)}`);
  });
});

/** @param {Matches} room */
function showMatches({ matches, count, waiting }) {
  const wall = byId("matches");
  const columns = Math.min(Math.ceil(Math.sqrt(matches.length * 1.6)), matches.length) || 1;
  wall.hidden = false;
  wall.style.gridTemplate = `repeat(${Math.ceil(matches.length / columns) || 1}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
  wall.replaceChildren(
    ...matches.map((match) => {
      const cells = Array.from({ length: 9 }, () =>
        element("div", { className: "cell", role: "img" }),
      );
      const grid = element("div", { className: "grid" }, ...cells);
      paint(grid, match);
      const names = [element("span", {}, `✕ ${match.x}`), element("span", {}, `◯ ${match.o}`)];
      return element(
        "div",
        { className: "match" },
        element("p", { className: "versus" }, ...names),
        grid,
      );
    }),
  );
  const lines = [
    `${count} ${count === 1 ? "match" : "matches"}`,
    ...(waiting ? [`${waiting} is waiting`] : []),
  ];
  byId("standings").replaceChildren(
    ...lines.map((line) => element("li", {}, element("bdi", {}, line))),
  );
}

addEventListener("dblclick", () => document.documentElement.requestFullscreen());
