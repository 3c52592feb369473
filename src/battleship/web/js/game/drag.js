// Dragging with a mouse, a finger or a pen. A press that hardly moves is left to be a click.

const SLACK = 6;

// The click that ends a drag must not act on what was dropped. A finger may send none, so the next
// press ends the wait for it: a timer can run after that press on a busy phone.
let justDropped = false;
/** @param {MouseEvent} event */
function ignoreClickAfterDrop(event) {
  if (justDropped && event.type === "click" && event.detail) event.stopPropagation();
  justDropped = false;
}
addEventListener("pointerdown", ignoreClickAfterDrop, true);
addEventListener("click", ignoreClickAfterDrop, true);

/**
 * For an element where drags start. Chromium takes a quick drag for a fling even under
 * `touch-action: none`, and spends the next tap on stopping it. A cancelled move starts no fling.
 * @param {HTMLElement} element
 * @param {() => boolean} isDragging
 */
export function preventFling(element, isDragging) {
  /** @param {Event} event */
  const cancel = (event) => isDragging() && event.cancelable && event.preventDefault();
  element.addEventListener("touchmove", cancel, { passive: false });
}

/**
 * A finger pans whatever can be panned, and drags only elsewhere. A mouse always drags.
 * @param {PointerEvent} press
 * @param {Element} scroller
 */
export const isPan = ({ pointerType }, { scrollWidth, clientWidth, scrollHeight, clientHeight }) =>
  pointerType !== "mouse" && (scrollWidth > clientWidth + 1 || scrollHeight > clientHeight + 1);

/**
 * Follow the pointer that went down in `press`. `drop` gets null if the drag was broken off.
 * @param {PointerEvent} press
 * @param {{begin(): void, move(event: PointerEvent): void, drop(event: PointerEvent | null): void}} steps
 */
export function followDrag(press, { begin, move, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const listening = new AbortController();
  /** @type {(type: `pointer${"move" | "up" | "cancel"}`, handle: (event: PointerEvent) => void) => void} */
  const listen = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
    });
  let dragging = false;

  /** @param {PointerEvent | null} event */
  function end(event) {
    listening.abort();
    justDropped = dragging;
    if (dragging) drop(event);
  }

  listen("pointermove", (event) => {
    if (!dragging) {
      if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) < SLACK) return;
      dragging = true;
      begin();
    }
    move(event);
  });
  listen("pointerup", end);
  listen("pointercancel", () => end(null));
  // A second finger makes it a pinch.
  addEventListener("pointerdown", () => end(null), { signal: listening.signal, capture: true });
}
