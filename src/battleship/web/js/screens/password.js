/** @import { Visit } from "../routes.js" */
import { field, serverForm } from "../components/widgets.js";
import { h } from "../dom.js";
import { browserStorage } from "../storage.js";

/**
 * Shown in place of any other screen until the club's password has been given.
 * @param {Visit} visit
 */
export function passwordScreen({ session, signal }) {
  const changed = Boolean(browserStorage.get("password"));
  // It may be given in another tab.
  const tryAgain = () => session.reconnectQuietly();
  addEventListener("storage", ({ key }) => key?.endsWith("password") && tryAgain(), { signal });
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  return h(
    "section.card.notice",
    h("h1", "Members only"),
    h(
      "p",
      changed
        ? "The club’s password has changed. Ask whoever runs this server for the new one."
        : "This server is for a club. Ask whoever runs it for the password.",
    ),
    serverForm(
      () => session.unlock(input.value),
      [
        // So that a password manager keeps it apart from a player's recovery phrase.
        h("input", { hidden: true, autocomplete: "username", value: "Club password" }),
        field("Club password", input),
      ],
      h("button.button.primary", "Come in"),
    ),
  );
}
