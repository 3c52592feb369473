// What the replay and the review share: stepping by the keyboard, and an address for each shot.

import { hasModifier } from "../dom.js";

/**
 * The arrows, Home and End, wherever the focus is, unless it has its own use for them.
 * @param {(by: number) => void} step `by` may be infinite
 * @param {AbortSignal} signal
 */
export function stepByKeys(step, signal) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const busy = "dialog, select, input:not([type=checkbox]), .zoomed";
    if (!by || hasModifier(event) || event.defaultPrevented) return;
    if (event.target instanceof Element && event.target.closest(busy)) return;
    event.preventDefault();
    step(by);
  }
  addEventListener("keydown", onKey, { signal });
}

/**
 * Not at once: Safari refuses a page that changes its address as fast as a slider moves.
 * @param {AbortSignal} signal
 * @returns {(address: string) => void}
 */
export function addressKeeper(signal) {
  let timer = 0;
  return (address) => {
    clearTimeout(timer);
    // A link that has been followed changes the address a moment before the screen is left.
    const from = location.hash;
    const left = () => signal.aborted || location.hash !== from;
    const remember = () => left() || history.replaceState(history.state, "", address);
    timer = setTimeout(remember, 150);
  };
}
