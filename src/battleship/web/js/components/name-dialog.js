/** @import { Session } from "../net/session.js" */
import { button, h } from "../dom.js";
import * as savedNames from "../net/saved-names.js";
import { to } from "../routes.js";
import { errorCode, errorText, toast } from "./messages.js";
import { closeButton, copy, field, form, openDialog } from "./widgets.js";

const ONE_WORD = {
  pattern: "\\s*\\S+\\s*",
  title: "One word",
  autocapitalize: "off",
  spellcheck: "false",
};

/** @param {Session} session */
export function openNameDialog(session) {
  const known = savedNames.current();
  const named = known && !savedNames.isGuest(known.name);

  const name = h("input", {
    ...ONE_WORD,
    required: true,
    maxlength: 32,
    value: named && known.name,
  });
  const token = h("input", { ...ONE_WORD, autocomplete: "off", maxlength: 128 });
  const problem = h("p.problem", { role: "alert" });
  const close = closeButton("Close");

  async function save() {
    // A finished game belongs to the old name.
    if (session.game?.me) {
      dialog.classList.add("stays-open");
      location.hash = to();
    }
    try {
      await session.rename(name.value.trim(), token.value.trim());
      dialog.close();
      toast(`You are ${session.name}.`);
    } catch (error) {
      /** @type {Record<string, string>} */
      const advice = {
        "name-taken": "That name is taken. If it is yours, give its token too.",
        "bad-token": "That name and token do not go together. A new name needs no token.",
      };
      problem.textContent = advice[errorCode(error)] ?? errorText(error);
    }
  }

  const keepSafe =
    named &&
    h(
      "p.hint",
      `This browser holds the token of ${known.name}. You need it to use the name anywhere else. `,
      button(".inline", () => copy(known.token, "Token"), "Copy token"),
    );
  const dialog = openDialog(
    "Your name",
    session.seat
      ? [
          h("p", "You can change your name once you no longer have a seat in a game."),
          keepSafe,
          h("div.actions", close),
        ]
      : form(
          ".stack",
          save,
          h(
            "p.hint",
            "Guests can play everything. A name gives you a record and a place in the ranking.",
          ),
          field("Name", name),
          h("details", h("summary", "I have this name on another device"), field("Token", token)),
          keepSafe,
          problem,
          h("div.actions", close, h("button.button.primary", "Use this name")),
        ),
  );
}
