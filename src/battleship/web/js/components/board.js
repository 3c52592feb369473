// A grid of sea with ships on it. It knows how to look and be pointed at, and no rules.

/** @import { Cell, Ship } from "../model/cells.js" */
/** @import { Rules } from "../model/rules.js" */
import { shipArt } from "../art/ships.js";
import { h, hasModifier } from "../dom.js";
import { allCells, cellName, columnName } from "../model/cells.js";
import { Zoom } from "./zoom.js";

/** @typedef {"finger" | "mouse" | "key"} Input */

const STEPS = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
  ["PageUp", [-99, 0]],
  ["PageDown", [99, 0]],
  ["Home", [0, -99]],
  ["End", [0, 99]],
]);
const PARTICLES = 9;
const MOST_EFFECTS = 40;
/** @type {(value: number, size: number) => number} */
const clamp = (value, size) => Math.max(0, Math.min(value, size - 1));

export class Board {
  #rules;
  #cells = new Map();
  #ships = new Map();
  /** @type {HTMLElement | undefined} */
  #cursor;
  #grid;
  /** @type {Input} Safari's clicks do not say what made them, but the press before does. */
  #pressedBy = "mouse";
  #sights = h("div.layer.sights", { hidden: true });
  #shipLayer = h("div.layer");
  #effectLayer = h("div.layer.effects");

