// What a player does to a layout: select a ship, turn it, put it down, and take any of that back.
//
// The selected ship keeps its place in the layout until it is put down somewhere else.

/** @import { Cell, Ship } from "../model/cells.js" */
/** @import { Held, Layout } from "../model/layout.js" */
import { cellName, cellsOf } from "../model/cells.js";

const MOST_UNDONE = 200;

export class LayoutEditor {
  /** @type {Held | null} */
  selected = null;
  #last = 0;
  /** @type {{ships: Ship[], selected: Held | null}[]} */
  #history = [];

  /**
   * @param {Layout} layout
   * @param {(text: string, succeeded?: boolean) => void} report is told what came of each action
   */
  constructor(layout, report) {
    this.layout = layout;
    this.report = report;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  /**
   * By one of its cells, or else by its first.
   * @param {number} index
   * @param {Cell | null} cell
   * @returns {Held}
   */
  select(index, cell = null) {
    const ship = this.layout.get(index);
    const { length } = this.layout.rules.fleet[index];
    const grip = cell && ship ? cell.row - ship.row + cell.col - ship.col : 0;
    this.selected = { index, grip, vertical: ship?.vertical ?? length > this.layout.rules.cols };
    this.#last = index;
    return this.selected;
  }

  /**
   * A click, a tap or Enter on the board.
   * @param {Cell} cell
   */
  pick(cell) {
    const [there, held] = [this.layout.at(cell), this.selected];
    if (there && there.index !== held?.index) {
      this.select(there.index, cell);
      this.report(`${this.#name} in hand. Pick a cell to move it, or this one again to turn it.`);
    } else if (there && held && cellName(cellsOf(there)[held.grip]) === cellName(cell)) {
      this.rotate();
    } else if (this.drop(cell) && this.layout.missing >= 0) {
      this.select(this.layout.missing);
    }
  }

  /** @param {Cell} cell */
  drop(cell) {
    if (!this.selected) return false;
    const ship = this.layout.aim(this.selected, cell);
    if (!this.#undoably(() => this.layout.put(ship))) {
      this.report(this.layout.objection(ship), false);
      return false;
    }
    this.#reportPlace(ship);
    this.selected = null;
    return true;
  }

  /** The selected ship, or else the last one that was. */
  rotate() {
    const [wasEmpty, { layout }] = [!this.selected, this];
    const { index, grip, vertical } = this.selected ?? this.select(this.#last);
    const turned = { index, grip, vertical: !vertical };
    const ship = layout.get(index);
    if (!ship) {
      this.selected = turned;
      this.report(`${this.#name} in hand, ${vertical ? "across" : "down"}.`);
      return;
    }
    const pivot = cellsOf(ship)[grip];
    if (this.#undoably(() => layout.putNear(layout.aim(turned, pivot)))) {
      this.select(index, layout.at(pivot)?.index === index ? pivot : null);
      this.#reportPlace(/** @type {Ship} */ (layout.get(index)));
    } else {
      this.report(`There is no room to turn the ${this.#name}.`, false);
    }
    if (wasEmpty) this.selected = null;
  }

  remove() {
    if (!this.selected) return;
    const { index } = this.selected;
    this.#undoably(() => this.layout.remove(index));
    this.report(`${this.#name} is back in the dock.`);
    this.selected = null;
  }

  randomise() {
    const placed = this.#undoably(() => this.layout.randomise());
    this.selected = null;
    if (placed) return this.report("The fleet is placed at random.");
    this.report("This board is crowded. Clear it and press Ready to have the server do it.", false);
  }

  clear() {
    this.#undoably(() => this.layout.clear());
    this.select(0);
    this.report(`The board is clear. ${this.#name} in hand: pick a cell for it.`);
  }

  undo() {
    const before = this.#history.pop();
    if (!before) return this.report("There is nothing to undo.", false);
    this.layout.replace(before.ships);
    // A ship that has left the board again is in hand again.
    const held = before.selected;
    this.selected = held && !this.layout.get(held.index) ? held : null;
    this.#last = held?.index ?? this.#last;
    this.report("Undone.");
  }

  /** @type {<Result>(change: () => Result) => Result} */
  #undoably(change) {
    const [words, before] = [
      String(this.layout),
      { ships: this.layout.ships, selected: this.selected },
    ];
    const result = change();
    if (String(this.layout) !== words)
      this.#history = [...this.#history, before].slice(-MOST_UNDONE);
    return result;
  }

  get #name() {
    return this.layout.rules.fleet[this.#last].name;
  }

  /** @param {Ship} ship */
  #reportPlace(ship) {
    this.report(`${this.#name} at ${cellName(ship)}, ${ship.vertical ? "down" : "across"}.`);
  }
}
