// Python, in a worker that is replaced if a brain hangs it or breaks it.
/** @typedef {{text: string, line: number | null, endless: boolean}} Problem */
/** @typedef {{result: any, printed: string, problem: Problem | null, restarted?: boolean}} Reply */
import { byId } from "../common/dom.js";
import { address } from "../common/server.js";

// Python stops most endless loops itself. This is for those that it cannot.
const HUNG_MS = 5000;
const ALLOWED = ["python-worker.js", "link-worker.js"].map((name) =>
  address(`/static/code/${name}`),
);
const policy = /** @type {any} */ (globalThis).trustedTypes?.createPolicy("worker", {
  createScriptURL: (/** @type {string} */ url) => (ALLOWED.includes(url) ? url : null),
});

/** @param {string} name */
export function startWorker(name) {
  const url = address(`/static/code/${name}`);
  return new Worker(policy?.createScriptURL(url) ?? url, { type: "module" });
}

export class Python {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Promise<unknown>} */
  #queue;

  /** @param {(bytes: number) => void} [onProgress] */
  constructor(onProgress) {
    /** It fails with "download" or "browser". */
    this.ready = this.#queue = this.#start(onProgress);
  }

  /** One at a time. @param {string} method @param {...unknown} values @returns {Promise<Reply>} */
  call(method, ...values) {
    const request = { method, arguments: JSON.stringify(values) };
    const reply = this.#queue
      .catch(() => this.#start())
      .then(() => this.#ask(request, HUNG_MS))
      .catch((failure) => this.#recover(failure));
    this.#queue = reply.then(({ restarted }) => (restarted ? this.#start() : undefined));
    return reply;
  }

  /** @param {(bytes: number) => void} [onProgress] */
  async #start(onProgress) {
    if (typeof WebAssembly !== "object" || typeof Worker !== "function") throw "browser";
    this.#worker = startWorker("python-worker.js");
    return this.#ask({ folder: byId("loading").dataset.pyodide }, 0, onProgress);
  }

  /** @param {object} request @param {number} patienceMs @param {(bytes: number) => void} [onProgress] @returns {Promise<Reply>} */
  #ask(request, patienceMs, onProgress) {
    const worker = /** @type {Worker} */ (this.#worker);
    let timer = 0;
    return new Promise((resolve, reject) => {
      if (patienceMs) timer = setTimeout(() => reject("hung"), patienceMs);
      worker.onerror = (event) => {
        event.preventDefault();
        reject("browser");
      };
      worker.onmessage = ({ data }) => {
        if (data.loaded) onProgress?.(data.loaded);
        else if (data.failed) reject(data.failed);
        else resolve(JSON.parse(data.reply));
      };
      worker.postMessage(request);
    }).finally(() => clearTimeout(timer));
  }

  /** @param {string} failure @returns {Reply} */
  #recover(failure) {
    this.#worker?.terminate();
    const endless = failure === "hung";
    const text = endless
      ? ""
      : `Python itself has failed, and is starting again. Is there an endless recursion?\n${failure}`;
    return { result: null, printed: "", problem: { text, line: null, endless }, restarted: true };
  }
}
