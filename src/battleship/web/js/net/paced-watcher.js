// A game watched over a connection of its own, at a pace that people can follow. Two bots finish
// in a moment, so their game is shown as a replay.

/** @import { Message } from "./protocol.js" */
import { Game } from "../model/game.js";
import { Client } from "./client.js";
import { onRefusal } from "./connection.js";
import { ofKind } from "./protocol.js";

// In milliseconds. A whole game fits into the usual pause between rounds.
const WHOLE_GAME = 22_000;
const SLOWEST_SHOT = 600;
const RESULT_STAYS = 4000;

export class PacedWatcher extends Client {
  /** Whether the result has been shown for long enough. */
  done = false;

  /** @type {Message[]} */
  #lines = [];
  #next = 0;
  #shotsShown = 0;
  #timer = 0;

  /**
   * @param {string} url
   * @param {string} code
   */
  constructor(url, code) {
    super(url);
    this.game = new Game(code);
  }

  close() {
    clearTimeout(this.#timer);
    this.connection.close();
    this.done = true;
    this.emit("change");
  }

  /** @override */
  async prepare() {
    await this.send(`WATCH ${this.game.code}`).catch(onRefusal(["not-found"], () => this.close()));
  }

  /**
   * @override
   * @param {Message} message
   */
  receive(message) {
    super.receive(message);
    if (message.kind === "CANCELLED") return this.close();
    // A connection keeps the names that it was told.
    if (message.kind === "RENAMED") return this.reconnectQuietly();
    // The whole room would see where the winner hides their ships.
    if (message.kind === "FLEET") return;
    // After a break the whole game comes again.
    if (message.kind === "GAME") [this.#lines, this.#next] = [[], 0];
    this.#lines.push(message);
    this.#timer ||= setTimeout(() => this.#showMore(), 50);
  }

  /** Up to and including the next shot that has not been seen. */
  #showMore() {
    const { game } = this;
    /** @type {Message | undefined} */
    let shot;
    while (this.#next < this.#lines.length && !shot) {
      const line = this.#lines[this.#next++];
      game.apply(line);
      if (line.kind === "SHOT" && ofKind("SHOT", game.log).length > this.#shotsShown) shot = line;
    }
    this.#timer = 0;
    this.emit("change");
    if (shot) {
      this.#shotsShown += 1;
      this.emit("news", shot);
      const pause = Math.min(SLOWEST_SHOT, WHOLE_GAME / ofKind("SHOT", this.#lines).length);
      this.#timer = setTimeout(() => this.#showMore(), pause);
    } else if (game.outcome) {
      this.#timer = setTimeout(() => this.close(), RESULT_STAYS);
    }
  }
}
