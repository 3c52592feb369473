// Telling the player things: in a passing note, or only through a screen reader.

import { h } from "../dom.js";
import { sentence } from "../model/wording.js";
import { Refusal } from "../net/connection.js";

export function announce(text) {
  const log = document.getElementById("announcer");
  log.append(h("p", text));
  while (log.childElementCount > 20) log.firstChild.remove();
}

export function toast(text) {
  const note = h("p.toast", text);
  document.getElementById("toasts").replaceChildren(note);
  setTimeout(() => note.remove(), 3000 + 40 * text.length);
}

/** The server's reason as a sentence. Any other error is a fault of ours, and is thrown on. */
export function errorText(error) {
  if (error instanceof Refusal) return sentence(error.message);
  throw error;
}

export const showError = (error) => toast(errorText(error));
