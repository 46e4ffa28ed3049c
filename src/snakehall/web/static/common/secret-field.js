// The part of the join form that helps someone whose own name has been refused.
import { byId, inputById } from "./dom.js";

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

  get typed() {
    return this.#input.value.trim();
  }
}
