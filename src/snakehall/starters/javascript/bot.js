import WebSocket from "ws";

const [address = "{{ADDRESS}}", name = "{{NAME}}"] = process.argv.slice(2);

// Indexed by direction: 0 up, 1 right, 2 down, 3 left.
const DX = [0, 1, 0, -1];
const DY = [-1, 0, 1, 0];

/**
 * Called once a tick. Edit this: it heads for the oldest food, and looks out for nothing.
 * @param {{foods: number[][], snakes: object[], width: number, height: number}} state
 * @param {{body: number[][], dir: number}} me
 */
function move(state, me) {
  const [x, y] = me.body[0];
  const [foodX, foodY] = state.foods[0] ?? [x, y];
  const distance = (way) => Math.abs(x + DX[way] - foodX) + Math.abs(y + DY[way] - foodY);
  const ways = [0, 1, 2, 3].filter((way) => way !== (me.dir + 2) % 4);
  return ways.sort((a, b) => distance(a) - distance(b))[0];
}

/** @param {string} reason */
function quit(reason) {
  console.error(reason);
  process.exit(1);
}

const server = new WebSocket(address);
const send = (message) => server.send(JSON.stringify(message));

server.on("open", () => send({ type: "join", username: name }));
server.on("error", (error) =>
  quit(`Cannot reach ${address}. Is the server running? (${error.code ?? error.message})`),
);
server.on("close", () => quit("The server closed the connection."));
server.on("message", (data) => {
  const message = JSON.parse(data);
  if (message.type === "joined") console.log(`Playing as ${name}`);
  if (message.type === "error") quit(`The server says: ${message.hint}`);
  if (message.type === "death" && message.name === name) send({ type: "respawn" });
  if (message.type === "state") {
    const me = message.snakes.find((snake) => snake.name === name && snake.alive);
    if (me) send({ type: "turn", dir: move(message, me) });
  }
});
