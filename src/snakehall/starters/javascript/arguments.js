// Reads the command's arguments. There is nothing here that you need to change.
import { keptSecret } from "./secret-file.js";

const DEFAULT_PORT = 9001;
const USAGE = `Usage: npm start -- [ADDRESS] [NAME] [SECRET]
An address is a host, host:port, host:port/ROOM, or the URL of a room.`;

/**
 * Returns the URL, the name and the secret. The command's arguments replace the usual ones.
 * @param {string} usualAddress @param {string} usualName
 */
export function readArguments(usualAddress, usualName) {
  const given = process.argv.slice(2);
  if (given.includes("--help") || given.includes("-h")) {
    console.log(USAGE);
    process.exit(0);
  }
  const option = given.find((word) => word.startsWith("-"));
  if (option) {
    console.error(`There is no option ${option}.\n${USAGE}`);
    process.exit(1);
  }
  const startsWithAddress = /[.:/]|^localhost$/.test(given[0] ?? "");
  if (!startsWithAddress) given.unshift(usualAddress);
  const [address, name = usualName, secret = process.env.SNAKEHALL_SECRET] = given;
  return { url: websocketUrl(address), name, secret: secret || keptSecret(name) };
}

/**
 * Turns a host, host:port, host:port/ROOM or the URL of a room into its WebSocket's URL.
 * @param {string} address
 */
function websocketUrl(address) {
  const bare = address.replace(/[?#].*/s, "").replace(/\/+$/, "");
  let [, scheme, host, path] = bare.match(/^(?:(\w+):\/\/)?([^/]*)(.*)$/s);
  if (!scheme && !/:\d+$/.test(host)) host += `:${DEFAULT_PORT}`;

  const roomPage = path.match(/^(.*)\/(?:ws|play|watch)\/([^/]+)$/);
  if (roomPage) path = `${roomPage[1]}/ws/${roomPage[2]}`;
  else if (!scheme && /^\/[^/]+$/.test(path)) path = `/ws${path}`;
  else path += "/ws/{{ROOM}}"; // a proxy may serve the hall under a path
  const isSecure = scheme === "https" || scheme === "wss";
  return `${isSecure ? "wss" : "ws"}://${host}${path}`;
}
