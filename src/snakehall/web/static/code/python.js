// Python, in a worker that is replaced if a brain hangs it or breaks it.
//
// Calls wait their turn in a chain of promises. A call never fails: if the worker does, the reply
// has a problem that says so, and the next call waits for a new worker.
import { byId } from "../common/dom.js";
import { address } from "../common/server.js";

// Python stops most endless loops itself. This is for those that it cannot.
const HUNG_MS = 5000;
const CRASHED = "Python itself has failed, and is starting again. Is there an endless recursion?";

/** @typedef {{text: string, line: number | null, endless: boolean}} Problem */

/**
 * @typedef {object} Reply
 * @property {any} result
 * @property {string} printed
 * @property {Problem | null} problem
 * @property {boolean} [restarted] Whether Python has lost all that it had loaded.
 */

/**
 * Why Python failed: it could not be downloaded, this browser cannot run it, it did not answer in
 * time, or it raised an error of its own.
 * @typedef {"download" | "browser" | "hung" | "crashed"} FailureCode
 */

export class PythonFailure extends Error {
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
  return address(`/static/code/${fileName}`);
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
      return await withDeadline(this.#ask(request));
    } catch (failure) {
      this.#worker?.terminate();
      const problem = problemOf(/** @type {Error} */ (failure));
      return { result: null, printed: "", problem, restarted: true };
    }
  }

  /** @param {(bytes: number) => void} [onProgress] */
  async #start(onProgress) {
    if (typeof WebAssembly !== "object" || typeof Worker !== "function") {
      throw new PythonFailure("browser");
    }
    this.#worker = startWorker("python-worker.js");
    await this.#ask({ folder: byId("loading").dataset.pyodide }, onProgress);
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
        reject(new PythonFailure("browser"));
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
    const timer = setTimeout(() => reject(new PythonFailure("hung")), HUNG_MS);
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
  return { text: `${CRASHED}\n${failure.message}`, line: null, endless: false };
}
