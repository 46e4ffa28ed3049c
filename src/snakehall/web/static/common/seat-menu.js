// What a player can do with their seat: take a new name, move to another device, or sign out.
/** @import {Member} from "./members.js" */
import { byId, inputById, onSubmit, say } from "./dom.js";
import { fragmentFor } from "./links.js";
import { findUnlessPrivate, isSameMember } from "./regulars.js";
import { address, fetchRooms } from "./server.js";
import { isOwnComputer, remember, signedIn, signOut } from "./signed-in.js";

const NEEDS_SIGN_IN = "This name has saved code. On the other device, type your name and secret.";

export class SeatMenu {
  /** @type {Member | null} */
  #member = null;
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
      if (name === this.#member?.name) {
        closeDialogs();
      } else {
        rename(name);
      }
    });
    byId("offer-move").onclick = () => this.#offerMove();
    byId("sign-out").onclick = signOut;
    inputById("own-device").onchange = () => {
      const pupil = signedIn();
      if (pupil) remember(pupil, inputById("own-device").checked);
    };
    byId("link").onfocus = () => inputById("link").select();
    for (const button of document.querySelectorAll(".dismiss")) {
      button.addEventListener("click", closeDialogs);
    }
    addEventListener("keydown", (event) => {
      if (event.key === "Escape") closeDialogs();
    });
  }

  /**
   * Make this the menu of a member's seat, or hide it if there is no seat.
   * @param {Member | null} member
   */
  belongTo(member) {
    this.#member = member;
    say("own-secret", "");
    say("you", member?.name ?? "");
    closeDialogs();
  }

  /**
   * Show why what was asked for was refused.
   * @param {string} problem
   */
  refuse(problem) {
    say("not-renamed", problem);
    openDialog("rename"); // a lost connection may have closed it meanwhile
  }

  #isSignedIn() {
    const pupil = signedIn();
    return Boolean(pupil && this.#member && isSameMember(pupil, this.#member));
  }

  #toggle() {
    byId("signed-in").hidden = !this.#isSignedIn();
    inputById("own-device").checked = isOwnComputer();
    inputById("new-name").value = this.#member?.name ?? "";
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
    const member = this.#member;
    if (!here || !member) return;
    // Whoever finds this tab open must not be shown a secret that has come to open code.
    if (!this.#isSignedIn()) {
      const finding = await findUnlessPrivate(member, this.#room);
      if (!finding.member) {
        this.refuse(finding.profile.error ?? NEEDS_SIGN_IN);
        return;
      }
    }
    const fragment = fragmentFor(member);
    inputById("link").value = `${here.play_url}#${fragment}`;
    say("own-secret", member.secret);
    openDialog("move");
    // The secret goes in a body, since addresses end up in logs.
    const body = JSON.stringify({ fragment });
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
