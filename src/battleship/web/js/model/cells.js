// Cells and ships, and their names on the wire.

/** @import { Rules } from "./rules.js" */
/** @typedef {{row: number, col: number}} Cell */
/**
 * Its first cell, and its `index` in the fleet.
 * @typedef {Cell & {index: number, length: number, vertical: boolean}} Ship
 */

/** @param {number} col */
export const columnName = (col) => String.fromCharCode(65 + col);
/** @param {Cell} cell */
export const cellName = ({ row, col }) => columnName(col) + row;
/** @type {(name: string) => Cell} */
export const parseCell = (name) => ({ row: Number(name.slice(1)), col: name.charCodeAt(0) - 65 });
/** @param {number} index */
export const shipId = (index) => (index + 1).toString(36);

/** @type {(rules: Rules) => Cell[]} */
export function allCells({ rows, cols }) {
  return Array.from({ length: rows * cols }, (_, at) => ({
    row: Math.floor(at / cols),
    col: at % cols,
  }));
}

/** @type {(ship: Ship) => Cell[]} */
export function cellsOf({ row, col, length, vertical }) {
  return Array.from({ length }, (_, step) =>
    vertical ? { row: row + step, col } : { row, col: col + step },
  );
}

/**
 * Whether the ship is on this cell, or within `margin` cells of it.
 * @param {Ship} ship
 * @param {Cell} cell
 */
export function covers({ row, col, length, vertical }, cell, margin = 0) {
  /** @type {(value: number, from: number, size: number) => boolean} */
  const within = (value, from, size) => value >= from - margin && value < from + size + margin;
  return (
    within(cell.row, row, vertical ? length : 1) && within(cell.col, col, vertical ? 1 : length)
  );
}

/** @type {(cells: Cell[], index: number) => Ship} */
export function shipOn(cells, index) {
  const rows = cells.map((cell) => cell.row);
  return {
    index,
    row: Math.min(...rows),
    col: Math.min(...cells.map((cell) => cell.col)),
    length: cells.length,
    vertical: new Set(rows).size > 1,
  };
}

/** @type {(board: string, rules: Rules) => Ship[]} */
export function parseBoard(board, rules) {
  const cells = allCells(rules);
  return rules.fleet.map((_, index) =>
    shipOn(
      cells.filter((_, at) => board[at] === shipId(index)),
      index,
    ),
  );
}
