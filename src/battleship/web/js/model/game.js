// A game as this viewer knows it, built from the server's lines.

/** @import { Ship } from "./cells.js" */
/** @import { Rules } from "./rules.js" */
/** @import { Message } from "../net/protocol.js" */
import { covers, parseBoard, parseCell, shipOn } from "./cells.js";
import { hidesSinkings } from "./rules.js";

export class Side {
  /** @type {Map<string, string>} `miss`, `hit` or `sunk`, by the cell's name. */
  marks = new Map();
  /** @type {Ship[]} The sunk ships whose cells are known. */
  sunk = [];
  /** @type {Set<number>} The index in the fleet of every ship that is known to be sunk. */
  lost = new Set();
  /** @type {Map<string, number | undefined>} Where `tell=` hides cells: each hit, and its ship. */
  struck = new Map();
  /** @type {Ship[] | null} Every ship, once this viewer may know them. */
  fleet = null;
  placed = false;
  /** @type {string | null} */
  out = null;
  /** @type {Message[]} */
  lastShots = [];

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /**
   * @param {string} reason
   * @param {Rules} rules
   */
  goOut(reason, { fleet }) {
    this.out ??= reason;
    if (this.out === "sunk") this.lost = new Set(fleet.keys());
  }

  /**
   * @param {string[]} cells
   * @param {number} index
   */
  sink(cells, index) {
    this.sunk.push(shipOn(cells.map(parseCell), index));
    this.lost.add(index);
    for (const cell of cells) this.marks.set(cell, "sunk");
  }

  /**
   * A ship's cells are known to whoever has the fleet, or has heard its name at each.
   * @param {Rules} rules
   */
  findWrecks({ fleet }) {
    /** @type {Map<number, string[]>} */
    const wounds = new Map();
    for (const [cell, named] of this.struck) {
      const index = this.fleet?.find((ship) => covers(ship, parseCell(cell)))?.index ?? named;
      if (index === undefined || this.sunk.some((ship) => ship.index === index)) continue;
      const cells = [...(wounds.get(index) ?? []), cell];
      wounds.set(index, cells);
      if (cells.length === fleet[index].length) this.sink(cells, index);
    }
  }
}

export class Game {
  /** @type {string | null} */
  viewer = null;
  /** @type {Side[]} */
  sides = [];
  /** @type {Message[]} Each TURN, SHOT and OUT, in order. */
  log = [];
  /** @type {{player: string, text: string}[]} */
  chat = [];
  /** @type {Message | null} The RATED line. */
  rated = null;
  whyNoRematch = "";
  /** @type {Map<string, Message>} An ABSENT line for each seat with nobody in it. */
  absent = new Map();
  /** @type {string[]} */
  bots = [];
  /** @type {Set<string>} */
  away = new Set();
  /** Known from the first line on. */
  rules = /** @type {Rules} */ ({});
  /** @type {"waiting" | "placing" | "firing" | "over"} */
  phase = "waiting";
  /** @type {Message | null} */
  turn = null;
  /** @type {Message | null} */
  outcome = null;
  /** @type {{ends: number, whole: number} | null} In milliseconds. */
  clock = null;
  /** @type {Message | null} The CLOCK line that says why no clock runs, or none did at the end. */
  wait = null;
  /** The server's words for how it ended, where its reason does not say it all. */
  because = "";
  /** @type {string | null} To whom a tournament's host has given it, unfinished. */
  awarded = null;
  /** @type {Message | null} The LIMIT line of a tournament's game. */
  limit = null;
  /** @type {Message[]} */
  lastShots = [];
  /** @type {Message[] | null} */
  #turnShots = null;
  #chatRetold = false;

  /** @param {string} code */
  constructor(code) {
    this.code = code;
  }

  /** The viewer's side; a spectator has none. */
  get me() {
    return this.sides.find((side) => side.name === this.viewer);
  }

  get playing() {
    return Boolean(this.me && !this.me.out && !this.outcome);
  }

  get fleetsKnown() {
    return this.sides.every((side) => side.fleet);
  }

  get mustPlace() {
    return this.phase === "placing" && this.playing && !this.me?.placed;
  }

  get myTurn() {
    return this.playing && this.turn?.player === this.viewer;
  }

  /** @param {string} name */
  side(name) {
    return /** @type {Side} */ (this.sides.find((side) => side.name === name));
  }

  /**
   * How many cells this turn must name if it is aimed at that side.
   * @param {Side} side
   */
  shotsAt(side) {
    return Math.min(this.turn?.shots ?? 0, this.rules.rows * this.rules.cols - side.marks.size);
  }

  /**
   * Whether the ships that are not `lost` are really afloat.
   * @param {Side} side
   */
  knowsAfloat(side) {
    return !hidesSinkings(this.rules) || Boolean(side.fleet) || side.out === "sunk";
  }

