// A fleet being laid out. Its checks are for quick feedback: the server checks the result.

/** @import { Cell, Ship } from "./cells.js" */
/** @import { Rules } from "./rules.js" */
import { allCells, cellName, cellsOf, covers, shipId } from "./cells.js";

/**
 * A ship in hand. Its `grip` is which of its cells is held.
 * @typedef {{index: number, vertical: boolean, grip: number}} Held
 */

const SEARCH_MILLISECONDS = 250;

export class Layout {
  /**
   * One slot for each ship of the fleet, so no ship can be on the board twice.
   * @type {(Ship | null)[]}
   */
  #slots = [];

  /**
   * @param {Rules} rules
   * @param {Ship[]} ships
   */
  constructor(rules, ships = []) {
    /** @type {Rules} */
    this.rules = rules;
    this.replace(ships);
  }

  get ships() {
    return this.#slots.filter((ship) => ship !== null);
  }

  /** The index of the first ship that is not on the board, or -1. */
  get missing() {
    return this.#slots.indexOf(null);
  }

  /** The words of a PLACE command. The server hides whatever is missing. */
  toString() {
    /** @param {Ship} ship */
    const position = (ship) =>
      `${shipId(ship.index)}:${cellName(ship)}:${ship.vertical ? "V" : "H"}`;
    return [...this.ships.map(position), ...(this.missing < 0 ? [] : ["RANDOM"])].join(" ");
  }

  /** @param {number} index */
  get(index) {
    return this.#slots[index];
  }

  /** @param {Cell} cell */
  at(cell) {
    return this.ships.find((ship) => covers(ship, cell));
  }

  /** @param {Ship[]} ships */
  replace(ships) {
    this.clear();
    for (const ship of ships) this.put(ship);
  }

  clear() {
    this.#slots = this.rules.fleet.map(() => null);
  }

  /** @param {number} index */
  remove(index) {
    this.#slots[index] = null;
  }

  /**
   * False, and nothing changes, if it does not fit.
   * @param {Ship} ship
   */
  put(ship) {
    const fits = this.fits(ship);
    if (fits) this.#slots[ship.index] = ship;
    return fits;
  }

  /** @param {Ship} ship */
  fits(ship) {
    return this.#isOnBoard(ship) && !this.#neighbour(ship, this.rules.touch ? 0 : 1);
  }

  /**
   * Why the ship cannot go there, or "" if it can.
   * @param {Ship} ship
   */
  objection(ship) {
    if (this.fits(ship)) return "";
    const { fleet } = this.rules;
    const { name } = fleet[ship.index];
    const [under, beside] = [this.#neighbour(ship, 0), this.#neighbour(ship, 1)];
    if (!this.#isOnBoard(ship) || !beside) return `The ${name} is too long to lie that way.`;
    if (under) return `The ${name} would overlap the ${fleet[under.index].name}.`;
    return `The ${name} would touch the ${fleet[beside.index].name}, and ships may not touch.`;
  }

  /** @param {Ship} ship */
  #isOnBoard(ship) {
    return cellsOf(ship).every(({ row, col }) => row < this.rules.rows && col < this.rules.cols);
  }

  /**
   * Another ship within `margin` cells of this one.
   * @param {Ship} ship
   * @param {number} margin
   */
  #neighbour(ship, margin) {
    const cells = cellsOf(ship);
    return this.ships.find(
      (other) => other.index !== ship.index && cells.some((cell) => covers(other, cell, margin)),
    );
  }

  /**
   * The ship with its cell number `grip` on `cell`, pushed back from over the edge.
   * @param {Held} held
   * @param {Cell} cell
   */
  aim({ index, vertical, grip }, cell) {
    const { rows, cols, fleet } = this.rules;
    const { length } = fleet[index];
    /** @type {(value: number, size: number) => number} */
    const along = (value, size) => Math.max(0, Math.min(value - grip, size - length));
    const row = vertical ? along(cell.row, rows) : cell.row;
    const col = vertical ? cell.col : along(cell.col, cols);
    return { index, length, vertical, row, col };
  }

  /**
   * Put it as near as there is room.
   * @param {Ship} ship
   */
  putNear(ship) {
    /** @param {Cell} cell */
    const distance = ({ row, col }) => Math.hypot(row - ship.row, col - ship.col);
    const nearest = allCells(this.rules).sort((one, other) => distance(one) - distance(other));
    return nearest.some((cell) => this.put({ ...ship, ...cell }));
  }

  /** False, and nothing changes, if the board is too crowded for a short search. */
  randomise() {
    const before = this.#slots;
    const longestFirst = this.rules.fleet
      .map(({ length }, index) => ({ index, length }))
      .sort((one, other) => other.length - one.length);
    const places = allCells(this.rules).flatMap((cell) => [
      { ...cell, vertical: false },
      { ...cell, vertical: true },
    ]);
    const giveUp = performance.now() + SEARCH_MILLISECONDS;
    for (let attempt = 0; attempt < 20 || performance.now() < giveUp; attempt++) {
      this.clear();
      /** @param {{index: number, length: number}} ship */
      const hide = (ship) => shuffled(places).some((place) => this.put({ ...ship, ...place }));
      if (longestFirst.every(hide)) return true;
    }
    this.#slots = before;
    return false;
  }
}

/** @type {<Item>(items: Item[]) => Item[]} */
function shuffled(items) {
  const keys = crypto.getRandomValues(new Uint32Array(items.length));
  return [...items.keys()].sort((a, b) => keys[a] - keys[b]).map((at) => items[at]);
}
