// What a player does to a layout: take a ship in hand, turn it, and put it down.
//
// A ship in hand keeps its place in the layout until it is put down somewhere else.

import { cellName, cellsOf } from "../model/cells.js";

export class Hand {
  /** The ship's `index`, whether it is `vertical`, and its `grip`: which of its cells is held. */
  held = null;
  #last = 0;

  /** `tell(text, fine)` is called with what came of each action. */
  constructor(layout, tell) {
    this.layout = layout;
    this.tell = tell;
  }

  /** By one of its cells, or else by its first. */
  take(index, cell = null) {
    const ship = this.layout.get(index);
    const { length } = this.layout.rules.fleet[index];
    const grip = cell ? cell.row - ship.row + cell.col - ship.col : 0;
    this.held = { index, grip, vertical: ship?.vertical ?? length > this.layout.rules.cols };
    this.#last = index;
  }

  /** A click, a tap or Enter on the board. */
  pick(cell) {
    const there = this.layout.at(cell);
    if (there && there.index !== this.held?.index) {
      this.take(there.index, cell);
      this.tell(
        `${this.#name} in hand. Pick a cell to move it, or this one again to turn it.`,
        true,
      );
    } else if (there && cellName(cellsOf(there)[this.held.grip]) === cellName(cell)) {
      this.rotate();
    } else if (this.held && this.drop(cell) && this.layout.missing >= 0) {
      this.take(this.layout.missing);
    }
  }

  drop(cell) {
    const ship = this.layout.aim(this.held, cell);
    const fits = this.layout.put(ship);
    const rule = this.layout.rules.touch ? "overlap" : "overlap or touch";
    if (fits) this.#report(ship);
    else this.tell(`No room there: ships may not ${rule}.`, false);
    if (fits) this.held = null;
    return fits;
  }

  /** The ship in hand, or else the last one that was. */
  rotate() {
    const [wasEmpty, { layout }] = [!this.held, this];
    if (wasEmpty) this.take(this.#last);
    const { index, grip, vertical } = this.held;
    const turned = { index, grip, vertical: !vertical };
    const ship = layout.get(index);
    if (!ship) {
      this.held = turned;
      this.tell(`${this.#name} in hand, ${vertical ? "across" : "down"}.`, true);
    } else if (layout.putNear(layout.aim(turned, cellsOf(ship)[grip]))) {
      const pivot = cellsOf(ship)[grip];
      this.take(index, layout.at(pivot)?.index === index ? pivot : null);
      this.#report(layout.get(index));
    } else {
      this.tell(`There is no room to turn the ${this.#name}.`, false);
    }
    if (wasEmpty && ship) this.held = null;
  }

  putAway() {
    if (!this.held) return;
    this.layout.remove(this.held.index);
    this.tell(`${this.#name} is back in the dock.`, true);
    this.held = null;
  }

  randomise() {
    this.held = null;
    if (this.layout.randomise()) this.tell("The fleet is placed at random.", true);
    else
      this.tell("This board is crowded. Clear it and press Ready to have the server do it.", false);
  }

  clear() {
    this.layout.clear();
    this.take(0);
    this.tell(`The board is clear. ${this.#name} in hand: pick a cell for it.`, true);
  }

  get #name() {
    return this.layout.rules.fleet[this.#last].name;
  }

  #report(ship) {
    this.tell(`${this.#name} at ${cellName(ship)}, ${ship.vertical ? "down" : "across"}.`, true);
  }
}
