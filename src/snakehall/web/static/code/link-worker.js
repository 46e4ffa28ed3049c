// A room's connection, in a worker: there, a background tab's timers are not slowed.
import { Connection } from "../common/connection.js";

/** @type {Connection | undefined} */
let connection;
globalThis.onmessage = ({ data }) => {
  if (connection) return connection.send(data);
  connection = new Connection(
    data,
    {
      receive: (message) => postMessage({ message }),
      troubled: (trouble) => postMessage({ trouble }),
      ended: (ended) => postMessage({ ended }),
    },
    "state",
  );
};
