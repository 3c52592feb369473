// The game's code and rules, and the ways out of it.

/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { showError } from "../components/messages.js";
import { preferenceButtons } from "../components/preferences.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { closeButton, copyLink, openDialog } from "../components/widgets.js";
import { button, h } from "../dom.js";
import { describeRules } from "../model/wording.js";
import { to } from "../routes.js";

/** @param {Session} session */
function confirmResigning(session) {
  const resign = () => {
    dialog.close();
    session.resign().catch(showError);
  };
  const dialog = openDialog(
    "Strike your colours?",
    h("p", "Resigning counts as a loss."),
    h("div.actions", closeButton("Fight on"), button(".primary", resign, "Resign")),
  );
  ignorePressesBriefly();
  dialog.addEventListener("close", ignorePressesBriefly);
  return dialog;
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function detailsPanel(session, game, signal) {
  /** @type {HTMLDialogElement | undefined} */
  let question;
  const ask = () => {
    question = confirmResigning(session);
  };
  const resign = button(".small", ask, icon("flag"), "Resign");
  const share = copyLink(".small", "Link to watch", () => to("watch", game.code));
  signal.addEventListener("abort", () => question?.close());
  return {
    element: h(
      "section.panel.details",
      h("h2", "Game ", h("span.code", game.code)),
      h("p.hint", describeRules(game.rules, session.options)),
      h("div.actions", share, resign),
      h(
        "div.actions.in-place-of-header",
        h("a.button.small", { href: to() }, icon("home"), "Go to the lobby"),
        preferenceButtons(signal),
      ),
    ),
    /** @param {() => void} onFocusLost */
    render(onFocusLost) {
      if (!game.playing) question?.close();
      // Focus on a button that is about to vanish would fall back to the top of the page.
      if (!game.playing && document.activeElement === resign) onFocusLost();
      resign.hidden = !game.playing || game.phase === "waiting";
    },
  };
}
