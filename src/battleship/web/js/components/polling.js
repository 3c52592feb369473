// A list that the server does not announce changes to, and that is asked for again and again.

/** @import { Child } from "../dom.js" */
import { h, showOnChange } from "../dom.js";
import { showError } from "./messages.js";

const EVERY = 3000;

/**
 * Run `refresh` now and every few seconds, while the tab is in sight.
 * @param {() => Promise<unknown>} refresh
 * @param {AbortSignal} signal
 */
export async function poll(refresh, signal) {
  if (signal.aborted) return;
  if (!document.hidden) await refresh().catch(showError);
  setTimeout(poll, EVERY, refresh, signal);
}

/**
 * Rows that are drawn again only when their key has changed, and then keep the focus.
 * @param {string} empty
 */
export function liveRows(empty) {
  const element = h("ul.rows");
  const showRows = showOnChange(element);
  return {
    element,
    /** @type {(key: unknown, build: () => Child) => void} */
    show(key, build) {
      const focused = element.querySelector(":focus")?.ariaLabel;
      showRows(key, build);
      if (!element.firstChild) element.append(h("li.empty", empty));
      for (const control of focused ? element.querySelectorAll("a, button") : []) {
        if (control.ariaLabel === focused)
          /** @type {HTMLElement} */ (control).focus({ preventScroll: true });
      }
    },
  };
}
