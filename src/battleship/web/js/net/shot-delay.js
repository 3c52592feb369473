// The computer answers at once. News is held back just long enough for each shot to be seen.

const PAUSES = { MISS: 650, HIT: 750, SUNK: 1200 };
const WITHIN_SALVO = 280;
const LONGEST_LAG = 2600;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class ShotDelay {
  #deliver;
  #held = [];
  #timer;
  #lastShot = null;
  #shownAt = 0;
  /** The seconds that a turn lasts: a short clock must not be spent on pauses. */
  clock = null;

  constructor(deliver) {
    this.#deliver = deliver;
  }

  push(message) {
    this.#held.push(message);
    this.#run();
  }

  flush() {
    clearTimeout(this.#timer);
    while (this.#held.length) this.#deliver(this.#held.shift());
  }

  #run() {
    clearTimeout(this.#timer);
    while (this.#held.length) {
      const wait = this.#due(this.#held[0]) - Date.now();
      if (wait > 0) {
        this.#timer = setTimeout(() => this.#run(), wait);
        return;
      }
      const message = this.#held.shift();
      if (message.kind === "SHOT") [this.#lastShot, this.#shownAt] = [message, Date.now()];
      this.#deliver(message);
    }
  }

  #due(message) {
    const last = this.#lastShot;
    if (!last || REDUCED_MOTION.matches || document.hidden) return 0;
    if (message.kind !== "SHOT" && message.kind !== "OVER") return 0;
    const pause = message.player === last.player ? WITHIN_SALVO : PAUSES[last.result];
    const lag = Math.min(LONGEST_LAG, (this.clock ?? Infinity) * 100);
    return Math.min(this.#shownAt + pause, message.at + lag);
  }
}
