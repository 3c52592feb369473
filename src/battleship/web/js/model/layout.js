// A fleet being laid out. Its checks are for quick feedback: the server checks the result.

import { allCells, cellName, cellsOf, covers, shipId } from "./cells.js";

const SEARCH_MILLISECONDS = 250;

export class Layout {
  /** One slot for each ship of the fleet, so no ship can be on the board twice. */
  #slots;

  constructor(rules, ships = []) {
    this.rules = rules;
    this.clear();
    for (const ship of ships) this.put(ship);
  }

  get ships() {
    return this.#slots.filter(Boolean);
  }

  /** The index of the first ship that is not on the board, or -1. */
  get missing() {
    return this.#slots.indexOf(null);
  }

  /** The words of a PLACE command. The server hides whatever is missing. */
  toString() {
    const position = (ship) =>
      `${shipId(ship.index)}:${cellName(ship)}:${ship.vertical ? "V" : "H"}`;
    return [...this.ships.map(position), ...(this.missing < 0 ? [] : ["RANDOM"])].join(" ");
  }

  get(index) {
    return this.#slots[index];
  }

  at(cell) {
    return this.ships.find((ship) => covers(ship, cell));
  }

  clear() {
    this.#slots = this.rules.fleet.map(() => null);
  }

  remove(index) {
    this.#slots[index] = null;
  }

  /** False, and nothing changes, if it does not fit. */
  put(ship) {
    const fits = this.fits(ship);
    if (fits) this.#slots[ship.index] = ship;
    return fits;
  }

  fits(ship) {
    const { rows, cols, touch } = this.rules;
    const others = this.ships.filter((other) => other.index !== ship.index);
    return cellsOf(ship).every(
      (cell) =>
        cell.row < rows &&
        cell.col < cols &&
        !others.some((other) => covers(other, cell, touch ? 0 : 1)),
    );
  }

  /** The ship with its cell number `grip` on `cell`, pushed back from over the edge. */
  aim({ index, vertical, grip }, cell) {
    const { rows, cols, fleet } = this.rules;
    const { length } = fleet[index];
    const along = (value, size) => Math.max(0, Math.min(value - grip, size - length));
    const row = vertical ? along(cell.row, rows) : cell.row;
    const col = vertical ? cell.col : along(cell.col, cols);
    return { index, length, vertical, row, col };
  }

  /** Put it as near as there is room. */
  putNear(ship) {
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
      const hide = (ship) => shuffled(places).some((place) => this.put({ ...ship, ...place }));
      if (longestFirst.every(hide)) return true;
    }
    this.#slots = before;
    return false;
  }
}

function shuffled(items) {
  const keys = crypto.getRandomValues(new Uint32Array(items.length));
  return [...items.keys()].sort((a, b) => keys[a] - keys[b]).map((at) => items[at]);
}
