// The page at /watch/ROOM: the projector, for snake and for tic-tac-toe.
/** @import {Matches} from "./protocol.js" */
import { SnakeView } from "../snake/view.js";
import { MatchWall } from "../tictactoe/match-wall.js";
import { byId, element, nameTag } from "./dom.js";
import { project } from "./projector.js";

const STANDINGS_ROWS = 20;

const view = new SnakeView(() => STANDINGS_ROWS);
const wall = new MatchWall();

project((message) => {
  view.receive(message);
  if (message.type === "matches") showMatches(message);
});

/** @param {Matches} message */
function showMatches({ matches, count, waiting }) {
  byId("matches").hidden = false;
  byId("columns").hidden = true;
  document.body.classList.add("wall");
  wall.show(matches);

  const lines = [count === 1 ? "1 match" : `${count} matches`];
  if (waiting) lines.push(`${waiting} is waiting`);
  byId("standings").replaceChildren(...lines.map((line) => element("li", {}, nameTag(line))));
}
