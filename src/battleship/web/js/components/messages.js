// Telling the player things: in a passing note, or only through a screen reader.

/** @import { Child } from "../dom.js" */
import { h, pageElement } from "../dom.js";
import { sentence } from "../model/wording.js";
import { Refusal } from "../net/connection.js";

// A finger on its way to a note that has just faded must not press what lies under it.
const CATCHES_TAPS_FOR = 600;
const toasts = pageElement("#toasts");

/** @param {string} text */
export function announce(text) {
  const log = pageElement("#announcer");
  log.append(h("p", text));
  while (log.childElementCount > 20) log.firstChild?.remove();
}

/**
 * A note that goes by itself, or when it is tapped.
 * @param {Child} content
 * @param {() => void} [ontap]
 */
export function toast(content, ontap) {
  const note = h("p.toast", content);
  const fade = () => {
    note.classList.add("faded");
    setTimeout(() => note.remove(), CATCHES_TAPS_FOR);
  };
  note.addEventListener("click", () => {
    fade();
    ontap?.();
  });
  setTimeout(fade, 3000 + 40 * note.textContent.length);
  raiseToasts();
  toasts.replaceChildren(note);
}

/** Only what is inside the uppermost dialog can be seen above it, pressed and read out. */
function raiseToasts() {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  if (toasts.parentNode === top) return;
  top.append(toasts);
  top.addEventListener("close", raiseToasts, { once: true });
}

/**
 * The server's reason as a sentence. Any other error is a fault of ours, and is thrown on.
 * @param {unknown} error
 */
export function errorText(error) {
  // The server may add which command to type next, and here there are buttons for that.
  if (error instanceof Refusal) return sentence(error.message.replace(/: [A-Z]{4,} .*/, ""));
  throw error;
}

/**
 * The code of the server's refusal, or "" for any other error.
 * @param {unknown} error
 */
export const errorCode = (error) => (error instanceof Refusal ? error.code : "");

/** @param {unknown} error */
export const showError = (error) => toast(errorText(error));
