// The part of the join form that helps someone whose own name has been refused.
import { byId, inputById } from "./dom.js";

const WORDS_AND_A_NUMBER = /^[a-z]+[ -]+[a-z]+[ -]+[a-z]+[ -]+\d\d$/i;

export class SecretField {
  #input = inputById("secret");

  constructor() {
    // A secret that was typed for one name must not become another's.
    inputById("name").addEventListener("input", () => this.hide());
  }

  show() {
    byId("reclaim").hidden = false;
    byId("join").classList.add("reclaiming");
  }

  hide() {
    byId("reclaim").hidden = true;
    byId("join").classList.remove("reclaiming");
    this.#input.value = "";
  }

  /** Return what the typed secret may mean. In the host's kind, capitals and spaces don't count. */
  readings() {
    const typed = this.#input.value.trim();
    if (!typed) return [];
    if (!WORDS_AND_A_NUMBER.test(typed)) return [typed];
    return [typed.toLowerCase().replace(/[ -]+/g, "-"), typed];
  }
}
