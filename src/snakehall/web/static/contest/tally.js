// The page at /watch/ROOM/challenges: how many have passed each challenge, and never who.
import { byId, poll } from "../common/dom.js";
import { fetchJson } from "../common/server.js";

const REFRESH_MS = 2000;
const SHORTEST_SCALE = 10;

async function refresh() {
  /** @type {{passed: Record<string, number>}} */
  const { passed } = await fetchJson(`/api/rooms/${byId("tally").dataset.room}/challenges`);
  const max = Math.max(SHORTEST_SCALE, ...Object.values(passed));
  for (const [id, count] of Object.entries(passed)) {
    byId(`count-${id}`).textContent = String(count);
    Object.assign(byId(`bar-${id}`), { max, value: count });
  }
}

poll(refresh, REFRESH_MS);
