// A press that was meant for what was there a moment ago must not act on what is there now.

const DOUBLE_PRESS = 400;
const { classList } = document.documentElement;
let timer = 0;

/** Ignore clicks, taps, Enter and Space for as long as a double press takes. */
export function ignorePressesBriefly() {
  classList.add("ignoring-presses");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("ignoring-presses"), DOUBLE_PRESS);
}

// base.css stops the pointer. A key that is held down counts as one press.
addEventListener(
  "keydown",
  (event) => {
    const presses = event.key === "Enter" || event.key === " ";
    const onControl = /** @type {Element} */ (event.target).matches("button, a, .cell");
    if (presses && onControl && (event.repeat || classList.contains("ignoring-presses"))) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

/**
 * Listen for keys anywhere on the page, except in a field or a dialog.
 * @param {(key: string, event: KeyboardEvent) => void} handle is given the key in lower case
 * @param {AbortSignal} signal
 */
export function onShortcut(handle, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const typing = /** @type {Element} */ (event.target).closest("input, dialog");
    if (!typing) handle(event.key.toLowerCase(), event);
  };
  addEventListener("keydown", listener, { signal });
}
