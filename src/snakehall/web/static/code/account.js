// The pupil who is signed in, and what she can do about that: sign out, or correct her name.
/** @import {Pupil} from "../common/signed-in.js" */
/** @import {CodeEditor} from "./editor.js" */
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { rename } from "../common/members.js";
import { findByTyped, forgetRegular } from "../common/regulars.js";
import { onSignOut, remember, signedIn, signOut } from "../common/signed-in.js";
import { CodeKeeper } from "./keeping.js";
import { SignInDialog } from "./sign-in.js";

const WOULD_LOSE_WORK =
  "Your last changes are not saved, and this browser cannot keep them. Leave them all the same?";

/**
 * What an account needs of the page.
 * @typedef {object} Page
 * @property {() => void} changed Is told when someone has signed in or out, or has a new name.
 * @property {(pupil: Pupil) => Promise<void>} arrived Is told who has signed in, and may ask her things.
 * @property {() => void} left Is told to clear away whatever the last pupil was doing.
 */

export class Account {
  /** This is kept once the editor has the code of whoever is signed in. */
  ready = Promise.resolve();
  #menu = /** @type {HTMLDialogElement} */ (byId("account"));
  /** @type {string[]} */
  #contests = [];
  /** The contest that a link or the page's menu has chosen, or "". */
  #chosenRoom = "";
  /** @type {(() => void) | undefined} */
  #afterSignIn;
  #dialog;
  #page;

  /**
   * @param {CodeEditor} editor
   * @param {Page} page
   */
  constructor(editor, page) {
    this.#page = page;
    this.keeper = new CodeKeeper(editor, () => this.#followSaver());
    this.#dialog = new SignInDialog(editor.firstExample, (pupil, ownComputer) =>
      this.#signIn(pupil, ownComputer),
    );
    byId("join-class").onclick = () => this.askToSignIn("new");
    byId("come-back").onclick = () => this.askToSignIn("returning");
    byId("pupil").onclick = () => this.#openMenu();
    byId("sign-out").onclick = async () => (await this.#mayLeaveTheCode()) && signOut();
    onSubmit("correct-name", () => this.#rename());
    onSignOut(() => (this.keeper.saver ? this.#leave() : this.#page.changed()));

    const { pupil } = this;
    if (pupil) {
      this.ready = this.keeper.open(pupil);
      this.#renewTicket(pupil);
    }
    this.#draw();
  }

  get pupil() {
    return signedIn();
  }

  /**
   * @param {string[]} contests The rooms that one can sign in to.
   * @param {string} chosenRoom
   */
  offer(contests, chosenRoom) {
    this.#contests = contests;
    this.#chosenRoom = chosenRoom;
    this.#draw();
  }

  /**
   * @param {"new" | "returning"} step
   * @param {() => void} [then] What she wanted to do. It is done once her code is in the editor.
   */
  askToSignIn(step, then) {
    this.#afterSignIn = then;
    const likeliest = this.pupil?.room ?? this.#chosenRoom;
    this.#dialog.open(this.#contests, likeliest, step, this.pupil?.name);
  }

  /**
   * Go on with her code for another contest, unless that would lose work and she says no.
   * @param {string} room
   */
  async turnTo(room) {
    if (!this.pupil || this.pupil.room === room || !(await this.#mayLeaveTheCode())) return;
    remember({ ...this.pupil, room });
    this.ready = this.keeper.open(this.pupil);
    this.#draw();
  }

  /**
   * @param {Pupil} pupil
   * @param {boolean} ownComputer
   */
  async #signIn(pupil, ownComputer) {
    const then = this.#afterSignIn;
    if (this.pupil) this.#leave();
    // She has the secret now, so the browser must not give it to the next person who asks.
    forgetRegular(pupil);
    remember(pupil, ownComputer);
    const opened = this.keeper.open(pupil);
    this.ready = opened;
    this.#draw();
    this.#page.changed();
    await opened;
    await this.keeper.offerNamelessCode();
    if (this.ready === opened) await this.#page.arrived(pupil);
    if (this.ready === opened) then?.();
  }

  /**
   * Get a ticket for someone whom an earlier release signed in, and show her old seats.
   * @param {Pupil} pupil
   */
  async #renewTicket(pupil) {
    if (pupil.ticket) return;
    const { member } = await findByTyped(pupil.name, pupil.secret);
    if (member && this.pupil?.secret === member.secret) this.#become({ ...this.pupil, ...member });
  }

  /** The server's answers have her present name, which another tab may have changed. */
  #followSaver() {
    const { pupil } = this;
    const name = this.keeper.saver?.pupil.name;
    if (pupil && name && name !== pupil.name) this.#become({ ...pupil, name });
    this.#draw();
  }

  /** @param {Pupil} pupil The same member, of whom something new is known. */
  #become(pupil) {
    remember(pupil);
    if (this.keeper.saver) this.keeper.saver.pupil = pupil;
    this.#draw();
    this.#page.changed();
  }

  async #mayLeaveTheCode() {
    if (this.keeper.atRisk) await this.keeper.saver?.sync();
    return !this.keeper.atRisk || confirm(WOULD_LOSE_WORK);
  }

  #leave() {
    this.ready = Promise.resolve();
    this.#menu.close();
    say("secret", "");
    inputById("corrected-name").value = "";
    this.keeper.close();
    this.#draw();
    this.#page.left();
    this.#page.changed();
  }

  #openMenu() {
    inputById("corrected-name").value = this.pupil?.name ?? "";
    say("secret", this.pupil?.secret ?? "");
    say("not-renamed", "");
    byId("my-secret").removeAttribute("open");
    this.#menu.showModal();
  }

  async #rename() {
    const { pupil } = this;
    if (!pupil) return;
    inputById("change-name").disabled = true;
    const profile = await rename(pupil, inputById("corrected-name").value.trim());
    inputById("change-name").disabled = false;
    if (profile.status !== 200) {
      say("not-renamed", profile.error);
    } else if (this.pupil?.secret === pupil.secret) {
      this.#become({ ...this.pupil, name: profile.name });
      this.#menu.close();
      // Her old name may have been what kept her out of this contest.
      if (this.keeper.isLocked) this.ready = this.keeper.open(this.pupil);
    }
  }

  #draw() {
    const { pupil } = this;
    const canSignIn = pupil === null && this.#contests.length > 0;
    byId("join-class").hidden = !canSignIn;
    byId("come-back").hidden = !canSignIn && !this.keeper.isLocked;
    byId("pupil").hidden = pupil === null;
    say("pupil-name", pupil?.name ?? "");
    byId("sign-out").hidden = pupil === null;
  }
}
