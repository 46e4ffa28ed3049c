// As much of a browser as the pages' modules with no DOM need, in front of a real server.

const server = process.env.SNAKEHALL_URL;
const realFetch = fetch;

/** What becomes of each save: "arrives", "is lost", or "loses its answer". */
export const network = { save: "arrives" };

/** Give the modules another computer's storage. Return that, so that a test can come back to it. */
export function sitAt(storage = newStorage()) {
  globalThis.localStorage = storage;
  network.save = "arrives";
  return storage;
}

/** Make a call of the host's. */
export async function asHost(path, body = {}) {
  const headers = { Authorization: `Bearer ${process.env.SNAKEHALL_ADMIN_TOKEN}` };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  return (await realFetch(`${server}/api${path}`, options)).json();
}

function newStorage() {
  const items = Object.create({
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
    removeItem: (key) => delete items[key],
  });
  return items;
}

globalThis.location = { pathname: "/code" };
globalThis.fetch = async (url, options) => {
  const fate = url.endsWith("/save") ? network.save : "arrives";
  if (fate === "is lost") throw new Error("the request was lost");
  const response = await realFetch(server + url.slice(url.lastIndexOf("/api/")), options);
  if (fate === "loses its answer") throw new Error("the answer was lost");
  return response;
};
