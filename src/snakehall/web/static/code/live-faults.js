// What is wrong with a live brain. The console scrolls, so this stays beside the entry form.
/** @import {Reply} from "./python.js" */
import { byId, say } from "../common/dom.js";
import { problemWords } from "./console.js";

export class LiveFaults {
  /** Why the latest edit did not load. */
  #inLoading = "";
  /** The latest fault of the code that is playing. It is there until that code is replaced. */
  #inPlaying = "";
  #concerns = "";

  /** @param {Reply} reply The reply to loading an edit. */
  noteEdit({ problem }) {
    if (problem) {
      this.#inLoading = problemWords(problem);
      this.#show();
    } else {
      this.clear();
    }
  }

  /** @param {Reply} reply The reply to asking for a move. */
  noteMove({ problem, concerns }) {
    if (problem) this.#inPlaying = problemWords(problem);
    this.#concerns = concerns;
    this.#show();
  }

  clear() {
    this.#inLoading = "";
    this.#inPlaying = "";
    this.#concerns = "";
    this.#show();
  }

  #show() {
    const problem = this.#inLoading || this.#inPlaying;
    const pane = byId("live-problem");
    const isNew = pane.textContent !== problem;
    say("live-concerns", this.#concerns);
    say("live-problem", problem);
    byId("live-faults").hidden = !problem && !this.#concerns;
    // A traceback names the error at its end.
    if (isNew) pane.scrollTop = pane.scrollHeight;
  }
}
