// What every projector page does: stay connected, invite people, and fill the screen.
/** @import {Message} from "./protocol.js" */
import { Connection } from "./connection.js";
import { byId, element, say } from "./dom.js";
import { address, describeRoom, fetchRooms, SUBJECT as ROOM } from "./server.js";

const CLOSED_POLL_MS = 3000;

/** @param {(message: Message) => void} receive */
export function project(receive) {
  const connection = new Connection(ROOM, {
    receive(message) {
      // The server may have come back on another network.
      if (message.type === "hello") invite();
      receive(message);
    },
    troubled: (trouble) => say("offline", trouble),
    ended(title, code) {
      say("stopped-title", title);
      byId("stopped").hidden = false;
      if (code !== "blocked" && code !== "kicked") awaitRoom();
    },
  });
  byId("try-again").onclick = () => connection.open();
  addEventListener("dblclick", () => {
    // An iPad has only the prefixed one, and an iPhone neither.
    const page = /** @type {any} */ (document.documentElement);
    (page.requestFullscreen ?? page.webkitRequestFullscreen)?.call(page);
  });
}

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
