// The computer answers at once. News is held back just long enough for each shot to be seen.

/** @import { Message } from "./protocol.js" */
/** @import { Session } from "./session.js" */
import { ofKind } from "./protocol.js";

/** @type {Record<string, number>} */
const PAUSES = { MISS: 650, HIT: 750, SUNK: 1200 };
const WITHIN_SALVO = 280;
const LONGEST_LAG = 2600;
const LONG_RUN = 3;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class ShotDelay {
  #session;
  #deliver;
  /** @type {Message[]} */
  #held = [];
  #timer = 0;
  /** @type {Message | null} */
  #lastShot = null;
  #hurried = false;
  #shownAt = 0;
  /** Whether so many shots have been held back that the player may want to hurry them. */
  inLongRun = false;

  /**
   * @param {Session} session
   * @param {(message: Message) => void} deliver
   */
  constructor(session, deliver) {
    this.#session = session;
    this.#deliver = deliver;
  }

  /** @param {Message} message */
  push(message) {
    const { kind, player } = message;
    const ownShot = kind === "SHOT" && player === this.#session.game?.viewer;
    if (kind === "GAME" || ownShot) this.#hurried = false;
    this.#held.push(message);
    this.#run();
    if (this.inLongRun || ofKind("SHOT", this.#held).length < LONG_RUN) return;
    this.inLongRun = true;
    this.#session.emit("change");
  }

  /** Hold nothing back until the player has fired again. */
  hurry() {
    this.#hurried = true;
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
    const [last, game] = [this.#lastShot, this.#session.game];
    if (!last || this.#hurried || REDUCED_MOTION.matches || document.hidden) return 0;
    if (message.kind !== "SHOT" && message.kind !== "OVER") return 0;
    // Their own shot never waits behind a pause, and a short clock is not spent on pauses.
    if (game?.myTurn) return 0;
    const pause = message.player === last.player ? WITHIN_SALVO : PAUSES[last.result];
    const lag = Math.min(LONGEST_LAG, (game?.rules.clock ?? Infinity) * 100);
    return Math.min(this.#shownAt + pause, message.at + lag);
  }
}
