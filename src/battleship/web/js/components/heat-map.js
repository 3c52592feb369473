// A percentage for every cell. Shading only repeats what the number, or the size of a dot, says.

/** @import { Rules } from "../model/rules.js" */
import { h, show } from "../dom.js";
import { cellName, columnName } from "../model/cells.js";
import { Zoom } from "./zoom.js";

/** In pixels. A smaller cell has no room for its number: see charts.css. */
const LEGIBLE = 21;

/** It stays while what it shows changes, and so keeps its zoom. */
export class HeatMap {
  #rules;
  #title = h("span");
  #grid;

  /** @param {Rules} rules */
  constructor(rules) {
    this.#rules = rules;
    this.#grid = h("div.heat-map", { role: "table" });
    const frame = h("div.heat-frame", { tabindex: 0 }, this.#grid);
    const interesting = () => this.#grid.querySelector(".is-fired") ?? undefined;
    this.zoom = new Zoom(frame, this.#grid, rules.cols, interesting, LEGIBLE + 2);
    const size = { "--rows": rules.rows, "--cols": rules.cols };
    this.element = h("figure.heat", size, h("figcaption", this.#title, this.zoom.button), frame);
  }

  /**
   * @param {string} title says whose waters these are
   * @param {number[]} percentages row by row
   * @param {(cell: string) => string[]} [notesOn] `miss`, `hit`, `sunk`, `ship`, `best` or `fired`
   */
  draw(title, percentages, notesOn = () => []) {
    const { rows, cols } = this.#rules;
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
    const lines = Array.from({ length: rows }, (_, row) => [
      h("div", { role: "rowheader" }, row),
      columns.map((col) => square(row, col)),
    ]);
    show(this.#title, title);
    this.#grid.setAttribute("aria-label", title);
    show(
      this.#grid,
      [[corner, letters], ...lines].map((line) => h("div", { role: "row" }, line)),
    );
    this.zoom.reveal(this.#grid.querySelector(".is-fired"));
    return this.element;
  }
}

/** @type {(part: string, index: number) => string} The boards have classes of the plain names. */
const asClass = (part, index) => (index ? `is-${part}` : part);
