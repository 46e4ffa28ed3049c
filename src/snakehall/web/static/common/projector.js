// What every projector page does: stay connected, invite people, and fill the screen.
/** @import {Message} from "./protocol.js" */
/** @import {Room} from "./types.js" */
import { Connection } from "./connection.js";
import { byId, element, say, sleep } from "./dom.js";
import { address, describeRoom, fetchRooms, SUBJECT as ROOM } from "./server.js";

const CLOSED_POLL_MS = 3000;

/**
 * Watch the page's room, and pass each of its messages to `receive`.
 * @param {(message: Message) => void} receive
 */
export function project(receive) {
  const connection = new Connection(ROOM, {
    receive(message) {
      if (message.type === "hello") {
        byId("stopped").hidden = true;
        document.body.classList.remove("room-closed");
        // The server may have come back on another network, so its address is asked for again.
        describeRoom(ROOM, showInvitation);
      }
      receive(message);
    },
    troubled: (trouble) => say("offline", trouble),
    ended(title, code) {
      say("stopped-title", title);
      byId("stopped").hidden = false;
      if (code === "blocked" || code === "kicked") return;
      document.body.classList.add("room-closed");
      reloadWhenRoomIsBack();
    },
  });
  byId("try-again").onclick = () => connection.open();
  addEventListener("dblclick", fillScreen);
}

function fillScreen() {
  const page = /** @type {any} */ (document.documentElement);
  // An iPad has only the prefixed method, and an iPhone has neither.
  const request = page.requestFullscreen ?? page.webkitRequestFullscreen;
  request?.call(page);
}

/** Wait for the host to make the room again. Asking over HTTP keeps the connections list clean. */
async function reloadWhenRoomIsBack() {
  let isBack = false;
  while (!isBack) {
    await sleep(CLOSED_POLL_MS);
    const rooms = await fetchRooms().catch(() => []);
    isBack = rooms.some((room) => room.name === ROOM && !room.broken);
  }
  location.reload();
}

/** @param {Room} room */
function showInvitation(room) {
  // An address that is too long for one line breaks before its /play/.
  const shortUrl = room.play_url.replace("http://", "");
  const breakAt = shortUrl.lastIndexOf("/play/");
  byId("address").replaceChildren(
    shortUrl.slice(0, breakAt),
    element("wbr"),
    shortUrl.slice(breakAt),
  );
  byId("summary").textContent = room.summary;
  // The query only makes the browser fetch a new picture when the address has changed.
  byId("qr").setAttribute("src", address(`/qr/${ROOM}.svg?${encodeURIComponent(room.play_url)}`));
}
