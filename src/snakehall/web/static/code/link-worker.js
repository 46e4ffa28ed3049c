// A room's connection, in a worker: there, a background tab's timers are not slowed.
//
// The page's first message is the room's name. Each later one is sent on to the server.
import { Connection } from "../common/connection.js";

/** @type {import("../common/connection.js").Listener} */
const toThePage = {
  receive: (message) => postMessage({ message }),
  troubled: (trouble) => postMessage({ trouble }),
  ended: (ended) => postMessage({ ended }),
};

/** @type {Connection | undefined} */
let connection;

globalThis.onmessage = ({ data }) => {
  if (connection) {
    connection.send(data);
  } else {
    connection = new Connection(data, toThePage, "state");
  }
};
