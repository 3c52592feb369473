/** @import { Visit } from "../routes.js" */
import { field, serverForm } from "../components/widgets.js";
import { h } from "../dom.js";

/**
 * Shown in place of any other screen until the club's password has been given.
 * @param {Visit} visit
 */
export function passwordScreen({ session }) {
  const input = h("input", { type: "password", required: true, autocomplete: "current-password" });
  return h(
    "section.card.notice",
    h("h1", "Members only"),
    h("p", "This server is for a club. Ask whoever runs it for the password."),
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
