// The pupil who is signed in, and what she can do about that: sign out, or correct her name.
/** @import {Pupil} from "./brains-api.js" */
/** @import {CodeEditor} from "./editor.js" */
/** @import {LiveBrain} from "./live.js" */
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { handOverSecret } from "../common/secrets.js";
import { renameDrafts } from "./drafts.js";
import { CodeKeeper } from "./keeping.js";
import {
  forgetEverywhere,
  forgetInThisTab,
  hasSignedOut,
  notePresence,
  recall,
  remember,
} from "./remembered.js";
import { rename } from "./renaming.js";
import { SignInDialog } from "./sign-in.js";

const WOULD_LOSE_WORK =
  "Your last changes are not saved, and this browser cannot keep them. Sign out all the same?";

/**
 * What an account needs of the page.
 * @typedef {object} Page
 * @property {() => LiveBrain | null} live
 * @property {() => void} changed Is told when someone has signed in or out, or has a new name.
 * @property {(room: string, isNew: boolean) => void} arrived Is told where someone has signed in.
 * @property {() => void} left Is told to clear away whatever the last pupil was doing.
 */

export class Account {
  /** @type {Pupil | null} */
  pupil = null;
  #menu = /** @type {HTMLDialogElement} */ (byId("account"));
  /** @type {string[]} */
  #contests = [];
  /** The contest that a link or the page's menu has chosen, or "". */
  #chosenRoom = "";
  #ownComputer = false;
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
    this.keeper = new CodeKeeper(editor, () => this.#draw());
    this.#dialog = new SignInDialog(editor.firstExample, (pupil, ownComputer, isNew) =>
      this.#signIn(pupil, ownComputer, isNew),
    );
    byId("join-class").onclick = () => this.askToSignIn("new");
    byId("come-back").onclick = () => this.askToSignIn("returning");
    byId("pupil").onclick = () => this.#openMenu();
    byId("sign-out").onclick = () => this.#signOut();
    onSubmit("correct-name", () => this.#rename());
    for (const event of ["storage", "focus", "pageshow"]) {
      addEventListener(event, () => {
        if (hasSignedOut()) this.#leave();
      });
    }
    document.addEventListener("visibilitychange", notePresence);
    addEventListener("pagehide", notePresence);

    const remembered = recall();
    /** This is kept once the editor has the code of whoever was signed in already. */
    this.ready = Promise.resolve();
    if (remembered) {
      this.pupil = remembered.pupil;
      this.#ownComputer = remembered.ownComputer;
      this.ready = this.keeper.open(remembered.pupil, false);
    }
    this.#draw();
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
   * @param {Pupil} pupil
   * @param {boolean} ownComputer
   * @param {boolean} isNew
   */
  async #signIn(pupil, ownComputer, isNew) {
    const before = this.pupil;
    const then = this.#afterSignIn;
    if (before) this.#leave();
    // The same secret under another name means that she has renamed herself elsewhere.
    if (before?.secret === pupil.secret) {
      await this.keeper.lastSave;
      renameDrafts(before, pupil.name);
    }
    this.#ownComputer = ownComputer;
    const opened = this.keeper.open(pupil, true);
    this.#page.arrived(pupil.room, isNew);
    this.#become(pupil);
    await opened;
    if (this.pupil === pupil) then?.();
  }

  /** @param {Pupil} pupil */
  #become(pupil) {
    this.pupil = pupil;
    remember(pupil, this.#ownComputer);
    // She has the secret now, so the browser must not show it to the next person who asks.
    handOverSecret(pupil.room, pupil.name);
    this.#draw();
    this.#page.changed();
  }

  async #signOut() {
    if (this.keeper.atRisk) await this.keeper.saver?.sync();
    if (this.keeper.atRisk && !confirm(WOULD_LOSE_WORK)) return;
    forgetEverywhere();
    this.#leave();
  }

  #leave() {
    forgetInThisTab();
    this.pupil = null;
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
    const { saver } = this.keeper;
    const name = inputById("corrected-name").value.trim();
    if (!pupil || !saver || name === pupil.name) {
      this.#menu.close();
      return;
    }
    const live = this.#page.live();
    const isPlayingHere = live?.room === pupil.room;
    if (isPlayingHere && !live.hasJoined) {
      say("not-renamed", "Your bot is still joining. Try again in a moment.");
      return;
    }
    inputById("change-name").disabled = true;
    // A save under the old name would take that name anew, so none may be under way.
    await saver.inTurn(async () => {
      const outcome = await rename(pupil, name, isPlayingHere ? live : null);
      if ("problem" in outcome) {
        say("not-renamed", outcome.problem);
        return;
      }
      renameDrafts(pupil, outcome.name);
      saver.pupil = { ...pupil, name: outcome.name };
      if (this.pupil === pupil) this.#become(saver.pupil);
      this.#menu.close();
    });
    inputById("change-name").disabled = false;
  }

  #draw() {
    const canSignIn = this.pupil === null && this.#contests.length > 0;
    byId("join-class").hidden = !canSignIn;
    byId("come-back").hidden = !canSignIn && !this.keeper.isLocked;
    byId("pupil").hidden = this.pupil === null || this.keeper.isLocked;
    say("pupil-name", this.pupil?.name ?? "");
    byId("sign-out").hidden = this.pupil === null;
  }
}
