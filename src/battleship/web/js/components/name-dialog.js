// What is behind the name in the header: taking one, its other devices, and signing out.

/** @import { Session } from "../net/session.js" */
import { h, show } from "../dom.js";
import * as savedNames from "../net/saved-names.js";
import { routeOf, to } from "../routes.js";
import { errorText, showError, toast } from "./messages.js";
import { nameField } from "./name-field.js";
import { openNudges } from "./nudges.js";
import { ignoredList } from "./player-dialog.js";
import { offerPhrase } from "./recovery-phrase.js";
import { becomePlayer, openSignIn, signIn } from "./sign-in-dialog.js";
import { openSignInLink } from "./sign-in-link.js";
import { askToSignOut, otherDevices } from "./sign-out.js";
import { actionButton, closeButton, field, openDialog, serverForm } from "./widgets.js";

/** @type {(session: Session, next: (session: Session) => unknown, label: string) => HTMLElement} */
function leadsTo(session, next, label) {
  const element = actionButton(
    "",
    async () => {
      element.closest("dialog")?.close();
      await next(session);
    },
    label,
  );
  return element;
}

/**
 * Names that an earlier visit has left in this browser.
 * @param {Session} session
 * @param {() => void} done
 */
function otherNames(session, done) {
  const others = savedNames.all().slice(1);
  /** @param {savedNames.Saved} entry */
  const use = (entry) => () => becomePlayer(session, () => session.switchTo(entry)).then(done);
  return (
    others.length > 0 &&
    h(
      "div.actions.from-left",
      others.map((entry) => actionButton(".small", use(entry), `Switch to ${entry.name}`)),
    )
  );
}

/** @param {Session} session */
function openNewName(session) {
  const saved = savedNames.current()?.name ?? "";
  const name = nameField(session, { value: savedNames.isGuest(saved) ? "" : saved });

  async function save() {
    const [route, linked, secret] = routeOf(name.input.value.trim()) ?? [];
    if (route === "sign-in" && secret) {
      await signIn(session, linked, secret);
      return dialog.close();
    }
    await name.take();
    dialog.close();
    toast(`You are ${session.account.name}.`);
    savedNames.setPhraseDue(true);
    await offerPhrase(session).catch(showError);
  }

  const dialog = openDialog(
    "Your name",
    serverForm(
      save,
      [
        h(
          "p.hint",
          "Guests can play everything. A name gives you a place in the ranking and lets others ",
          "challenge you. The games that you have played here stay yours.",
        ),
        field("Name", name.input),
        h(
          "div.actions.from-left",
          leadsTo(session, () => openSignIn(session, name.input.value), "I have a name already"),
          session.account.name && leadsTo(session, openNudges, "Nudges"),
          session.account.name && leadsTo(session, askToSignOut, "Sign out"),
        ),
        otherNames(session, () => dialog.close()),
      ],
      [closeButton("Close"), h("button.button.primary", "Use this name")],
    ),
  );
}

/**
 * @param {Session} session
 * @param {string} name
 */
function openAccount(session, name) {
  const ignored = h("div");
  ignoredList(session).then((list) => show(ignored, list), errorText);
  const dialog = openDialog(
    `You are ${name}`,
    h(
      "div.actions.from-left",
      h("a.button", { href: to("history", name), onclick: () => dialog.close() }, "My games"),
      session.account.moderator && h("a.button", { href: to("moderate") }, "Moderate"),
      leadsTo(session, openNudges, "Nudges"),
      leadsTo(session, offerPhrase, "Recovery phrase"),
      leadsTo(session, openSignInLink, "Sign-in link"),
      leadsTo(session, askToSignOut, "Sign out"),
    ),
    otherDevices(session),
    otherNames(session, () => dialog.close()),
    ignored,
    h("div.actions", closeButton("Close")),
  );
}

/** @param {Session} session */
export function openNameDialog(session) {
  const { name, isNamed } = session.account;
  if (name && isNamed) openAccount(session, name);
  else openNewName(session);
}