  /**
   * `onpick(cell)` is a click, tap or Enter; `onpoint(cell)` follows the mouse and the keys.
   * @param {Rules} rules
   * @param {string} label
   * @param {{onpick?: (cell: Cell, input: Input) => void, onpoint?: (cell: Cell | null) => void}} handlers
   */
  constructor(rules, label, { onpick = () => {}, onpoint = () => {} } = {}) {
    this.#rules = rules;
    const rows = Array.from({ length: rules.rows }, () => h("div.row", { role: "row" }));
    for (const cell of allCells(rules)) {
      const element = h("div.cell", {
        role: "gridcell",
        tabindex: -1,
        "data-cell": cellName(cell),
        onclick: (event) => onpick(cell, event.detail ? this.#pressedBy : "key"),
        onpointerenter: (event) => event.pointerType === "mouse" && onpoint(cell),
        onfocus: () => {
          this.#moveCursor(element);
          onpoint(cell);
        },
        onkeydown: (event) => this.#key(event, cell, onpick),
      });
      this.#cells.set(cellName(cell), { cell, element });
      rows[cell.row].append(element);
    }
    this.#moveCursor(this.#cells.get("A0").element);
    const onpointerleave = () => onpoint(null);
    this.#grid = h("div.grid", { role: "grid", "aria-label": label, onpointerleave }, rows);
    /** @type {(classes: string, count: number, name: (at: number) => string) => HTMLElement} */
    const ruler = (classes, count, name) =>
      h(
        `div.ruler${classes}`,
        { "aria-hidden": "true" },
        Array.from({ length: count }, (_, at) => h("span", name(at))),
      );
    this.element = h(
      "div.board",
      { "--rows": rules.rows, "--cols": rules.cols },
      h(
        "div.chart",
        ruler(".across", rules.cols, columnName),
        ruler(".down", rules.rows, String),
        h("div.sea", this.#shipLayer, this.#sights, this.#grid, this.#effectLayer),
      ),
    );
    this.element.addEventListener("pointerdown", ({ pointerType }) => {
      this.#pressedBy = pointerType === "mouse" ? "mouse" : "finger";
    });
    const interesting = () => this.#grid.querySelector(".aimed") ?? this.#cursor;
    this.zoom = new Zoom(this.element, this.#grid, rules.cols, interesting);
  }

  /**
   * Light up a cell's row and column, since a finger hides the cell itself.
   * @param {Cell | null} cell
   */
  showSights(cell) {
    this.#sights.hidden = !cell;
    this.#sights.style.setProperty("--row", String(cell?.row ?? 0));
    this.#sights.style.setProperty("--col", String(cell?.col ?? 0));
  }

  showAimed() {
    this.zoom.reveal(...this.#grid.querySelectorAll(".aimed"));
  }

  focus() {
    this.#cursor?.focus({ preventScroll: true });
  }

  /**
   * The cell under a pointer, or null.
   * @param {MouseEvent} event
   */
  cellAt({ clientX, clientY }) {
    // A magnified grid goes on beyond what is in sight.
    if (!this.element.contains(document.elementFromPoint(clientX, clientY))) return null;
    const { left, top, width, height } = this.#grid.getBoundingClientRect();
    const row = Math.floor(((clientY - top) / height) * this.#rules.rows);
    const col = Math.floor(((clientX - left) / width) * this.#rules.cols);
    return this.#cells.get(cellName({ row, col }))?.cell ?? null;
  }

  /**
   * `describe(cell, name)` gives each cell's `looks`, as classes, and `words`, to be read out.
   * A `badge` is a character or two to be written on it, which may be `pencilled`.
   * @param {(cell: Cell, name: string) =>
   *   {looks: unknown[], words: unknown[], badge?: string, pencilled?: boolean}} describe
   */
  showCells(describe) {
    for (const [name, { cell, element }] of this.#cells) {
      const { looks, words, badge = "", pencilled } = describe(cell, name);
      if (element.textContent !== badge)
        element.replaceChildren(badge && h("b.badge-on-cell", badge));
      const className = ["cell", ...looks, pencilled && "pencilled"].filter(Boolean).join(" ");
      const label = [name, ...words].filter(Boolean).join(", ");
      if (element.className !== className) element.className = className;
      if (element.getAttribute("aria-label") !== label) element.setAttribute("aria-label", label);
    }
  }

  /**
   * Ships with a `look`. One that keeps its `key` glides to its new place.
   * @param {(Ship & {look?: string, key?: unknown})[]} ships
   */
  showShips(ships) {
    const kept = new Map();
    for (const { index, row, col, length, vertical, look = "", key = index } of ships) {
      const element = this.#ships.get(key) ?? h("div", shipArt(this.#rules.fleet[index]));
      element.className = `ship ${look}`;
      const place = { row, col, length, turn: vertical ? "90deg" : "0deg" };
      for (const [name, value] of Object.entries(place))
        element.style.setProperty(`--${name}`, value);
      if (!element.parentNode) this.#shipLayer.append(element);
      kept.set(key, element);
    }
    for (const [key, element] of this.#ships) if (!kept.has(key)) element.remove();
    this.#ships = kept;
  }

  /**
   * A `splash` or a `blast` on a cell, after `delay` milliseconds.
   * @param {string} kind
   * @param {Cell} cell
   */
  showEffect(kind, { row, col }, delay = 0) {
    if (this.#effectLayer.childElementCount >= MOST_EFFECTS) return;
    const particles = Array.from({ length: PARTICLES }, (_, n) =>
      h("i", {
        "--angle": `${(n + Math.random()) / PARTICLES}turn`,
        "--reach": 0.6 + Math.random(),
      }),
    );
    const place = { "--row": row, "--col": col, "--delay": `${delay}ms` };
    const effect = h(`div.burst.${kind}`, place, particles);
    this.#effectLayer.append(effect);
    setTimeout(() => effect.remove(), delay + 1200);
  }

  /** @param {HTMLElement} element */
  #moveCursor(element) {
    if (this.#cursor) this.#cursor.tabIndex = -1;
    this.#cursor = element;
    element.tabIndex = 0;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Cell} cell
   * @param {(cell: Cell, input: Input) => void} onpick
   */
  #key(event, cell, onpick) {
    if (hasModifier(event)) return;
    const step = STEPS.get(event.key);
    if (step) {
      const row = clamp(cell.row + step[0], this.#rules.rows);
      const col = clamp(cell.col + step[1], this.#rules.cols);
      this.#cells.get(cellName({ row, col })).element.focus();
    } else if (event.key === "Enter" || event.key === " ") {
      onpick(cell, "key");
    } else {
      return;
    }
    event.preventDefault();
  }
}
