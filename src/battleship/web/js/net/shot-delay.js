// The computer answers at once. News is held back just long enough for each shot to be seen.

/** @import { Message } from "./protocol.js" */

import { ofKind } from "./protocol.js";

/** @type {Record<string, number>} */
const PAUSES = { MISS: 650, HIT: 750, SUNK: 1200 };
const WITHIN_SALVO = 280;
const LONGEST_LAG = 2600;
const LONG_RUN = 3;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class ShotDelay {
  #deliver;
  #onLongRun;
  #isPlayersTurn;
  /** @type {Message[]} */
  #held = [];
  #timer = 0;
  /** @type {Message | null} */
  #lastShot = null;
  /** @type {string | null} */
  #hurriedBy = null;
  #shownAt = 0;
  /** Whether so many shots have been held back that the player may want to hurry them. */
  inLongRun = false;
  /** @type {number | null} The seconds that a turn lasts: a short clock must not be spent on pauses. */
  clock = null;

  /**
   * @param {(message: Message) => void} deliver
   * @param {() => void} onLongRun called when `inLongRun` becomes true
   * @param {() => boolean} isPlayersTurn as shown: their own shot never waits behind a pause
   */
  constructor(deliver, onLongRun, isPlayersTurn) {
    this.#deliver = deliver;
    this.#onLongRun = onLongRun;
    this.#isPlayersTurn = isPlayersTurn;
  }

  /** @param {Message} message */
  push(message) {
    const { kind, player } = message;
    if (kind === "GAME" || (kind === "SHOT" && player === this.#hurriedBy)) this.#hurriedBy = null;
    this.#held.push(message);
    this.#run();
    if (this.inLongRun || ofKind("SHOT", this.#held).length < LONG_RUN) return;
    this.inLongRun = true;
    this.#onLongRun();
  }

  /** @param {string | null} player for whom nothing is held back until they fire again */
  hurry(player) {
    this.#hurriedBy = player;
    this.flush();
  }

  flush() {
    clearTimeout(this.#timer);
    this.inLongRun = false;
    for (const message of this.#held.splice(0)) this.#deliver(message);
  }

  #run() {
    clearTimeout(this.#timer);
    while (this.#held.length) {
      const [message] = this.#held;
      const wait = this.#due(message) - Date.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#run(), wait);
        return;
      }
      this.#held.shift();
      if (!this.#held.length) this.inLongRun = false;
      if (message.kind === "SHOT") [this.#lastShot, this.#shownAt] = [message, Date.now()];
      this.#deliver(message);
    }
  }

  /** @param {Message} message */
  #due(message) {
    const last = this.#lastShot;
    if (!last || this.#hurriedBy || REDUCED_MOTION.matches || document.hidden) return 0;
    if (message.kind !== "SHOT" && message.kind !== "OVER") return 0;
    if (this.#isPlayersTurn()) return 0;
    const pause = message.player === last.player ? WITHIN_SALVO : PAUSES[last.result];
    const lag = Math.min(LONGEST_LAG, (this.clock ?? Infinity) * 100);
    return Math.min(this.#shownAt + pause, message.at + lag);
  }
}
