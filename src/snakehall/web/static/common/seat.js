// Asking for a name, and keeping the seat across reloads and reconnections.
//
// The member who wants the seat is joined as after every `hello`. Who she is is kept in
// sessionStorage, so a reload comes back to her seat and another tab does not.
/** @import {Listener} from "./connection.js" */
/** @import {Identity} from "./identifying.js" */
/** @import {Member} from "./members.js" */
/** @import {Message, Refusal} from "./protocol.js" */
import { Connection, withJitter } from "./connection.js";
import { byId, inputById, onSubmit, say } from "./dom.js";
import {
  catchUpWith,
  identifyAgain,
  identifyByName,
  identifyBySecret,
  knownAs,
} from "./identifying.js";
import { takeLinkedMember } from "./links.js";
import { inPlayersWords, lacksSecret, refusesJoin } from "./refusals.js";
import { forgetRegular, keepLastName, lastName } from "./regulars.js";
import { SeatMenu } from "./seat-menu.js";
import { SecretField } from "./secret-field.js";
import { describeRoom, SUBJECT as ROOM } from "./server.js";
import { onSignOut, signedIn } from "./signed-in.js";
import { session } from "./storage.js";

const NAME_KEY = `snakehall.playing.${ROOM}`;
const ID_KEY = `snakehall.playing-as.${ROOM}`;
const WAITING_KEY = `snakehall.waiting-for.${ROOM}`;
const RETRY_MS = 1000;

export class Seat {
  /**
   * The name that this tab plays under, once the server has agreed.
   * @type {string | null}
   */
  name = null;
  /**
   * Whom to join as on each connection.
   * @type {Member | null}
   */
  #wanted = null;
  /**
   * Works out whom to join as, once the server answers for the first time.
   * @type {(() => Promise<Identity>) | null}
   */
  #comingBack = null;
  /** Whether this tab has played in the wanted seat, so that nobody is ready for a new snake. */
  #resumes = false;
  /** Whether the wanted member's secret was made for this join. */
  #isNew = false;
  #isIdentifying = false;
  #retryTimer = 0;
  #nameInput = inputById("name");
  #secretField = new SecretField();
  /** A new name that has had no answer yet. It is asked for again on each connection. */
  #newName = "";
  #menu = new SeatMenu(ROOM, (name) => this.#rename(name));

  /**
   * @param {(message: Message) => void} receive Takes each message, after the seat has seen it.
   * @param {() => void} ended Is called when the connection has ended for good.
   * @param {"seldom" | "often"} pings How often the server checks that the player is still there.
   */
  constructor(receive, ended, pings = "seldom") {
    const linked = takeLinkedMember();
    const nameBeforeReload = session.getItem(NAME_KEY);
    const idBeforeReload = session.getItem(ID_KEY);
    if (linked) {
      this.#comingBack = () => identifyBySecret(linked.name, linked.secret);
    } else if (idBeforeReload) {
      this.#comingBack = () => identifyAgain(idBeforeReload);
    } else if (nameBeforeReload) {
      this.#comingBack = () => identifyByName(nameBeforeReload, ROOM);
    }
    const hasNotPlayedYet = session.getItem(WAITING_KEY) !== null;
    this.#resumes = !linked && this.#comingBack !== null && !hasNotPlayedYet;
    /** @type {Listener} */
    const listener = {
      receive: (message) => {
        this.#follow(message);
        receive(message);
      },
      troubled: (trouble) => say("offline", trouble),
      ended: (title, code) => {
        this.#end(title, code);
        ended();
      },
    };
    this.connection = new Connection(ROOM, listener, "delta", pings);
    this.#nameInput.value = linked?.name ?? nameBeforeReload ?? signedIn()?.name ?? lastName();
    onSubmit("join", () => this.#identify(() => this.#whoIsTyped()));
    byId("come-back").onclick = () => {
      byId("stopped").hidden = true;
      this.connection.open();
    };
    // A link that is opened in this very tab changes only the fragment.
    addEventListener("hashchange", () => location.reload());
    onSignOut(() => {
      // Nothing may stay on the page of someone whom this browser no longer knows.
      const id = this.#wanted?.id;
      if (id && !knownAs(id)) location.reload();
    });
    describeRoom(ROOM, (room) => say("summary", room.summary));
  }

  /** @param {string} username */
  #rename(username) {
    this.#newName = username;
    this.connection.send({ type: "rename", username });
  }

