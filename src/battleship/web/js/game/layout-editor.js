// What a player does to a layout: select a ship, turn it, and put it down.
//
// The selected ship keeps its place in the layout until it is put down somewhere else.

/** @import { Cell } from "../model/cells.js" */
/** @import { Layout } from "../model/layout.js" */
import { cellName, cellsOf } from "../model/cells.js";

export class LayoutEditor {
  /**
   * The ship's `index`, whether it is `vertical`, and its `grip`: which of its cells is held.
   * @type {any}
   */
  selected = null;
  #last = 0;

  /**
   * `report(text, succeeded = true)` is called with what came of each action.
   * @param {Layout} layout
   * @param {(text: string, succeeded?: boolean) => void} report
   */
  constructor(layout, report) {
    this.layout = layout;
    this.report = report;
  }

  /**
   * By one of its cells, or else by its first.
   * @param {number} index
   * @param {Cell | null} cell
   */
  select(index, cell = null) {
    const ship = this.layout.get(index);
    const { length } = this.layout.rules.fleet[index];
    const grip = cell && ship ? cell.row - ship.row + cell.col - ship.col : 0;
    this.selected = { index, grip, vertical: ship?.vertical ?? length > this.layout.rules.cols };
    this.#last = index;
  }

  /**
   * A click, a tap or Enter on the board.
   * @param {Cell} cell
   */
  pick(cell) {
    const there = this.layout.at(cell);
    if (there && there.index !== this.selected?.index) {
      this.select(there.index, cell);
      this.report(`${this.#name} in hand. Pick a cell to move it, or this one again to turn it.`);
    } else if (there && cellName(cellsOf(there)[this.selected.grip]) === cellName(cell)) {
      this.rotate();
    } else if (this.selected && this.drop(cell) && this.layout.missing >= 0) {
      this.select(this.layout.missing);
    }
  }

  /** @param {Cell} cell */
  drop(cell) {
    const ship = this.layout.aim(this.selected, cell);
    const fits = this.layout.put(ship);
    const rule = this.layout.rules.touch ? "overlap" : "overlap or touch";
    if (fits) this.#reportPlace(ship);
    else this.report(`No room there: ships may not ${rule}.`, false);
    if (fits) this.selected = null;
    return fits;
  }

  /** The selected ship, or else the last one that was. */
  rotate() {
    const [wasEmpty, { layout }] = [!this.selected, this];
    if (wasEmpty) this.select(this.#last);
    const { index, grip, vertical } = this.selected;
    const turned = { index, grip, vertical: !vertical };
    const ship = layout.get(index);
    if (!ship) {
      this.selected = turned;
      this.report(`${this.#name} in hand, ${vertical ? "across" : "down"}.`);
    } else if (layout.putNear(layout.aim(turned, cellsOf(ship)[grip]))) {
      const pivot = cellsOf(ship)[grip];
      this.select(index, layout.at(pivot)?.index === index ? pivot : null);
      this.#reportPlace(layout.get(index));
    } else {
      this.report(`There is no room to turn the ${this.#name}.`, false);
    }
    if (wasEmpty && ship) this.selected = null;
  }

  remove() {
    if (!this.selected) return;
    this.layout.remove(this.selected.index);
    this.report(`${this.#name} is back in the dock.`);
    this.selected = null;
  }

  randomise() {
    this.selected = null;
    if (this.layout.randomise()) return this.report("The fleet is placed at random.");
    this.report("This board is crowded. Clear it and press Ready to have the server do it.", false);
  }

  clear() {
    this.layout.clear();
    this.select(0);
    this.report(`The board is clear. ${this.#name} in hand: pick a cell for it.`);
  }

  get #name() {
    return this.layout.rules.fleet[this.#last].name;
  }

  /** @param {any} ship */
  #reportPlace(ship) {
    this.report(`${this.#name} at ${cellName(ship)}, ${ship.vertical ? "down" : "across"}.`);
  }
}
