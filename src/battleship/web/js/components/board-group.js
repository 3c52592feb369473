// Every player's board in the room that there is. If they cannot all be large enough, one is in
// front and the others are small, and a press brings a small one forward.

/** @import { Input } from "./board.js" */
/** @import { Cell } from "../model/cells.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Rules } from "../model/rules.js" */
import { h } from "../dom.js";
import { PlayerBoard } from "./player-board.js";
import { ignorePressesBriefly } from "./presses.js";

// In pixels. A player's name, ruler and fleet take room around the cells: see boards.css.
const AROUND = { width: 24, height: 100 };
const GAP = 8;
const LARGEST_CELL = 120;
const LEAST_WIDTH = 230;
const LEAST_CELL = { looking: 13, mouse: 20, finger: 44 };
const TOUCH_SCREEN = matchMedia("(pointer: coarse)");

/**
 * The number of columns that gives `count` boards their largest cells, and the size of those.
 * @param {Rules} rules
 * @param {number} count
 * @param {{width: number, height: number}} room
 */
function bestGrid({ rows, cols }, count, { width, height }) {
  const grids = Array.from({ length: count }, (_, at) => {
    const [columns, lines] = [at + 1, Math.ceil(count / (at + 1))];
    const each = (width + GAP) / columns - GAP;
    const across = each < LEAST_WIDTH ? 0 : (each - AROUND.width) / cols;
    const down = ((height + GAP) / lines - GAP - AROUND.height) / rows;
    return { columns, cell: Math.floor(Math.min(across, down, LARGEST_CELL)) };
  });
  return grids.reduce((best, grid) => (grid.cell > best.cell ? grid : best));
}

/**
 * Give an element these children. One that is in its place stays there, since a large board takes
 * long to lay out again. Returns those that were moved.
 * @type {(parent: Element, children: Element[]) => Element[]}
 */
function reorder(parent, children) {
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  return children.filter(
    (child, at) =>
      parent.children[at] !== child && parent.insertBefore(child, parent.children[at] ?? null),
  );
}

export class BoardGroup {
  /** Whether every board is large. */
  sideBySide = true;
  #rules;
  #onlyLooking;
  /** It stays the size of the stage, however the boards are arranged. */
  #room = h("div.room");
  #boardsElement = h("div.boards");
  #tray = h("div.tray");
  /** @type {Map<string, PlayerBoard>} */
  #boards = new Map();
  /** @type {Map<PlayerBoard, HTMLElement>} */
  #forwardButtons = new Map();
  /** @type {string[]} */
  #order = [];
  #front = "";
  #faceToFace = false;
  #arranged = "";

  /**
   * @param {Game} game
   * @param {object} handlers
   * @param {(name: string) => void} handlers.onchoose a small board was pressed
   * @param {(name: string, cell: Cell, input: Input) => void} [handlers.onpick]
   * @param {() => void} [handlers.onresize]
   */
  constructor(game, { onchoose, onpick, onresize }) {
    this.#rules = game.rules;
    this.#onlyLooking = !game.me;
    for (const { name } of game.sides) {
      const board = new PlayerBoard(game, name, (cell, input) => onpick?.(name, cell, input));
      const onclick = () => {
        onchoose(name);
        board.board.focus();
      };
      const label = `Show ${board.label.replace(/^Your/, "your")}`;
      const forward = h("button.forward", { type: "button", "aria-label": label, onclick });
      board.element.append(forward);
      this.#boards.set(name, board);
      this.#forwardButtons.set(board, forward);
    }
    this.#tray.style.setProperty("--count", String(game.sides.length - 1));
    this.#boardsElement.dataset.count = String(game.sides.length);
    this.elements = [this.#room, this.#boardsElement];
    // On the next frame, since the boards have observers of their own.
    const resized = () => {
      if (!this.#room.isConnected) return;
      this.#measure();
      this.#arrange();
      onresize?.();
    };
    new ResizeObserver(() => requestAnimationFrame(resized)).observe(this.#room);
  }

  get all() {
    return [...this.#boards.values()];
  }

  /** @param {string} name */
  get(name) {
    return /** @type {PlayerBoard} */ (this.#boards.get(name));
  }

  /**
   * @param {string[]} order every player's name
   * @param {string} front
   * @param {boolean} faceToFace whether two boards share the room equally, however small it is
   */
  show(order, front, faceToFace = false) {
    const changed = faceToFace !== this.#faceToFace;
    [this.#order, this.#front, this.#faceToFace] = [order, front, faceToFace];
    if (changed) for (const { board } of this.all) board.zoom.reset();
    if (!this.#arranged || changed) this.#measure();
    this.#arrange();
  }

  #measure() {
    const room = this.#room.getBoundingClientRect();
    const { columns, cell } = bestGrid(this.#rules, this.#boards.size, room);
    const alone = bestGrid(this.#rules, 1, room).cell;
    const use = this.#onlyLooking ? "looking" : TOUCH_SCREEN.matches ? "finger" : "mouse";
    this.sideBySide = this.#faceToFace || cell >= Math.min(LEAST_CELL[use], 0.8 * alone);
    this.#boardsElement.style.setProperty("--columns", String(columns));
    this.#boardsElement.style.setProperty("--fit", `${cell}px`);
  }

  #arrange() {
    const { sideBySide } = this;
    const arrangement = JSON.stringify([this.#order, this.#faceToFace, sideBySide || this.#front]);
    if (arrangement === this.#arranged) return;
    this.#arranged = arrangement;
    const boards = this.#order.map((name) => this.get(name));
    const small = boards.filter(({ name }) => !sideBySide && name !== this.#front);
    const large = boards.filter((board) => !small.includes(board));
    const focused = /** @type {HTMLElement | null} */ (this.#boardsElement.querySelector(":focus"));

    for (const [board, forward] of this.#forwardButtons) {
      const isSmall = small.includes(board);
      board.element.classList.toggle("small", isSmall);
      board.board.element.inert = isSmall;
      forward.hidden = !isSmall;
      if (isSmall) board.board.zoom.reset();
    }
    const { classList } = this.#boardsElement;
    classList.toggle("face-to-face", this.#faceToFace);
    classList.toggle("side-by-side", sideBySide && !this.#faceToFace);
    classList.toggle("one-in-front", !sideBySide);
    /** @param {PlayerBoard[]} some */
    const elementsOf = (some) => some.map(({ element }) => element);
    const moved = [
      ...reorder(this.#tray, elementsOf(small)),
      ...reorder(this.#boardsElement, [...elementsOf(large), ...(sideBySide ? [] : [this.#tray])]),
    ];

    // Moving an element starts its animations again, and takes its focus away.
    for (const element of moved) {
      for (const animation of element.getAnimations({ subtree: true })) animation.finish();
    }
    focused?.focus({ preventScroll: true });
    if (focused && focused !== document.activeElement) large[0].board.focus();
    if (!this.#onlyLooking) ignorePressesBriefly();
  }
}
