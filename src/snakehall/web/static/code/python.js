// Python, in a worker that is replaced if a brain hangs it or breaks it.
//
// Calls wait their turn in a chain of promises. A call never fails: if the worker does, the reply
// has a problem that says so, and the next call waits for a new worker.
import { byId, say } from "../common/dom.js";
import { ownFile } from "../common/server.js";

// Python stops most endless loops itself. This is for those that it cannot.
const HUNG_MS = 4000;
const LAST_CHANCE_MS = 1000;
const NOT_DOWNLOADED = "Python could not be downloaded from the server.";
const TOO_DEEP = /call stack|recursion/i;

/** @typedef {{text: string, line: number | null, endless: boolean}} Problem */

/**
 * @typedef {object} Reply
 * @property {any} result
 * @property {string} printed
 * @property {Problem | null} problem
 * @property {string} concerns What is wrong with the brain's moves so far, or "".
 * @property {boolean} [restarted] Whether Python has lost all that it had loaded.
 * @property {FailureCode} [unavailable] Why Python did not start. The brain has not run at all.
 */

/**
 * Why Python failed: it could not be downloaded, this browser cannot run it, it did not start for
 * another reason, it did not answer in time, or it raised an error of its own.
 * @typedef {"download" | "browser" | "start" | "hung" | "crashed"} FailureCode
 */

class PythonFailure extends Error {
  /**
   * @param {FailureCode} code
   * @param {string} detail
   */
  constructor(code, detail = code) {
    super(detail);
    this.code = code;
  }
}

// The page's Trusted Types rule lets a worker start only through this policy.
const WORKER_URLS = [workerUrl("python-worker.js"), workerUrl("link-worker.js")];
const workerPolicy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("worker", {
  createScriptURL: (/** @type {string} */ url) => (WORKER_URLS.includes(url) ? url : null),
});

/** @param {string} fileName */
function workerUrl(fileName) {
  return ownFile(`code/${fileName}`);
}

/** @param {string} fileName */
export function startWorker(fileName) {
  const url = workerUrl(fileName);
  return new Worker(workerPolicy?.createScriptURL(url) ?? url, { type: "module" });
}

export class Python {
  /** @type {Worker | undefined} */
  #worker;
  /**
   * It settles when the worker is free, and is rejected if the worker could not start.
   * @type {Promise<unknown>}
   */
  #free;

  /** @param {(bytes: number) => void} [onProgress] Is told how much has been downloaded. */
  constructor(onProgress) {
    /** It resolves once Python has started, or is rejected with a `PythonFailure`. */
    this.ready = this.#start(onProgress);
    this.#free = this.ready;
  }

  /**
   * Call a method of the workbench, after the calls before it have been answered.
   * @param {string} method
   * @param {...unknown} values
   * @returns {Promise<Reply>}
   */
  call(method, ...values) {
    const reply = this.#callAfter(this.#free, { method, arguments: JSON.stringify(values) });
    this.#free = reply.then(async ({ restarted }) => {
      if (restarted) await this.#start();
    });
    this.#free.catch(() => {}); // the next call tries again, and tells of it
    return reply;
  }

  /**
   * @param {Promise<unknown>} free
   * @param {object} request
   * @returns {Promise<Reply>}
   */
  async #callAfter(free, request) {
    try {
      // A worker that could not start gets another try.
      await free.catch(() => this.#start());
    } catch (error) {
      const failure = /** @type {PythonFailure} */ (error);
      const problem = { text: whyNotStarted(failure), line: null, endless: false };
      return { ...lostPython(problem), unavailable: failure.code ?? "start" };
    }
    try {
      return await withDeadline(this.#ask(request));
    } catch (failure) {
      this.#worker?.terminate();
      return lostPython(problemOf(/** @type {Error} */ (failure)));
    }
  }

  /** @param {(bytes: number) => void} [onProgress] */
  async #start(onProgress) {
    if (typeof WebAssembly !== "object" || typeof Worker !== "function") {
      throw new PythonFailure("browser");
    }
    this.#worker = startWorker("python-worker.js");
    try {
      await this.#ask({ folder: byId("loading").dataset.pyodide }, onProgress);
    } catch (failure) {
      this.#worker.terminate();
      // A browser does not say whether a script failed to download, or failed in another way.
      throw (await isServerAnswering()) ? failure : new PythonFailure("download");
    }
  }

  /**
   * @param {object} request
   * @param {(bytes: number) => void} [onProgress]
   * @returns {Promise<Reply>}
   */
  #ask(request, onProgress) {
    const worker = /** @type {Worker} */ (this.#worker);
    return new Promise((resolve, reject) => {
      worker.onerror = (event) => {
        event.preventDefault();
        // A browser that has no modules in its workers stumbles over `import`.
        const code = /SyntaxError/.test(event.message) ? "browser" : "start";
        reject(new PythonFailure(code, event.message ?? "Its script did not load."));
      };
      worker.onmessage = ({ data }) => {
        if ("loaded" in data) {
          onProgress?.(data.loaded);
        } else if ("failed" in data) {
          reject(new PythonFailure(data.failed, data.detail));
        } else {
          resolve(JSON.parse(data.reply));
        }
      };
      worker.postMessage(request);
    });
  }
}

/**
 * Wait for a reply, or fail if it takes so long that Python must have hung.
 * @param {Promise<Reply>} reply
 * @returns {Promise<Reply>}
 */
function withDeadline(reply) {
  return new Promise((resolve, reject) => {
    // A computer that wakes from sleep finds the first wait over, through no fault of the brain's.
    let timer = setTimeout(() => {
      timer = setTimeout(() => reject(new PythonFailure("hung")), LAST_CHANCE_MS);
    }, HUNG_MS);
    reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * @param {Error} failure
 * @returns {Problem}
 */
function problemOf(failure) {
  if (failure instanceof PythonFailure && failure.code === "hung") {
    return { text: "", line: null, endless: true };
  }
  const hint = TOO_DEEP.test(failure.message) ? " Is there an endless recursion?" : "";
  const text = `Python itself has failed, and is starting again.${hint}\n${failure.message}`;
  return { text, line: null, endless: false };
}

/**
 * @param {Problem} problem
 * @returns {Reply}
 */
function lostPython(problem) {
  return { result: null, printed: "", problem, concerns: "", restarted: true };
}

async function isServerAnswering() {
  try {
    const response = await fetch(workerUrl("python-worker.js"), { cache: "no-store" });
    return response.ok;
  } catch {
    return false;
  }
}

/** @param {PythonFailure} failure */
function whyNotStarted({ code, message }) {
  if (code === "download") return NOT_DOWNLOADED;
  if (code === "browser") return "This browser is too old to run Python.";
  return `Python could not start. ${message}`;
}

/**
 * Say why the page could not get ready.
 * @param {unknown} failure
 */
export async function explainFailure(failure) {
  byId("loading").hidden = true;
  if (failure instanceof PythonFailure && failure.code === "browser") {
    byId("too-old").hidden = false;
  } else if (failure instanceof PythonFailure) {
    say("trouble", `${whyNotStarted(failure)} Try reloading the page.`);
  } else if (await isServerAnswering()) {
    say("trouble", `This page could not start. Try reloading it. ${failure}`);
  } else {
    say("trouble", "The server is not answering. Check your connection, and reload the page.");
  }
}
