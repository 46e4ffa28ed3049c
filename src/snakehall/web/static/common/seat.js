// Asking for a name, and keeping the seat across reloads and reconnections.
//
// The seat that the player wants is asked for after every `hello`. Its name is kept in
// sessionStorage, so a reload comes back to it and another tab does not.
/** @import {Listener} from "./connection.js" */
/** @import {Message, Refusal} from "./protocol.js" */
/** @import {Claim} from "./secrets.js" */
import { Connection, withJitter } from "./connection.js";
import { byId, inputById, onSubmit, say } from "./dom.js";
import { takeLinkedSeat } from "./links.js";
import { inPlayersWords, lacksSecret, refusesJoin } from "./refusals.js";
import { joinMessage, renameMessage, settleRename } from "./renames.js";
import { SeatMenu } from "./seat-menu.js";
import { SecretField } from "./secret-field.js";
import { keepLastName, keepSecret, lastName, secretsToTry } from "./secrets.js";
import { describeRoom, SUBJECT as ROOM } from "./server.js";
import { session } from "./storage.js";

const PLAYING_AS_KEY = `snakehall.playing.${ROOM}`;
const RETRY_MS = 1000;

export class Seat {
  /**
   * The name that this tab plays under, once the server has agreed.
   * @type {string | null}
   */
  name = null;
  /**
   * The seat to ask for on each connection.
   * @type {Claim | null}
   */
  #wanted = null;
  /**
   * The secrets to try next, if the wanted seat's is refused.
   * @type {string[]}
   */
  #otherSecrets = [];
  /** Whether this tab has played in the wanted seat, so that nobody is ready for a new snake. */
  #resumes = false;
  /** The name that the latest join asked for. */
  #askedAs = "";
  #isRenaming = false;
  #retryTimer = 0;
  #nameInput = inputById("name");
  #secretField = new SecretField();
  #menu = new SeatMenu(ROOM, (name) => this.#rename(name));

  /**
   * @param {(message: Message) => void} receive Takes each message, after the seat has seen it.
   * @param {() => void} ended Is called when the connection has ended for good.
   * @param {"seldom" | "often"} pings How often the server checks that the player is still there.
   */
  constructor(receive, ended, pings = "seldom") {
    const linked = takeLinkedSeat();
    const nameBeforeReload = session.getItem(PLAYING_AS_KEY);
    if (linked) {
      this.#want(linked.name, [linked.secret, ...secretsToTry(ROOM, linked.name)]);
    } else if (nameBeforeReload) {
      this.#want(nameBeforeReload, secretsToTry(ROOM, nameBeforeReload));
      this.#resumes = true;
    }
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
    this.#nameInput.value = this.#wanted?.name ?? lastName();
    onSubmit("join", () => {
      this.#wantWhatIsTyped();
      this.#joinAsWanted();
    });
    byId("come-back").onclick = () => {
      this.#wantWhatIsTyped();
      byId("stopped").hidden = true;
      this.connection.open();
    };
    // A link that is opened in this very tab changes only the fragment.
    addEventListener("hashchange", () => location.reload());
    describeRoom(ROOM, (room) => say("summary", room.summary));
  }

  /**
   * @param {string} name
   * @param {string[]} secrets The likeliest comes first.
   */
  #want(name, secrets) {
    const [secret, ...others] = new Set(secrets);
    this.#wanted = { name, secret };
    this.#otherSecrets = others;
  }

  #wantWhatIsTyped() {
    const name = this.#nameInput.value.trim();
    const typed = this.#secretField.readings();
    this.#want(name, typed.length > 0 ? typed : secretsToTry(ROOM, name));
  }

  #joinAsWanted() {
    if (!this.#wanted) return;
    clearTimeout(this.#retryTimer);
    const join = joinMessage(ROOM, this.#wanted);
    this.#askedAs = join.username;
    this.connection.send({ ...join, resume: this.#resumes });
  }

  /** @param {string} name */
  #rename(name) {
    if (this.name === null || this.#isRenaming) return;
    this.#isRenaming = true;
    this.connection.send(renameMessage(ROOM, this.name, name));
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
    if (this.#wanted) {
      this.#joinAsWanted();
    } else {
      this.#askForName("");
    }
  }

  /** @param {string} name */
  #joined(name) {
    // A link's secret is kept only once it has worked, or a stale link would wipe a good one.
    if (name === this.#wanted?.name) keepSecret(ROOM, name, this.#wanted.secret);
    settleRename(ROOM, this.name ?? this.#askedAs, name);
    this.#want(name, secretsToTry(ROOM, name));
    this.#secretField.hide();
    this.#resumes = true;
    session.setItem(PLAYING_AS_KEY, name);
    keepLastName(name);
    this.#nameInput.value = name;
    this.#nameInput.blur();
    this.#sitAs(name);
  }

  /** @param {Refusal} refusal */
  #refused(refusal) {
    if (this.name !== null) {
      this.#isRenaming = false;
      settleRename(ROOM, this.name, this.name);
      this.#menu.refuse(refusal.hint);
    } else if (refusal.code === "at_capacity") {
      this.#waitForPlace();
    } else if (lacksSecret(refusal) && this.#wanted && this.#otherSecrets.length > 0) {
      this.#want(this.#wanted.name, this.#otherSecrets);
      this.#joinAsWanted();
    } else {
      // The secret opens neither name of an unanswered rename, so that need not be told again.
      if (refusal.code !== "too_many_guesses") settleRename(ROOM, this.#askedAs, this.#askedAs);
      this.#askForName(inPlayersWords(refusal));
      if (lacksSecret(refusal)) this.#secretField.show();
    }
  }

  /** @param {string | null} name */
  #sitAs(name) {
    this.name = name;
    this.#isRenaming = false;
    this.#menu.belongTo(name);
    byId("join").hidden = true;
    byId("full").hidden = true;
    clearTimeout(this.#retryTimer);
  }

  #waitForPlace() {
    byId("join").hidden = true;
    byId("full").hidden = false;
    session.setItem(PLAYING_AS_KEY, this.#wanted?.name ?? "");
    this.#retryTimer = setTimeout(() => this.#joinAsWanted(), withJitter(RETRY_MS));
  }

  /** @param {string} problem What was wrong with the last name, or "". */
  #askForName(problem) {
    this.#forget();
    say("refusal", problem);
    byId("join").hidden = false;
    this.#nameInput.focus();
  }

  /**
   * @param {string} title
   * @param {string} code
   */
  #end(title, code) {
    this.#forget();
    say("stopped-title", title);
    const mayComeBack = code === "replaced" || code === "too_slow";
    byId("come-back").hidden = !mayComeBack;
    byId("stopped").hidden = false;
  }

  #forget() {
    this.#sitAs(null);
    this.#wanted = null;
    this.#resumes = false;
    session.removeItem(PLAYING_AS_KEY);
  }
}
