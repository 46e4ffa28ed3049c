// The list beside the board.
/** @import {Standing, State} from "./protocol.js" */
import { byId, element, fill, flag } from "./dom.js";

/**
 * Live snakes come from the state. Those who are dead or away come from the last leaderboard.
 * @param {State} state @param {Standing[]} leaderboard @param {string | null} me @param {number} most
 */
export function showStandings(state, leaderboard, me, most) {
  const drawn = new Set(state.snakes.map(({ name }) => name));
  const absent = leaderboard.filter(
    ({ name, crowns }) => !drawn.has(name) && (crowns || name === me),
  );
  // In a round, the server's own ranking goes first: it knows the tie-breaks.
  const ranks = new Map(state.status.round?.leaders.map(({ name, rank }) => [name, rank]));
  const place = (/** @type {string} */ name) => ranks.get(name) ?? ranks.size + 1;
  const final = state.status.round?.phase === "over";
  const players = [
    ...state.snakes.map(({ name, crowns, country, color, alive, bot, body }) => ({
      name,
      crowns,
      country,
      color,
      alive,
      bot,
      length: alive ? body.length : 0,
    })),
    ...absent.map((player) => ({ ...player, color: "", alive: false, bot: false, length: 0 })),
  ]
    .sort((a, b) => place(a.name) - place(b.name) || b.crowns - a.crowns || b.length - a.length)
    .map((player, n) => ({ ...player, rank: (final && ranks.get(player.name)) || n + 1 }));
  const shown = players.slice(0, most);
  const mine = players.find(({ name }) => name === me);
  if (mine && !shown.includes(mine)) shown[most - 1] = mine;

  const list = byId("standings");
  list.classList.toggle("crowded", shown.length > 16);
  fill(list, [shown, me], () =>
    shown.map((player) => {
      const dot = element("span", { className: "dot" });
      dot.style.background = player.color;
      return element(
        "li",
        { className: player.name === me ? "me" : player.alive ? "" : "out" },
        element("span", { className: "rank" }, String(player.rank)),
        dot,
        element("bdi", {}, player.name),
        player.bot ? element("span", { title: "A house bot" }, "⚙") : flag(player.country),
        element(
          "span",
          { className: "won", title: "Crowns" },
          player.crowns ? `♛${player.crowns}` : "",
        ),
        element(
          "span",
          { className: "size", title: "Length" },
          player.alive ? String(player.length) : "–",
        ),
      );
    }),
  );
}
