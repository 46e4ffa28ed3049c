// What a player can do with their seat: give it a new name, or move it to another device.
import { byId, inputById, onSubmit, say } from "./dom.js";
import { personFragments } from "./links.js";
import { address, fetchRooms } from "./server.js";

export class SeatMenu {
  #name = "";
  #room;

  /**
   * @param {string} room
   * @param {(name: string) => void} rename Asks the server to give the seat a new name.
   */
  constructor(room, rename) {
    this.#room = room;
    byId("you").onclick = () => this.#toggle();
    onSubmit("rename", () => {
      const name = inputById("new-name").value.trim();
      if (name === this.#name) {
        closeDialogs();
      } else {
        rename(name);
      }
    });
    byId("offer-move").onclick = () => this.#offerMove();
    byId("link").onfocus = () => inputById("link").select();
    for (const button of document.querySelectorAll(".dismiss")) {
      button.addEventListener("click", closeDialogs);
    }
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") closeDialogs();
    });
  }

  /**
   * Make this the menu of the seat with this name, or hide it if there is no seat.
   * @param {string | null} name
   */
  belongTo(name) {
    this.#name = name ?? "";
    say("you", this.#name);
    closeDialogs();
  }

  /**
   * Show why the new name was refused.
   * @param {string} problem
   */
  refuse(problem) {
    say("not-renamed", problem);
  }

  #toggle() {
    inputById("new-name").value = this.#name;
    say("not-renamed", "");
    if (byId("rename").hidden) {
      openDialog("rename");
    } else {
      closeDialogs();
    }
  }

  async #offerMove() {
    const rooms = (await fetchRooms().catch(console.warn)) ?? [];
    const here = rooms.find((room) => room.name === this.#room);
    if (!here) return;
    const roomNames = rooms.map((room) => room.name);
    const { whole, scannable } = personFragments(this.#name, this.#room, roomNames);
    inputById("link").value = `${here.play_url}#${whole}`;
    byId("partial-qr").hidden = scannable === whole;
    openDialog("move");
    // The secrets go in a body, since addresses end up in logs.
    const body = JSON.stringify({ fragment: scannable });
    const response = await fetch(address(`/qr/${this.#room}.svg`), { method: "POST", body });
    byId("seat-qr").setAttribute("src", URL.createObjectURL(await response.blob()));
  }
}

/** @param {"rename" | "move"} id */
function openDialog(id) {
  byId("rename").hidden = id !== "rename";
  byId("move").hidden = id !== "move";
}

function closeDialogs() {
  byId("rename").hidden = true;
  byId("move").hidden = true;
  // Space plays again. If this button kept the focus, Space would open the menu as well.
  byId("you").blur();
}
