// The dialog in which a pupil gets a name and a secret, or gives those that she has.
//
// A new name is taken only once she has typed its secret back, so no name is ever locked with a
// secret that nobody has written down.
//
// Each contest has its own names. Where there are several, a new pupil says which is hers, and one
// who comes back is looked for in all of them.
/** @import {Answer, Pupil} from "./brains-api.js" */
import { byId, inputById, onSubmit, say } from "../common/dom.js";
import { keptSecret } from "../common/secrets.js";
import { fetchSecret, hasOpened, mayPass, openCode, saveCode } from "./brains-api.js";

const STEPS = /** @type {const} */ (["new", "write-down", "type-back", "returning"]);
const THREE_WORDS = /^([a-z]+)[\s-]+([a-z]+)[\s-]+([a-z]+)[\s-]*(\d\d)$/;
const TAKEN = "Somebody has that name. If it is you, type your secret. If not, pick another name.";
const UNKNOWN =
  "Nobody here has that name. Check its spelling and its capitals, or press I am new.";
const MISTYPED = "That is not your secret. Look at it again, and check what you wrote down.";

/** @typedef {typeof STEPS[number]} Step */

export class SignInDialog {
  #dialog = /** @type {HTMLDialogElement} */ (byId("sign-in"));
  /**
   * The contests, with the likeliest first.
   * @type {string[]}
   */
  #rooms = [];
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
   * @param {(pupil: Pupil, ownComputer: boolean, isNew: boolean) => void} signedIn
   */
  constructor(firstCode, signedIn) {
    this.#firstCode = firstCode;
    this.#signedIn = signedIn;
    onSubmit("step-new", () => this.#attempt(() => this.#offerSecret()));
    onSubmit("step-write-down", () => this.#goTo("type-back"));
    onSubmit("step-type-back", () => this.#attempt(() => this.#takeName()));
    onSubmit("step-returning", () => this.#attempt(() => this.#signIn()));
    byId("to-returning").onclick = () => this.#goTo("returning", inputById("new-pupil").value);
    byId("to-new").onclick = () => this.#goTo("new", inputById("old-pupil").value);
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
    this.#rooms = [...new Set([likeliest, ...contests])].filter(Boolean);
    const isOnlyOne = this.#rooms.length === 1;
    const menu = inputById("new-room");
    menu.replaceChildren(new Option("Choose…", ""), ...this.#rooms.map((room) => new Option(room)));
    menu.value = isOnlyOne ? this.#rooms[0] : likeliest;
    byId("room-choice").hidden = isOnlyOne;
    this.#dialog.showModal();
    this.#goTo(step, name);
  }

  /**
   * @param {Step} step
   * @param {string} name
   */
  #goTo(step, name = "") {
    for (const each of STEPS) byId(`step-${each}`).hidden = each !== step;
    byId("own-choice").hidden = step !== "type-back" && step !== "returning";
    say("not-signed-in", "");
    inputById("new-pupil").value = name;
    inputById("old-pupil").value = name;
    const first = byId(`step-${step}`).querySelector("input, button");
    /** @type {HTMLElement} */ (first).focus();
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

  async #offerSecret() {
    const name = inputById("new-pupil").value.trim();
    const fresh = await fetchSecret();
    if (fresh.status !== 200) return fresh.error;
    const pupil = { room: inputById("new-room").value, name, secret: fresh.secret };
    const answer = await this.#openWithKeptSecret(pupil);
    if (hasOpened(answer)) return "";
    if (answer.status === 403) return TAKEN;
    if (answer.status !== 404) return answer.error;
    this.#showSecret(pupil, true);
    return "";
  }

  /**
   * Ask about a name, with the secret that this browser once made for it if there is one. If that
   * opens it, show her that secret.
   * @param {Pupil} pupil
   */
  async #openWithKeptSecret({ room, name, secret }) {
    const pupil = { room, name, secret: keptSecret(room, name) ?? secret };
    const answer = await openCode(pupil);
    if (hasOpened(answer)) this.#showSecret({ ...pupil, name: answer.name }, false);
    return answer;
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
    if (answer.status === 200) return this.#finish({ ...pupil, name: answer.name }, true);
    if (answer.status === 400 || answer.status === 403) this.#goTo("new", pupil.name);
    return answer.error;
  }

  async #signIn() {
    const name = inputById("old-pupil").value.trim();
    const typed = inputById("old-secret").value;
    if (!typed) return this.#signInWithKeptSecret(name);

    let problem = "";
    for (const secret of readings(typed)) {
      const { room, answer } = await search(this.#rooms, name, secret);
      if (hasOpened(answer)) return this.#finish({ room, name: answer.name, secret });
      problem = inWords(answer);
      if (answer.status !== 403) break;
    }
    return problem;
  }

  /** @param {string} name */
  async #signInWithKeptSecret(name) {
    const room = this.#rooms.find((each) => keptSecret(each, name)) ?? this.#rooms[0];
    const secret = keptSecret(room, name);
    const opens = secret && hasOpened(await this.#openWithKeptSecret({ room, name, secret }));
    return opens ? "" : "Type your secret too. If you have lost it, ask the host for a new one.";
  }

  /**
   * @param {Pupil} pupil
   * @param {boolean} isNew
   */
  #finish(pupil, isNew = false) {
    if (!this.#dialog.open) return "";
    this.#signedIn(pupil, inputById("own-computer").checked, isNew);
    this.#dialog.close();
    return "";
  }
}

/**
 * Find the room that has a pupil's code. If none has, return the answer that tells her most.
 *
 * A room that she has only played in knows her name too, but would give her an empty editor. So it
 * is chosen only once every other room has said that it has no code of hers.
 * @param {string[]} rooms
 * @param {string} name
 * @param {string} secret
 */
async function search(rooms, name, secret) {
  const tries = [];
  for (const room of rooms) {
    const answer = await openCode({ room, name, secret });
    if (answer.status === 200 || answer.status === 0) return { room, answer };
    tries.push({ room, answer });
  }
  return (
    tries.find(({ answer }) => mayPass(answer)) ??
    tries.find(({ answer }) => hasOpened(answer)) ??
    tries.find(({ answer }) => answer.status !== 404) ??
    tries[0]
  );
}

/**
 * Return what a typed secret may mean, the likeliest first. In three words and a number, capitals
 * and spaces do not count. A bot may have been given a secret of that look, so it is tried as typed
 * too.
 * @param {string} typed
 */
function readings(typed) {
  const parts = THREE_WORDS.exec(typed.trim().toLowerCase());
  const tidy = parts ? parts.slice(1).join("-") : typed;
  return [...new Set([tidy, typed])];
}

/** @param {Answer} answer */
function inWords({ status, error }) {
  return status === 404 ? UNKNOWN : error;
}
