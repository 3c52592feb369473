// The words that bring a name back to a browser that does not have it.

/** @import { Session } from "../net/session.js" */
import { h } from "../dom.js";
import { setPhraseDue } from "../net/saved-names.js";
import { askFirst, closeButton, copy, form, openDialog } from "./widgets.js";

/**
 * What password managers look for in a form that makes an account.
 * @type {(name: string, phrase: string) => HTMLElement}
 */
const accountFields = (name, phrase) =>
  h(
    "div.visually-hidden",
    { "aria-hidden": "true" },
    h("input", { name: "username", autocomplete: "username", value: name, tabindex: -1 }),
    h("input", {
      type: "password",
      name: "password",
      autocomplete: "new-password",
      value: phrase,
      tabindex: -1,
    }),
  );

/** @param {Session} session */
async function showNewPhrase(session) {
  const { name, phrase } = await session.account.ask("PHRASE");
  // Managers offer to save a form that is sent and then goes. Chromium can also be asked outright.
  function save() {
    dialog.close();
    const { PasswordCredential } = /** @type {any} */ (window);
    if (!PasswordCredential) return;
    navigator.credentials.store(new PasswordCredential({ id: name, password: phrase }));
  }
  const dialog = openDialog(
    "Your recovery phrase",
    form(
      ".stack",
      save,
      h(
        "p",
        "These words bring back ",
        h("b", h("bdi", name)),
        " on any device. Keep them secret, and keep them now: they are not shown again.",
      ),
      h("p.phrase", { translate: "no" }, phrase),
      accountFields(name, phrase),
      h("p.hint", "On a computer that others use, write them down and do not save them."),
      h(
        "div.actions",
        // Or the focus would go to a hidden field, and bring up a phone's keyboard.
        h(
          "button.button",
          { type: "button", autofocus: true, onclick: () => copy(phrase, "Phrase") },
          "Copy",
        ),
        h("button.button", "Save as a password"),
        closeButton("I have written it down"),
      ),
    ),
  );
}

/** @param {Session} session */
export async function offerPhrase(session) {
  if ((await session.account.ask("DEVICES")).hasPhrase) {
    const why = "Your phrase cannot be shown again. If you make a new one, it stops working.";
    askFirst("A new phrase?", why, "Keep the old one", "Make a new one", () =>
      showNewPhrase(session),
    );
  } else {
    await showNewPhrase(session);
  }
  setPhraseDue(false);
  session.emit("change");
}
