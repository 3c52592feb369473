// A percentage for every cell. Shading only repeats what the number, or the size of a dot, says.

/** @import { Rules } from "../model/rules.js" */
import { h } from "../dom.js";
import { cellName, columnName } from "../model/cells.js";

/**
 * @param {string} title
 * @param {Rules} rules
 * @param {number[]} percentages row by row
 * @param {(cell: string) => string[]} [notesOn] `miss`, `hit`, `sunk`, `ship`, `best` or `fired`
 */
export function heatMap(title, { rows, cols }, percentages, notesOn = () => []) {
  const most = Math.max(...percentages, 1);
  /** @type {(row: number, col: number) => HTMLElement} */
  const square = (row, col) => {
    const [name, percentage] = [cellName({ row, col }), percentages[row * cols + col]];
    const notes = notesOn(name);
    const shot = ["miss", "hit", "sunk"].some((mark) => notes.includes(mark));
    const label = [name, !shot && `${percentage}%`, ...notes].filter(Boolean).join(", ");
    const heat = percentage / most;
    return h(
      ["div", ...notes, ...(heat > 0.6 ? ["hot"] : [])].map(asClass).join("."),
      { role: "cell", "aria-label": label, title: label, "--heat": heat.toFixed(2) },
      percentage > 0 && h("span", percentage),
    );
  };
  const columns = Array.from({ length: cols }, (_, col) => col);
  const letters = columns.map((col) => h("div", { role: "columnheader" }, columnName(col)));
  const corner = h("div", { role: "columnheader" }, h("b.visually-hidden", "Row"));
  return h(
    "div.heat-map",
    { role: "table", "aria-label": title, "--rows": rows, "--cols": cols },
    h("div", { role: "row" }, corner, letters),
    Array.from({ length: rows }, (_, row) =>
      h(
        "div",
        { role: "row" },
        h("div", { role: "rowheader" }, row),
        columns.map((col) => square(row, col)),
      ),
    ),
  );
}

/** @type {(part: string, index: number) => string} The boards have classes of the plain names. */
const asClass = (part, index) => (index ? `is-${part}` : part);
