// Dragging with a mouse, a finger or a pen. A press that hardly moves is left to be a click.

const SLACK = 6;

/**
 * A `touchmove` handler for where drags start. Chromium takes a quick drag for a fling even under
 * `touch-action: none`, and spends the next tap on stopping it. A cancelled move starts no fling.
 */
export function preventFling(event) {
  if (event.cancelable) event.preventDefault();
}

/** Follow the pointer that went down in `press`. `drop` gets null if the drag was broken off. */
export function followDrag(press, { begin, move, drop }) {
  if (press.button !== 0 || !press.isPrimary) return;
  const listening = new AbortController();
  const listen = (type, handle) =>
    addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
    });
  let dragging = false;

  function end(event) {
    listening.abort();
    if (!dragging) return;
    // A click follows the release, and must not act on what was dropped.
    const swallow = (click) => click.stopPropagation();
    addEventListener("click", swallow, true);
    setTimeout(() => removeEventListener("click", swallow, true));
    drop(event);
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
}