  /**
   * False if the line is not about a game.
   * @param {Message} message
   */
  apply(message) {
    const { kind, player, board } = message;
    if (kind === "RATED" && message.code !== this.code) return false;
    const handle = {
      SEATED: () => this.#begin(message),
      GAME: () => this.#begin(message),
      BOTS: () => Object.assign(this, { bots: message.players }),
      PLACING: () => this.#startClock(message),
      PLACED: () => this.me && this.#placed(this.me, board),
      READY: () => this.#placed(this.side(player)),
      FLEET: () => this.#placed(this.side(player), board),
      TURN: () => this.#startTurn(message),
      SHOT: () => this.#shot(message),
      CLOCK: () => this.#setWait(message),
      BECAUSE: () =>
        Object.assign(this, {
          because: message.text,
          awarded: message.cause === "awarded" ? message.who : null,
        }),
      LIMIT: () => Object.assign(this, { limit: message }),
      OUT: () => this.#putOut(message),
      OVER: () => this.#end(message),
      CHAT: () => this.chat.push(message),
      SAID: () => this.#retellChat(message),
      AWAY: () => this.away.add(player),
      BACK: () => this.away.delete(player),
      ABSENT: () => this.absent.set(player, message),
      PRESENT: () => this.absent.delete(player),
      RATED: () => Object.assign(this, { rated: message }),
      REMATCHABLE: () => Object.assign(this, { whyNoRematch: message.text }),
    }[kind];
    handle?.();
    return Boolean(handle);
  }

  // After a break the server sends the whole game again, so this starts from nothing.
  /** @param {Message} message */
  #begin({ kind, players, rules }) {
    this.rules = rules;
    this.sides = players.map((name) => new Side(name));
    this.phase = kind === "GAME" ? "placing" : "waiting";
    this.turn = null;
    this.#turnShots = null;
    this.lastShots = [];
    this.log = [];
    this.clock = null;
    this.wait = null;
    this.because = "";
    this.outcome = null;
    this.away = new Set();
    this.absent = new Map();
    this.whyNoRematch = "";
    this.#chatRetold = false;
  }

  /** @param {Message} message */
  #startClock({ seconds, at }) {
    const whole = Math.max(seconds ?? 0, this.rules.clock ?? 0) * 1000;
    this.clock = seconds === null ? null : { ends: at + seconds * 1000, whole };
  }

  /** @param {Message} line */
  #setWait(line) {
    this.wait = line.state === "running" ? null : line;
    if (!this.wait) this.#startClock(line);
  }

  /**
   * @param {Side} side
   * @param {string} [board]
   */
  #placed(side, board) {
    side.placed = true;
    if (board) side.fleet = parseBoard(board, this.rules);
    side.findWrecks(this.rules);
  }

  /** @param {Message} turn */
  #startTurn(turn) {
    this.phase = "firing";
    this.turn = turn;
    this.log.push(turn);
    this.#turnShots = [];
    this.#startClock(turn);
    // No READY is sent for the last player to place: firing begins instead.
    for (const side of this.sides) side.placed ||= !side.out;
  }

  /** @param {Message} shot */
  #shot(shot) {
    const target = this.side(shot.target);
    this.log.push(shot);
    this.phase = "firing";
    this.turn = null;
    // Only a TURN separates turns. Past shots are sent without them, so each stands alone.
    this.#turnShots?.push(shot);
    this.lastShots = this.#turnShots ?? [shot];
    target.lastShots = this.lastShots;
    target.marks.set(shot.cell, shot.result.toLowerCase());

    if (shot.result === "MISS") return;
    const { fleet, tell } = this.rules;
    const index = fleet.findIndex((ship) => ship.name === shot.ship);
    if (shot.result === "SUNK" && shot.cells.length) {
      target.sink(shot.cells.slice(0, fleet[index].length), index);
    } else if (tell) {
      const wrecks = target.sunk.length;
      target.struck.set(shot.cell, index < 0 ? undefined : index);
      if (shot.result === "SUNK") target.lost.add(index);
      target.findWrecks(this.rules);
      // Its owner knows more than the line says, and is told it in words and sounds too.
      const wreck = target.sunk.at(wrecks);
      if (wreck) Object.assign(shot, { result: "SUNK", ship: fleet[wreck.index].name });
    }
  }

  /** @param {Message} out */
  #putOut(out) {
    this.side(out.player).goOut(out.reason, this.rules);
    this.log.push({ ...out, text: this.because });
    this.because = "";
    this.absent.delete(out.player);
    if (this.turn?.player === out.player) this.turn = null;
  }

  /** @param {Message} line */
  #retellChat(line) {
    if (!this.#chatRetold) this.chat = [];
    this.#chatRetold = true;
    this.chat.push(line);
  }

  /** @param {Message} outcome */
  #end(outcome) {
    this.phase = "over";
    this.outcome = outcome;
    this.turn = null;
    this.clock = null;
    for (const side of this.sides) {
      if (side.name !== outcome.winner) side.goOut(outcome.reason, this.rules);
    }
    this.absent.clear();
  }
}
