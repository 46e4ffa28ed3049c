// /play/ROOM, for tic-tac-toe.
/** @import {MatchState as Match} from "../common/protocol.js" */
import { byId, element, say } from "../common/dom.js";
import { Seat } from "../common/seat.js";
import { isForTheGame, onDirectionKey } from "../common/steering.js";
import { paint } from "./board.js";
import { MatchWall } from "./match-wall.js";

/** @type {Record<string, number>} */
const FOCUS_STEPS = { up: 6, right: 1, down: 3, left: 8 };
// The key that made the last move is often pressed twice, and must not land on Rematch.
const FOCUS_AFTER_MS = 1000;

const cells = Array.from({ length: 9 }, (_, n) =>
  element("button", { className: "cell", onclick: () => click(n) }),
);
byId("grid").append(...cells);
const wall = new MatchWall();
/** @type {Match | null} */
let latest = null;
let [countdown, focusing] = [0, 0];

const seat = new Seat((message) => {
  if (message.type !== "hello") showBoardOrWall();
  if (message.type === "matches") wall.show(message.matches);
  if (message.type === "match") showMatch(message);
  if (message.type === "waiting") showWaiting();
  if (message.type === "opponent_left") showAlone();
}, showBoardOrWall);

function showBoardOrWall() {
  byId("match").hidden = seat.name === null;
  byId("matches").hidden = byId("full").hidden;
}

function showWaiting() {
  latest = null;
  paint(byId("grid"), { board: ".........", line: null });
  say("x", `✕ ${seat.name}`);
  say("o", "◯ …");
  offer("Waiting for an opponent…", "");
  byId("bot").hidden = false;
}

/** @param {Match} match */
function showMatch(match) {
  const { turn, you, rematch, away_s } = match;
  latest = match;
  paint(byId("grid"), match);
  say("x", `✕ ${match.x}${you === "x" ? " (you)" : ""}`);
  say("o", `◯ ${match.o}${you === "o" ? " (you)" : ""}`);
  if (turn) {
    offer(turn === you ? "Your turn" : "Their turn", "", turn === you ? match.board : "");
    if (away_s !== undefined) countDown(performance.now() + away_s * 1000);
  } else if (away_s !== undefined) {
    showAlone();
  } else if (you && rematch.includes(you)) {
    offer("Waiting for their answer…", "");
  } else {
    offer(verdict(match), rematch.length ? "Accept the rematch" : "Rematch");
  }
}

/** The result of a finished game stays on the screen. */
function showAlone() {
  if (!latest || latest.turn) return offer("Your opponent left", "Find another");
  offer(verdict(latest), "Find another");
  const wasAway = latest.forfeit && latest.winner !== latest.you;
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
  countdown = setTimeout(() => countDown(deadline), 1000);
}

/** @param {string} status @param {string} action for the button, if any @param {string} playable the board, if a click is due */
function offer(status, action, playable = "") {
  clearTimeout(countdown);
  clearTimeout(focusing);
  say("status", status);
  say("again", action);
  byId("aside").textContent = "";
  byId("bot").hidden = true;
  document.title = `${status} · Snakehall`;
  cells.forEach((cell, n) => {
    cell.ariaDisabled = String(playable[n] !== ".");
  });
  focusing = setTimeout(() => {
    if (!(document.activeElement instanceof HTMLInputElement)) byId("again").focus();
  }, FOCUS_AFTER_MS);
}

/** @param {number} cell */
function click(cell) {
  if (cells[cell].ariaDisabled === "false") seat.connection.send({ type: "click", cell });
}

byId("again").onclick = () => seat.connection.send({ type: "again" });
byId("again").onkeydown = (event) => {
  if (event.repeat && event.key !== "Tab") event.preventDefault();
};
byId("bot").onclick = () => seat.connection.send({ type: "bot" });
onDirectionKey((direction) => {
  const at = cells.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  cells[at < 0 ? 4 : (at + FOCUS_STEPS[direction]) % 9].focus();
});
addEventListener("keydown", (event) => {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  if (digit && isForTheGame(event)) click(Number(digit[1]) - 1);
});
