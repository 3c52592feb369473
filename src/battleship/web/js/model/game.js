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
  #turnShots = null;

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
    const { kind, player, board } = message;
    const handle = {
      SEATED: () => this.#begin(message),
      GAME: () => this.#begin(message),
      PLACING: () => this.#startClock(message),
      PLACED: () => this.#placed(this.me, board),
      READY: () => this.#placed(this.side(player)),
      FLEET: () => this.#placed(this.side(player), board),
      TURN: () => this.#startTurn(message),
      SHOT: () => this.#shot(message),
      OUT: () => this.#putOut(message),
      OVER: () => this.#end(message),
      CHAT: () => this.chat.push(message),
      AWAY: () => this.#markAway(player),
      BACK: () => this.away.delete(player),
      REMATCH: () => this.wantRematch.add(player),
    }[kind];
    handle?.();
    return Boolean(handle);
  }

  // After a break the server sends the whole game again, so this starts from nothing.
  #begin({ kind, players, rules }) {
    this.rules = rules;
    this.sides = players.map((name) => new Side(name));
    this.phase = kind === "GAME" ? "placing" : "waiting";
    this.turn = null;
    this.#turnShots = null;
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

  #startTurn(turn) {
    this.phase = "firing";
    this.turn = turn;
    this.#turnShots = [];
    this.#startClock(turn);
    // No READY is sent for the last player to place: firing begins instead.
    for (const side of this.sides) side.placed ||= !side.out;
  }

  #shot(shot) {
    const target = this.side(shot.target);
    this.phase = "firing";
    this.turn = null;
    // Only a TURN separates turns. Past shots are sent without them, so each stands alone.
    if (!this.#turnShots?.length) this.shotsBefore = this.lastShots;
    this.#turnShots?.push(shot);
    this.lastShots = this.#turnShots ?? [shot];
    target.lastShots = this.lastShots;
    target.marks.set(shot.cell, shot.result.toLowerCase());

    if (shot.result !== "SUNK") return;
    const index = this.rules.fleet.findIndex((ship) => ship.name === shot.ship);
    const cells = shot.cells.slice(0, this.rules.fleet[index].length);
    target.sunk.push(shipOn(cells.map(parseCell), index));
    for (const cell of cells) target.marks.set(cell, "sunk");
  }

  #putOut({ player, reason }) {
    this.side(player).out = reason;
  }

  #markAway(player) {
    this.away.add(player);
    this.wantRematch.delete(player);
  }

  #end(outcome) {
    this.phase = "over";
    this.outcome = outcome;
    this.turn = null;
    this.clock = null;
    for (const side of this.sides) if (side.name !== outcome.winner) side.out ??= outcome.reason;
  }
}
