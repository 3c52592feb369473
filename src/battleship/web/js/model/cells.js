// A cell is `{row, col}`. A ship is its first cell with `index` in the fleet, `length`, `vertical`.

export const columnName = (col) => String.fromCharCode(65 + col);
export const cellName = ({ row, col }) => columnName(col) + row;
export const parseCell = (name) => ({ row: Number(name.slice(1)), col: name.charCodeAt(0) - 65 });
export const shipId = (index) => (index + 1).toString(36);

export function allCells({ rows, cols }) {
  return Array.from({ length: rows * cols }, (_, at) => ({
    row: Math.floor(at / cols),
    col: at % cols,
  }));
}

export function cellsOf({ row, col, length, vertical }) {
  return Array.from({ length }, (_, step) =>
    vertical ? { row: row + step, col } : { row, col: col + step },
  );
}

/** Whether the ship is on this cell, or within `margin` cells of it. */
export function covers({ row, col, length, vertical }, cell, margin = 0) {
  const within = (value, from, size) => value >= from - margin && value < from + size + margin;
  return (
    within(cell.row, row, vertical ? length : 1) && within(cell.col, col, vertical ? 1 : length)
  );
}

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

export function parseBoard(board, rules) {
  const cells = allCells(rules);
  return rules.fleet.map((_, index) =>
    shipOn(
      cells.filter((_, at) => board[at] === shipId(index)),
      index,
    ),
  );
}
