// What a player can do with their seat: swap it for a new name, or move it to another device.
import { byId, inputById, say } from "./dom.js";
import { seatFragment } from "./secrets.js";
import { address, describeRoom } from "./server.js";

export class SeatMenu {
  #name = "";
  #room;

  /** @param {string} room @param {(name: string) => void} rename */
  constructor(room, rename) {
    this.#room = room;
    byId("you").onclick = () => {
      inputById("new-name").value = this.#name;
      say("not-renamed", "");
      show(byId("rename").hidden ? "rename" : "");
    };
    byId("rename").onsubmit = (event) => {
      event.preventDefault();
      const name = inputById("new-name").value.trim();
      if (name === this.#name) show("");
      else rename(name);
    };
    byId("offer-move").onclick = () => this.#offerMove();
    byId("link").onfocus = () => inputById("link").select();
    for (const button of document.querySelectorAll(".dismiss"))
      button.addEventListener("click", () => show(""));
    addEventListener("keydown", ({ key }) => key === "Escape" && show(""));
  }

  /** @param {string | null} name */
  belongTo(name) {
    this.#name = name ?? "";
    say("you", this.#name);
    show("");
  }

  /** @param {string} problem */
  refuse(problem) {
    say("not-renamed", problem);
  }

  #offerMove() {
    const fragment = seatFragment(this.#room, this.#name);
    describeRoom(this.#room, async ({ play_url }) => {
      inputById("link").value = `${play_url}#${fragment}`;
      show("move");
      // In a body, since addresses end up in logs.
      const body = JSON.stringify({ fragment });
      const code = await fetch(address(`/qr/${this.#room}.svg`), { method: "POST", body });
      byId("seat-qr").setAttribute("src", URL.createObjectURL(await code.blob()));
    });
  }
}

/** @param {"rename" | "move" | ""} dialog */
function show(dialog) {
  for (const id of ["rename", "move"]) byId(id).hidden = id !== dialog;
  // Or Space, which plays again, would open the menu.
  if (!dialog) byId("you").blur();
}
