// The dialog in which a pupil gets a name and a secret, or gives those that she has.
//
// A new name is taken only once she has typed its secret back, so no name is ever locked with a
// secret that nobody has written down.
/** @import {Member, Profile} from "../common/members.js" */
/** @import {Pupil} from "../common/signed-in.js" */
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { fetchSecret, memberIn, readings, signIn } from "../common/members.js";
import { findByTyped, findRegular } from "../common/regulars.js";
import { hasClassList } from "../contest/api.js";
import { openCode, saveCode } from "./brains-api.js";

const STEPS = /** @type {const} */ (["new", "write-down", "type-back", "returning"]);
const TAKEN = "Somebody in that room has that name already. Pick another name.";
const UNKNOWN =
  "Nobody here has that name. Check its capitals and its accents. If your teacher gave you a " +
  "slip, type what stands after “Name:”. If not, press I am new.";
const ON_A_SLIP = "This class has a list. Type the name and the secret that your teacher gave you.";
const MISTYPED = "That is not your secret. Look at it again, and check what you wrote down.";
const NO_SECRET = "Type your secret too. If you have lost it, ask the host for a new one.";

/** @typedef {typeof STEPS[number]} Step */

export class SignInDialog {
  #dialog = /** @type {HTMLDialogElement} */ (byId("sign-in"));
  /** @type {string[]} */
  #contests = [];
  /** The contest that she seems to belong to, or "" if nothing says so. */
  #likeliest = "";
  /**
   * The name and secret that she is being shown. A name that this browser already had is not new.
   * @type {{pupil: Pupil, isNew: boolean} | null}
   */
  #offer = null;
  #isBusy = false;
  #firstCode;
  #signedIn;

  /**
   * @param {string} firstCode What a new name starts with.
   * @param {(pupil: Pupil, ownComputer: boolean) => void} signedIn
   */
  constructor(firstCode, signedIn) {
    this.#firstCode = firstCode;
    this.#signedIn = signedIn;
    onSubmit("step-new", () => this.#attempt(() => this.#checkName()));
    onSubmit("step-write-down", () => this.#goTo("type-back"));
    onSubmit("step-type-back", () => this.#attempt(() => this.#takeName()));
    onSubmit("step-returning", () => this.#attempt(() => this.#signIn()));
    byId("to-returning").onclick = () => this.#goTo("returning", inputById("new-pupil").value);
    byId("to-new").onclick = () => this.#goTo("new", inputById("old-pupil").value);
    byId("someone-else").onclick = () =>
      this.#attempt(() => this.#offerSecret(inputById("old-pupil").value.trim()));
    byId("show-again").onclick = () => this.#goTo("write-down");
    this.#dialog.addEventListener("close", () => {
      if (!this.#dialog.open) this.#wipe();
    });
  }

  /**
   * @param {string[]} contests
   * @param {string} likeliest The one that she seems to belong to, or "" if nothing says so.
   * @param {"new" | "returning"} step
   * @param {string} name
   */
  open(contests, likeliest, step, name = "") {
    this.#contests = contests;
    this.#likeliest = likeliest;
    const isOnlyOne = contests.length === 1;
    const menu = inputById("new-room");
    menu.replaceChildren(new Option("Choose…", ""), ...contests.map((room) => new Option(room)));
    menu.value = isOnlyOne ? contests[0] : likeliest;
    byId("room-choice").hidden = isOnlyOne;
    this.#dialog.showModal();
    this.#goTo(step, name);
  }

  /**
   * @param {Step} step
   * @param {string} name
   */
  #goTo(step, name = "", { hasNamesake = false } = {}) {
    for (const each of STEPS) byId(`step-${each}`).hidden = each !== step;
    byId("own-choice").hidden = step !== "type-back" && step !== "returning";
    byId("namesake").hidden = !hasNamesake;
    byId("someone-else").hidden = !hasNamesake;
    byId("to-new").hidden = hasNamesake;
    say("not-signed-in", "");
    inputById("new-pupil").value = name;
    inputById("old-pupil").value = name;
    const first = byId(`step-${step}`).querySelector("input, button");
    /** @type {HTMLElement} */ (hasNamesake ? byId("old-secret") : first).focus();
  }

  /** Leave nothing in the dialog for the next pupil. */
  #wipe() {
    this.#offer = null;
    say("given-secret", "");
    for (const id of ["typed-back", "old-secret"]) inputById(id).value = "";
    inputById("own-computer").checked = false;
  }

  /** @param {() => Promise<string>} step Returns what went wrong, or "". */
  async #attempt(step) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    say("not-signed-in", "");
    const problem = await step();
    this.#isBusy = false;
    if (this.#dialog.open) say("not-signed-in", problem);
  }

  /** Give her a secret for the name that she has picked, unless that may be hers already. */
  async #checkName() {
    const name = inputById("new-pupil").value.trim();
    const room = inputById("new-room").value;
    const { member, profile } = await findRegular(name, room);
    const isInThatRoom = member && profile.rooms.includes(room);
    if (!isInThatRoom && (await hasClassList(room))) {
      this.#goTo("returning", name);
      return ON_A_SLIP;
    }
    if (member) {
      this.#showSecret({ ...member, room }, false);
    } else if (profile.status === 200 || profile.status === 403) {
      this.#goTo("returning", name, { hasNamesake: true });
    } else if (profile.status === 404) {
      return this.#offerSecret(name);
    } else {
      return profile.error;
    }
    return "";
  }

