// The page at /play/ROOM, for tic-tac-toe.
/** @import {MatchState as Match, Message} from "../common/protocol.js" */
import { byId, element, say } from "../common/dom.js";
import { Seat } from "../common/seat.js";
import { isForTheGame, onDirectionKey } from "../common/steering.js";
import { CELL_COUNT, EMPTY, paint, SIDE } from "./board.js";
import { MatchWall } from "./match-wall.js";

/**
 * How many cells each direction moves the focus by.
 * @type {Record<string, number>}
 */
const FOCUS_STEPS = { up: -SIDE, right: 1, down: SIDE, left: -1 };
const MIDDLE_CELL = 4;
// The key that made the last move is often pressed twice, and must not land on Rematch.
const FOCUS_AFTER_MS = 1000;

const cells = Array.from({ length: CELL_COUNT }, (_, index) =>
  element("button", { className: "cell", onclick: () => click(index) }),
);
byId("grid").append(...cells);

const wall = new MatchWall();
// An opponent who has silently gone looks like one who is thinking, so the server checks often.
const seat = new Seat(receive, showBoardOrWall, "often");
/** @type {Match | null} */
let latestMatch = null;
let countdownTimer = 0;
let focusTimer = 0;

/** @param {Message} message */
function receive(message) {
  if (message.type !== "hello") showBoardOrWall();
  switch (message.type) {
    case "matches":
      wall.show(message.matches);
      break;
    case "match":
      showMatch(message);
      break;
    case "waiting":
      showWaiting();
      break;
    case "opponent_left":
      showAlone();
      break;
  }
}

/** Show a seated player their board, and show the wall to someone who waits for a seat. */
function showBoardOrWall() {
  byId("match").hidden = seat.name === null;
  byId("matches").hidden = byId("full").hidden;
}

function showWaiting() {
  latestMatch = null;
  paint(byId("grid"), { board: EMPTY.repeat(CELL_COUNT), line: null });
  say("x", `✕ ${seat.name}`);
  say("o", "◯ …");
  showStatus("Waiting for an opponent…");
  byId("bot").hidden = false;
}

/** @param {Match} match */
function showMatch(match) {
  latestMatch = match;
  paint(byId("grid"), match);
  say("x", `✕ ${playerName(match, "x")}`);
  say("o", `◯ ${playerName(match, "o")}`);
  if (match.turn) {
    showTurn(match);
  } else {
    showResult(match);
  }
}

/**
 * @param {Match} match
 * @param {"x" | "o"} mark
 */
function playerName(match, mark) {
  return match.you === mark ? `${match[mark]} (you)` : match[mark];
}

/** @param {Match} match */
function showTurn({ turn, you, board, away_s }) {
  if (turn === you) {
    showStatus("Your turn", { playable: board });
  } else {
    showStatus(away_s === undefined ? "Their turn" : "Your opponent is offline");
  }
  if (away_s !== undefined) countDown(performance.now() + away_s * 1000);
}

/** @param {Match} match */
function showResult(match) {
  const { you, rematch, away_s } = match;
  if (away_s !== undefined) {
    showAlone();
  } else if (you && rematch.includes(you)) {
    showStatus("Waiting for their answer…");
    byId("walk-away").hidden = false;
  } else {
    showStatus(verdict(match), { action: rematch.length > 0 ? "Accept the rematch" : "Rematch" });
  }
}

/** Say that the opponent has gone. The result of a finished game stays on the screen. */
function showAlone() {
  if (!latestMatch || latestMatch.turn) {
    showStatus("Your opponent left", { action: "Find another" });
    return;
  }
  showStatus(verdict(latestMatch), { action: "Find another" });
  const wasAway = latestMatch.forfeit && latestMatch.winner !== latestMatch.you;
  byId("aside").textContent = wasAway ? "You were away too long" : "Your opponent left";
}

/** @param {Match} match */
function verdict({ winner, you }) {
  if (!winner) return "It's a tie";
  return winner === you ? "You win!" : "You lose";
}

/** @param {number} deadline */
function countDown(deadline) {
  const seconds = Math.max(Math.ceil((deadline - performance.now()) / 1000), 0);
  byId("aside").textContent = `Your opponent has ${seconds} s to come back`;
  countdownTimer = setTimeout(() => countDown(deadline), 1000);
}

/**
 * Say how things stand, and offer what the player can do now.
 * @param {string} status
 * @param {object} [offer]
 * @param {string} [offer.action] The label of the button under the board, if it is to be shown.
 * @param {string} [offer.playable] The board, if its empty cells may be clicked.
 */
function showStatus(status, { action = "", playable = "" } = {}) {
  clearTimeout(countdownTimer);
  clearTimeout(focusTimer);
  say("status", status);
  say("again", action);
  byId("aside").textContent = "";
  byId("bot").hidden = true;
  byId("walk-away").hidden = true;
  document.title = `${status} · Snakehall`;
  for (const [index, cell] of cells.entries()) {
    cell.ariaDisabled = String(playable[index] !== EMPTY);
  }
  focusTimer = setTimeout(focusAction, FOCUS_AFTER_MS);
}

function focusAction() {
  const isTyping = document.activeElement instanceof HTMLInputElement;
  if (!isTyping) byId("again").focus();
}

/** @param {string} direction */
function moveFocus(direction) {
  const from = cells.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  const to = from < 0 ? MIDDLE_CELL : (from + FOCUS_STEPS[direction] + CELL_COUNT) % CELL_COUNT;
  cells[to].focus();
}

/** @param {number} cell */
function click(cell) {
  if (cells[cell].ariaDisabled === "false") seat.connection.send({ type: "click", cell });
}

byId("again").onclick = () => seat.connection.send({ type: "again" });
byId("again").onkeydown = (event) => {
  // A key that is still held from the last move must not press this button.
  if (event.repeat && event.key !== "Tab") event.preventDefault();
};
byId("walk-away").onclick = () => seat.connection.send({ type: "again", another: true });
byId("bot").onclick = () => seat.connection.send({ type: "bot" });
onDirectionKey(moveFocus);
addEventListener("keydown", (event) => {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  if (digit && isForTheGame(event)) click(Number(digit[1]) - 1);
});