  #whoIsTyped() {
    const name = this.#nameInput.value.trim();
    const secret = this.#secretField.typed;
    return secret ? identifyBySecret(name, secret) : identifyByName(name, ROOM);
  }

  /** @param {() => Promise<Identity>} who */
  async #identify(who) {
    if (this.#isIdentifying) return;
    this.#isIdentifying = true;
    const identity = await who();
    this.#isIdentifying = false;
    if (identity.member === null) {
      this.#askForName(identity.problem, identity.needsSecret);
      return;
    }
    this.#wanted = identity.member;
    this.#isNew = identity.isNew ?? false;
    this.#joinAsWanted();
  }

  #joinAsWanted() {
    if (!this.#wanted) return;
    clearTimeout(this.#retryTimer);
    const { name: username, secret, ticket } = this.#wanted;
    const resume = this.#resumes;
    this.connection.send({ type: "join", username, secret, ticket, keep: true, resume });
  }

  /** @param {Message} message */
  #follow(message) {
    if (message.type === "hello") {
      this.#greeted();
    } else if (message.type === "joined") {
      this.#joined(message.name);
    } else if (message.type === "error" && refusesJoin(message)) {
      this.#refused(message);
    }
  }

  #greeted() {
    this.#sitAs(null);
    const comingBack = this.#comingBack;
    this.#comingBack = null;
    if (comingBack) {
      this.#identify(comingBack);
    } else if (this.#wanted) {
      this.#joinAsWanted();
    } else {
      this.#askForName("");
    }
  }

  /** @param {string} name Hers as it is now, which may not be the one that was asked for. */
  async #joined(name) {
    const asked = this.#wanted;
    if (!asked) return;
    const answersJoin = this.name === null;
    if (answersJoin && this.#newName) {
      this.#rename(this.#newName);
    } else {
      this.#newName = "";
    }
    this.#secretField.hide();
    this.#resumes = true;
    this.#isNew = false;
    keepLastName(name);
    this.#nameInput.value = name;
    this.#nameInput.blur();
    this.#sitAs(name);
    this.#noteInTab(asked);

    const member = await catchUpWith(asked);
    if (this.#wanted !== asked) return;
    this.#wanted = member;
    this.#noteInTab(member);
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    if (this.name !== null) {
      this.#newName = "";
      this.#menu.refuse(refusal.hint);
    } else if (refusal.code === "at_capacity") {
      this.#waitForPlace();
    } else {
      // A secret that was made for this join has found nobody, and would only count as a guess.
      if (this.#wanted && this.#isNew) forgetRegular(this.#wanted);
      this.#askForName(inPlayersWords(refusal), lacksSecret(refusal));
    }
  }

  /** @param {string | null} name */
  #sitAs(name) {
    this.name = name;
    this.#menu.belongTo(name !== null && this.#wanted ? { ...this.#wanted, name } : null);
    byId("join").hidden = true;
    byId("full").hidden = true;
    clearTimeout(this.#retryTimer);
  }

  /** @param {Member | null} member Whom a reload should join as. */
  #noteInTab(member) {
    session.removeItem(NAME_KEY);
    session.removeItem(ID_KEY);
    session.removeItem(WAITING_KEY);
    if (member && !this.#resumes) session.setItem(WAITING_KEY, "yes");
    if (member) session.setItem(NAME_KEY, member.name);
    if (member?.id) session.setItem(ID_KEY, member.id);
  }

  #waitForPlace() {
    byId("join").hidden = true;
    byId("full").hidden = false;
    this.#noteInTab(this.#wanted);
    this.#retryTimer = setTimeout(() => this.#joinAsWanted(), withJitter(RETRY_MS));
  }

  /**
   * @param {string} problem What was wrong with the last name, or "".
   * @param {boolean} needsSecret
   */
  #askForName(problem, needsSecret = false) {
    this.#standUp();
    this.#wanted = null;
    say("refusal", problem);
    byId("join").hidden = false;
    if (needsSecret) this.#secretField.show();
    this.#nameInput.focus();
  }

  /**
   * @param {string} title
   * @param {string} code
   */
  #end(title, code) {
    this.#standUp();
    say("stopped-title", title);
    const mayComeBack = code === "replaced" || code === "too_slow";
    byId("come-back").hidden = !mayComeBack;
    byId("stopped").hidden = false;
  }

  #standUp() {
    this.#sitAs(null);
    this.#resumes = false;
    this.#newName = "";
    this.#noteInTab(null);
  }
}