  /** @param {string} name */
  async #offerSecret(name) {
    const fresh = await fetchSecret();
    if (fresh.status !== 200) return fresh.error;
    const pupil = { room: inputById("new-room").value, name, secret: fresh.secret };
    const answer = await openCode(pupil);
    if (answer.status === 404) {
      this.#showSecret(pupil, true);
      return "";
    }
    this.#goTo("new", name);
    return answer.status === 403 ? TAKEN : answer.error;
  }

  /**
   * @param {Pupil} pupil
   * @param {boolean} isNew
   */
  #showSecret(pupil, isNew) {
    this.#offer = { pupil, isNew };
    say("given-name", pupil.name);
    say("given-secret", pupil.secret);
    byId("already-yours").hidden = isNew;
    this.#goTo("write-down");
  }

  async #takeName() {
    if (!this.#offer) return "";
    const { pupil, isNew } = this.#offer;
    if (!readings(inputById("typed-back").value).includes(pupil.secret)) return MISTYPED;
    if (!isNew) return this.#finish(pupil);

    const answer = await saveCode(pupil, this.#firstCode, 0);
    if (answer.status === 400 || answer.status === 403) this.#goTo("new", pupil.name);
    if (answer.status !== 200) return answer.error;
    const profile = await signIn(pupil);
    if (profile.status !== 200) return profile.error;
    return this.#finish({ ...pupil, ...memberIn(profile, pupil.secret) });
  }

  async #signIn() {
    const name = inputById("old-pupil").value.trim();
    const typed = inputById("old-secret").value;
    if (!typed) return this.#signInAsARegular(name);
    const { member, profile } = await findByTyped(name, typed);
    if (member) return this.#finish(this.#inHerContest(member, profile));
    return profile.status === 404 ? UNKNOWN : profile.error;
  }

  /** @param {string} name */
  async #signInAsARegular(name) {
    const { member, profile } = await findRegular(name, this.#likeliest);
    if (!member) return NO_SECRET;
    this.#showSecret(this.#inHerContest(member, profile), false);
    return "";
  }

  /**
   * Choose whose code to open: that of the contest that she has asked for, or else her newest.
   * @param {Member} member
   * @param {Profile} profile
   * @returns {Pupil}
   */
  #inHerContest(member, { rooms_with_code, rooms }) {
    const preferences = [this.#likeliest, ...rooms_with_code, ...rooms];
    const room = preferences.find((each) => this.#contests.includes(each)) ?? this.#contests[0];
    return { ...member, room };
  }

  /** @param {Pupil} pupil */
  #finish(pupil) {
    if (!this.#dialog.open) return "";
    this.#signedIn(pupil, inputById("own-computer").checked);
    this.#dialog.close();
    return "";
  }
}
