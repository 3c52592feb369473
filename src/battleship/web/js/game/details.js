// The game's code and rules, and the ways out of it.

/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { isOtherPerson, playerButton } from "../components/player-dialog.js";
import { preferenceButtons } from "../components/preferences.js";
import { askFirst, copyLink } from "../components/widgets.js";
import { button, h, showOnChange } from "../dom.js";
import { describeRated } from "../model/lobby-wording.js";
import { describeRules } from "../model/wording.js";
import { to } from "../routes.js";

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function detailsPanel(session, game, signal) {
  /** @type {HTMLDialogElement | undefined} */
  let question;
  const ask = () => {
    const why = "Resigning counts as a loss.";
    question = askFirst("Strike your colours?", why, "Fight on", "Resign", () =>
      session.move("RESIGN"),
    );
  };
  const resign = button(".small", ask, icon("flag"), "Resign");
  const share = copyLink(".small", "Link to watch", () => to("watch", game.code));
  const [rated, people] = [h("p.hint"), h("div.players")];
  const showPeople = showOnChange(people);
  signal.addEventListener("abort", () => question?.close());
  return {
    element: h(
      "section.panel.details",
      h("h2", "Game ", h("span.code", game.code)),
      h("p.hint", describeRules(game.rules, session.options)),
      rated,
      people,
      h("div.actions", share, resign),
      h(
        "div.actions.in-place-of-header",
        h("a.button.small", { href: to() }, icon("home"), "Go to the lobby"),
        preferenceButtons(signal),
      ),
    ),
    /** @param {() => void} onFocusLost */
    render(onFocusLost) {
      const others = game.sides.map(({ name }) => name).filter((n) => isOtherPerson(session, n));
      showPeople(others, () => others.map((name) => playerButton(session, name)));
      rated.textContent = describeRated(game.rated);
      if (!game.playing) question?.close();
      // Focus on a button that is about to vanish would fall back to the top of the page.
      if (!game.playing && document.activeElement === resign) onFocusLost();
      resign.hidden = !game.playing || game.phase === "waiting";
    },
  };
}
