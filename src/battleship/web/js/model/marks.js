// The cells that a player has marked, to be fired at this turn. Each opponent's are kept apart.

/** @import { Cell } from "./cells.js" */
/** @import { Game, Side } from "./game.js" */
/** @import { Rules } from "./rules.js" */
import { allCells, cellName, covers, parseCell } from "./cells.js";

const CORNERS = [-1, 1].flatMap((down) => [-1, 1].map((across) => [down, across]));

/**
 * Whether a wreck is so near that no ship can be on this cell. Where wrecks are not shown, the
 * corners of each hit are still ruled out.
 * @type {(rules: Rules, side: Side, cell: Cell) => boolean}
 */
export const isRuledOut = (rules, side, cell) =>
  !rules.touch &&
  (side.sunk.some((wreck) => covers(wreck, cell, 1)) ||
    CORNERS.some(([down, across]) =>
      side.struck.has(cellName({ row: cell.row + down, col: cell.col + across })),
    ));

/** @typedef {{turn: string, cells: [target: string, cells: string[]][]}} SavedMarks */

export class Marks {
  #game;
  #turn;
  #cells;

  /**
   * @param {Game} game
   * @param {SavedMarks | null} saved
   */
  constructor(game, saved) {
    this.#game = game;
    this.#turn = saved?.turn;
    this.#cells = new Map(saved?.cells);
  }

  /** The opponent whose board was marked last. */
  get lastTarget() {
    return this.#turn === this.#thisTurn ? [...this.#cells.keys()].at(-1) : undefined;
  }

  /** @param {string} target */
  at(target) {
    const game = this.#game;
    const side = game.side(target);
    if (!game.myTurn || side.out || this.#turn !== this.#thisTurn) return [];
    return this.#cells.get(target) ?? [];
  }

  /**
   * @param {string} target
   * @param {string[]} cells
   */
  set(target, cells) {
    if (this.#turn !== this.#thisTurn) this.#cells.clear();
    this.#turn = this.#thisTurn;
    this.#cells.delete(target);
    this.#cells.set(target, cells);
  }

  /**
   * A shot where no ship can be is wasted, unless a salvo has nowhere else left to go.
   * @param {string} target
   * @param {string} name
   */
  wouldWaste(target, name) {
    const { rules } = this.#game;
    const side = this.#game.side(target);
    if (!isRuledOut(rules, side, parseCell(name))) return false;
    const useful = allCells(rules).filter(
      (cell) => !side.marks.has(cellName(cell)) && !isRuledOut(rules, side, cell),
    );
    return useful.length >= this.#game.shotsAt(side);
  }

  toJSON() {
    return { turn: this.#turn, cells: [...this.#cells] };
  }

  /** A name for the turn that is the same after a reload. */
  get #thisTurn() {
    const { code, sides } = this.#game;
    return `${code} ${sides.reduce((shots, side) => shots + side.marks.size, 0)}`;
  }
}
