// A Web Worker with Python in it. Each request is a call of snakehall.editor.workbench.Workbench.
import { address } from "../common/server.js";

const LONGEST_CALL_MS = 2000;
const SIGINT = 2;
let deadline = Infinity;

// Pyodide looks here for signals. Shared memory needs HTTPS, so we look at the clock instead.
const signals = {
  get 0() {
    if (performance.now() < deadline) return 0;
    deadline = Infinity;
    return SIGINT;
  },
  set 0(_) {},
};

/** Counts the bytes of Pyodide's own downloads. */
function reportProgress() {
  const plainFetch = fetch;
  let loaded = 0;
  globalThis.fetch = async (...request) => {
    const response = await plainFetch(...request).catch(giveUp);
    if (!response.ok) giveUp();
    const reader = response.clone().body?.getReader();
    (async () => {
      for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
        loaded += piece.value.length;
        postMessage({ loaded });
      }
    })().catch(giveUp);
    return response;
  };
}

/** @returns {never} */
function giveUp() {
  postMessage({ failed: "download" });
  throw new Error("a download failed");
}

/** @param {string} folder */
async function start(folder) {
  reportProgress();
  const [indexURL, ours] = [
    address(`/code/${folder}/`),
    await fetch(address("/code/snakehall.zip")),
  ];
  // Pyodide only logs a program that this browser cannot compile, and then waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...module) =>
    instantiate(...module).catch((error) => {
      postMessage({ failed: "browser" });
      throw error;
    });
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const python = await loadPyodide({ indexURL, env: { PYTHONHASHSEED: "0" } });
  python.unpackArchive(await ours.arrayBuffer(), "zip");
  python.setStdin({ error: true });
  python.setInterruptBuffer(signals);
  python.runPython("import sys; sys.breakpointhook = lambda: None");
  return python
    .pyimport("snakehall.editor.workbench")
    .Workbench((/** @type {boolean} */ thinking) => {
      deadline = thinking ? performance.now() + LONGEST_CALL_MS : Infinity;
    });
}

/** @type {any} */
let workbench;
globalThis.onmessage = async ({ data }) => {
  try {
    if (data.folder) workbench = await start(data.folder);
    postMessage({ reply: data.folder ? "{}" : workbench.call(data.method, data.arguments) });
  } catch (error) {
    postMessage({ failed: data.folder ? "browser" : String(error) });
  }
};
