// Magnifying a board, by a pinch, Ctrl with the wheel, or a button. The browser does the panning.

import { icon } from "../art/icons.js";
import { h, show } from "../dom.js";

/** In pixels. A finger often misses a smaller cell. */
export const FINGER = 28;
const COMFORTABLE = 38;
const LARGEST = 64;

/** @typedef {{x: number, y: number}} Point */

export class Zoom {
  factor = 1;
  #frame;
  #grid;
  #cols;
  #least;

  /**
   * @param {HTMLElement} frame scrolls, and its `--zoom` multiplies the size of a cell
   * @param {HTMLElement} grid
   * @param {number} cols
   * @param {() => Element | undefined} interesting the cell that the button zooms in on
   * @param {number} least the button is offered while a cell has fewer pixels than this
   */
  constructor(frame, grid, cols, interesting, least = FINGER) {
    this.#frame = frame;
    this.#grid = grid;
    this.#cols = cols;
    this.#least = least;
    const onclick = () => {
      const factor = this.factor > 1 ? 1 : COMFORTABLE / this.wholeBoardCell;
      this.#zoom(factor, middle(interesting() ?? frame), middle(frame));
    };
    /** @type {HTMLButtonElement} */
    this.button = h("button.button.square.zoom", { type: "button", hidden: true, onclick });
    this.#followPinches();
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // On the next frame, since showing the button may itself change the layout.
    new ResizeObserver(() => requestAnimationFrame(() => this.#showButton())).observe(frame);
  }

  /** The width of a cell when the board is not magnified. */
  get wholeBoardCell() {
    return this.#grid.offsetWidth / this.#cols / this.factor;
  }

  /**
   * Pan until these cells are in sight, or show the whole board if they lie too far apart.
   * @param {(Element | null | undefined)[]} cells
   */
  reveal(...cells) {
    const spots = cells.flatMap((cell) => (cell ? middle(cell) : []));
    if (!spots.length || this.factor === 1) return;
    const centre = middle(this.#frame);
    /** @type {(axis: "x" | "y", room: number) => {by: number, fits: boolean, seen: boolean}} */
    const along = (axis, room) => {
      const offsets = spots.map((spot) => spot[axis] - centre[axis]);
      const [low, high, reach] = [
        Math.min(...offsets),
        Math.max(...offsets),
        room / 2 - COMFORTABLE,
      ];
      const fits = high - low <= Math.max(0, 2 * reach);
      return { by: (low + high) / 2, fits, seen: Math.max(-low, high) <= reach };
    };
    const [x, y] = [along("x", this.#frame.clientWidth), along("y", this.#frame.clientHeight)];
    if (!(x.fits && y.fits)) this.reset();
    else if (!(x.seen && y.seen)) this.#frame.scrollBy(x.by, y.by);
  }

  reset() {
    if (this.factor > 1) this.#setFactor(1);
  }

  /** @param {number} factor */
  #setFactor(factor) {
    this.factor = factor;
    this.#frame.style.setProperty("--zoom", String(factor));
    this.#frame.classList.toggle("zoomed", factor > 1);
    this.#showButton();
  }

  /**
   * The spot of the sea that is at `from` ends up at `to`.
   * @param {number} factor
   * @param {Point} from
   * @param {Point} to
   */
  #zoom(factor, from, to) {
    const before = this.#grid.getBoundingClientRect();
    this.#setFactor(Math.max(1, Math.min(factor, LARGEST / this.wholeBoardCell)));
    const after = this.#grid.getBoundingClientRect();
    const growth = after.width / before.width;
    this.#frame.scrollBy(
      after.left + (from.x - before.left) * growth - to.x,
      after.top + (from.y - before.top) * growth - to.y,
    );
  }

  #showButton() {
    const zoomed = this.factor > 1;
    const label = zoomed ? "Show the whole board" : "Zoom in";
    this.button.hidden = !zoomed && this.wholeBoardCell >= this.#least;
    if (this.button.title === label) return;
    this.button.title = label;
    this.button.setAttribute("aria-label", label);
    show(this.button, icon(zoomed ? "zoomOut" : "zoomIn"));
  }

  /** @param {WheelEvent} event A pinch on a touchpad comes as the wheel with Ctrl. */
  #wheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const pointer = { x: event.clientX, y: event.clientY };
    const step = Math.max(-25, Math.min(event.deltaY, 25));
    this.#zoom(this.factor * Math.exp(-step / 100), pointer, pointer);
  }

  #followPinches() {
    /** @type {ReturnType<typeof pinchOf>} */
    let last = null;
    /** @param {TouchEvent} event */
    const follow = (event) => {
      const pinch = pinchOf(event.touches);
      if (pinch && event.cancelable) event.preventDefault();
      if (pinch && last) this.#zoom((this.factor * pinch.span) / last.span, last, pinch);
      last = pinch;
    };
    for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend"])) {
      this.#frame.addEventListener(type, follow, { passive: false });
    }
  }
}

/** @param {Element} element */
function middle(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/** @param {TouchList} touches */
function pinchOf(touches) {
  if (touches.length !== 2) return null;
  const [one, other] = touches;
  return {
    x: (one.clientX + other.clientX) / 2,
    y: (one.clientY + other.clientY) / 2,
    span: Math.max(1, Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY)),
  };
}
