// A Web Worker with Python in it.
//
// The page's first request is `{folder}`, which says where Pyodide is. Each later one is
// `{method, arguments}`, a call of snakehall.editor.workbench.Workbench. The worker answers with
// `{reply}` or `{failed, detail}`, and tells of its downloads with `{loaded}`.
/** @import {FailureCode} from "./python.js" */
import { address } from "../common/server.js";

const LONGEST_THINKING_MS = 2000;
const NO_SIGNAL = 0;
const SIGINT = 2;

/** @type {any} */
let workbench;
/** When the brain that is thinking will be interrupted. */
let deadline = Infinity;
let loadedBytes = 0;

// Pyodide reads item 0 of this for signals, and expects memory that another thread writes to.
// Shared memory needs HTTPS, so this stand-in looks at the clock instead.
const signals = {
  get 0() {
    if (performance.now() < deadline) return NO_SIGNAL;
    deadline = Infinity;
    return SIGINT;
  },
  set 0(_signal) {},
};

/** @param {boolean} thinking Whether the brain's own code is starting, or has stopped. */
function timeThinking(thinking) {
  deadline = thinking ? performance.now() + LONGEST_THINKING_MS : Infinity;
}

/**
 * @param {FailureCode} code
 * @param {unknown} [error]
 */
function reportFailure(code, error = code) {
  postMessage({ failed: code, detail: String(error) });
}

/**
 * Say why Python did not start. Only a program that it cannot read shows that a browser is old.
 * @param {unknown} error
 * @returns {FailureCode}
 */
function causeOf(error) {
  const isUnreadable = error instanceof SyntaxError || error instanceof WebAssembly.CompileError;
  return isUnreadable ? "browser" : "start";
}

/** @returns {never} */
function giveUpDownloading() {
  reportFailure("download");
  throw new Error("a download failed");
}

/** Wrap `fetch`, so that the page hears how Pyodide's own downloads are going. */
function watchDownloads() {
  const plainFetch = fetch;
  globalThis.fetch = async (...request) => {
    const response = await plainFetch(...request).catch(giveUpDownloading);
    if (!response.ok) giveUpDownloading();
    countBytes(response.clone()).catch(giveUpDownloading);
    return response;
  };
}

/** @param {Response} response */
async function countBytes(response) {
  if (!response.body) return;
  const reader = response.body.getReader();
  let piece = await reader.read();
  while (!piece.done) {
    loadedBytes += piece.value.length;
    postMessage({ loaded: loadedBytes });
    piece = await reader.read();
  }
}

/** Report a program that this browser cannot compile. Pyodide would log it, and wait for ever. */
function watchCompiling() {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (...module) => {
    try {
      return await instantiate(...module);
    } catch (error) {
      reportFailure(causeOf(error), error);
      throw error;
    }
  };
}

/**
 * Start Python with Snakehall's own packages in it, and return its workbench.
 * @param {string} folder
 */
async function startWorkbench(folder) {
  watchDownloads();
  watchCompiling();
  const ownPackages = await fetch(address("/code/snakehall.zip"));
  const indexURL = address(`/code/${folder}/`);
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const python = await loadPyodide({ indexURL, env: { PYTHONHASHSEED: "0" } });
  python.unpackArchive(await ownPackages.arrayBuffer(), "zip");
  python.setStdin({ error: true });
  python.setInterruptBuffer(signals);
  python.runPython("import sys; sys.breakpointhook = lambda: None");
  return python.pyimport("snakehall.editor.workbench").Workbench(timeThinking);
}

/** @param {string} folder */
async function start(folder) {
  try {
    workbench = await startWorkbench(folder);
    postMessage({ reply: "{}" });
  } catch (error) {
    reportFailure(causeOf(error), error);
  }
}

/**
 * @param {string} method
 * @param {string} argumentsJson
 */
function call(method, argumentsJson) {
  try {
    postMessage({ reply: workbench.call(method, argumentsJson) });
  } catch (error) {
    reportFailure("crashed", error);
  }
}

globalThis.onmessage = ({ data }) => {
  if (data.folder) {
    start(data.folder);
  } else {
    call(data.method, data.arguments);
  }
};
