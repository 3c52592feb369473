// A game as this viewer knows it, built from the server's lines.

import { parseBoard, parseCell, shipOn } from "./cells.js";

class Side {
  /** `miss`, `hit` or `sunk`, by the cell's name. */
  marks = new Map();
  sunk = [];
  /** Every ship, once this viewer may know them. */
  fleet = null;
  placed = false;
  out = null;
  lastShots = [];

  constructor(name) {
    this.name = name;
  }
}

export class Game {
  viewer = null;
  chat = [];
  wantRematch = new Set();
  #volley = null;

  constructor(code) {
    this.code = code;
  }

  /** The viewer's side; a spectator has none. */
  get me() {
    return this.side(this.viewer);
  }

  get playing() {
    return Boolean(this.me && !this.me.out && !this.outcome);
  }

  get mustPlace() {
    return this.phase === "placing" && this.playing && !this.me.placed;
  }

  get myTurn() {
    return this.playing && this.turn?.player === this.viewer;
  }

  side(name) {
    return this.sides.find((side) => side.name === name);
  }

  /** How many cells this turn must name if it is aimed at that side. */
  shotsAt(side) {
    return Math.min(this.turn.shots, this.rules.rows * this.rules.cols - side.marks.size);
  }

  /** False if the line is not about a game. */
  apply(message) {
    const { kind, player } = message;
    switch (kind) {
      case "SEATED":
      case "GAME":
        this.#begin(message);
        break;
      case "PLACING":
        this.#startClock(message);
        break;
      case "PLACED":
      case "FLEET":
      case "READY":
        this.#placed(this.side(player ?? this.viewer), message.board);
        break;
      case "TURN":
        this.phase = "firing";
        this.turn = message;
        this.#volley = [];
        // The last player to place gets no READY: firing begins instead.
        for (const side of this.sides) side.placed ||= !side.out;
        this.#startClock(message);
        break;
      case "SHOT":
        this.#shot(message);
        break;
      case "OUT":
        this.side(player).out = message.reason;
        break;
      case "OVER":
        this.#end(message);
        break;
      case "CHAT":
        this.chat.push(message);
        break;
      case "AWAY":
        this.away.add(player);
        this.wantRematch.delete(player);
        break;
      case "BACK":
        this.away.delete(player);
        break;
      case "REMATCH":
        this.wantRematch.add(player);
        break;
      default:
        return false;
    }
    return true;
  }

  // After a break the server tells the whole story again, so this starts from nothing.
  #begin({ kind, players, rules }) {
    this.rules = rules;
    this.sides = players.map((name) => new Side(name));
    this.phase = kind === "GAME" ? "placing" : "waiting";
    this.turn = null;
    this.#volley = null;
    this.lastShots = [];
    this.shotsBefore = [];
    this.clock = null;
    this.outcome = null;
    this.away = new Set();
  }

  #startClock({ seconds, at }) {
    const whole = Math.max(seconds, this.rules.clock) * 1000;
    this.clock = seconds === null ? null : { ends: at + seconds * 1000, whole };
  }

  #placed(side, board) {
    side.placed = true;
    if (board) side.fleet = parseBoard(board, this.rules);
  }

  #shot(shot) {
    const target = this.side(shot.target);
    this.phase = "firing";
    this.turn = null;
    // Only a TURN parts one volley from the next. A story retold has none: each shot stands alone.
    if (!this.#volley?.length) this.shotsBefore = this.lastShots;
    this.#volley?.push(shot);
    this.lastShots = this.#volley ?? [shot];
    target.lastShots = this.lastShots;
    target.marks.set(shot.cell, shot.result.toLowerCase());

    if (shot.result !== "SUNK") return;
    const index = this.rules.fleet.findIndex((ship) => ship.name === shot.ship);
    const cells = shot.cells.slice(0, this.rules.fleet[index].length);
    target.sunk.push(shipOn(cells.map(parseCell), index));
    for (const cell of cells) target.marks.set(cell, "sunk");
  }

  #end(outcome) {
    this.phase = "over";
    this.outcome = outcome;
    this.turn = null;
    this.clock = null;
    for (const side of this.sides) if (side.name !== outcome.winner) side.out ??= outcome.reason;
  }
}
