// Telling the teacher's class view what is going wrong for a pupil.
/** @import {Pupil} from "../common/signed-in.js" */
import { noteTrouble } from "./brains-api.js";

// A run begins by clearing the last error, and often has the same one a moment later.
const SETTLING_MS = 1500;
const MOST_CHARACTERS = 1500;

export class Trouble {
  #error = "";
  #timer = 0;
  #signedIn;

  /** @param {() => Pupil | null} signedIn */
  constructor(signedIn) {
    this.#signedIn = signedIn;
  }

  /** @param {string} error That of the present run, or "". */
  noteError(error) {
    const pupil = this.#signedIn();
    this.#error = error.slice(-MOST_CHARACTERS).replace(/^[\udc00-\udfff]/, "");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tell(pupil, ""), SETTLING_MS);
  }

  /** @param {string} challenge */
  noteFailure(challenge) {
    this.#tell(this.#signedIn(), challenge);
  }

  /**
   * @param {Pupil | null} pupil
   * @param {string} challenge
   */
  #tell(pupil, challenge) {
    if (pupil) noteTrouble(pupil, this.#error, challenge);
  }
}
