// /watch/ROOM: the projector.
/** @import {Matches} from "./protocol.js" */

import { SnakeView } from "../snake/view.js";
import { MatchWall } from "../tictactoe/match-wall.js";
import { byId, element } from "./dom.js";
import { project } from "./projector.js";

const view = new SnakeView(() => 20);
const wall = new MatchWall();

project((message) => {
  view.receive(message);
  if (message.type === "matches") showMatches(message);
});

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
