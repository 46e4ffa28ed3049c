// /play/ROOM, for tic-tac-toe.
/** @import {MatchState as Match} from "./protocol.js" */
import { byId, element } from "./dom.js";
import { Seat } from "./seat.js";
import { isForTheGame, onDirectionKey } from "./steering.js";
import { paint } from "./tictactoe-board.js";

/** @type {Record<string, number>} */
const FOCUS_STEPS = { up: 6, right: 1, down: 3, left: 8 };

const cells = Array.from({ length: 9 }, (_, n) =>
  element("button", { className: "cell", onclick: () => click(n) }),
);
byId("grid").append(...cells);

const seat = new Seat((message) => {
  byId("match").hidden = seat.name === null;
  if (message.type === "waiting") {
    paint(byId("grid"), { board: ".........", line: null });
    [byId("x").textContent, byId("o").textContent] = [`✕ ${seat.name}`, "◯ …"];
    offer("Waiting for an opponent…", "");
    byId("bot").hidden = false;
  } else if (message.type === "match") {
    showMatch(message);
  } else if (message.type === "opponent_left") {
    offer("Your opponent left", "Find another");
  }
});

/** @param {Match} match */
function showMatch(match) {
  const { turn, you, winner, rematch } = match;
  paint(byId("grid"), match);
  byId("x").textContent = `✕ ${match.x}${you === "x" ? " (you)" : ""}`;
  byId("o").textContent = `◯ ${match.o}${you === "o" ? " (you)" : ""}`;
  if (turn) {
    offer(turn === you ? "Your turn" : "Their turn", "", turn === you ? match.board : "");
  } else if (you && rematch.includes(you)) {
    offer("Waiting for their answer…", "");
  } else {
    const verdict = winner === you ? "You win!" : "You lose";
    offer(winner ? verdict : "It's a tie", rematch.length ? "Accept the rematch" : "Rematch");
  }
}

/** @param {string} status @param {string} action for the button, if any @param {string} playable the board, if a click is due */
function offer(status, action, playable = "") {
  byId("status").textContent = status;
  document.title = `${status} · Snakehall`;
  cells.forEach((cell, n) => {
    cell.ariaDisabled = String(playable[n] !== ".");
  });
  byId("bot").hidden = true;
  const again = byId("again");
  [again.textContent, again.hidden] = [action, !action];
  if (action) again.focus();
}

/** @param {number} cell */
function click(cell) {
  if (cells[cell].ariaDisabled === "false") seat.connection.send({ type: "click", cell });
}

byId("again").onclick = () => seat.connection.send({ type: "again" });
byId("bot").onclick = () => seat.connection.send({ type: "bot" });
onDirectionKey((direction) => {
  const at = cells.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  cells[at < 0 ? 4 : (at + FOCUS_STEPS[direction]) % 9].focus();
});
addEventListener("keydown", (event) => {
  const digit = /^(?:Digit|Numpad)([1-9])$/.exec(event.code);
  if (digit && isForTheGame(event)) click(Number(digit[1]) - 1);
});
