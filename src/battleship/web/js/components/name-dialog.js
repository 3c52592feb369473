// Taking a name, signing in and signing out.

/** @import { Session } from "../net/session.js" */
import { button, h, show } from "../dom.js";
import { joinNames } from "../model/wording.js";
import { isResult } from "../net/account.js";
import { onRefusal, Refusal } from "../net/connection.js";
import * as savedNames from "../net/saved-names.js";
import { gameOnScreen, routeOf, to } from "../routes.js";
import { errorText, toast } from "./messages.js";
import { nameField } from "./name-field.js";
import { ignoredList } from "./player-dialog.js";
import { openSignInLink } from "./sign-in-link.js";
import { actionButton, askFirst, closeButton, field, openDialog, serverForm } from "./widgets.js";

/**
 * @param {Session} session
 * @param {savedNames.Saved} entry
 */
export async function signIn(session, entry, { keep = false } = {}) {
  const { account } = session;
  const seated = account.games.some((game) => game.state !== "invited" && !isResult(game));
  if (seated && !account.isNamed && entry.token !== savedNames.current()?.token) {
    throw new Refusal("in-game", "you have a seat as a guest: finish or cancel that game first");
  }
  const wrong = () => {
    throw new Refusal("bad-token", "that name and token do not go together");
  };
  await session.signIn(entry, { keep }).catch(onRefusal(["bad-token", "malformed"], wrong));
  toast(`You are ${account.name}.`);
}

/**
 * Names that an earlier visit has left in this browser.
 * @param {Session} session
 * @param {() => void} done
 */
function otherNames(session, done) {
  const others = savedNames.all().slice(1);
  /** @param {savedNames.Saved} entry */
  const use = (entry) => () => signIn(session, entry, { keep: true }).then(done);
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
  const token = h("input", { autocapitalize: "off", autocomplete: "off", spellcheck: "false" });

  async function save() {
    const typed = [name.input.value.trim(), token.value.trim()];
    const link = typed.map(routeOf).find((route) => route?.[0] === "sign-in");
    const [given, secret] = link?.slice(1) ?? typed;
    if (secret) await signIn(session, { name: given, token: secret });
    else await name.take();
    dialog.close();
    if (secret) return;
    toast(`You are ${session.account.name}.`);
    openSignInLink(session);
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
          "details",
          h("summary", "I have this name on another device"),
          h("p.hint", "Press your name there for a sign-in link. Or give the token here."),
          field("Token", token),
        ),
        otherNames(session, () => dialog.close()),
      ],
      [closeButton("Close"), h("button.button.primary", "Use this name")],
    ),
  );
}

/** @param {Session} session */
function askToSignOut(session) {
  const names = joinNames(savedNames.all().map(({ name }) => name));
  const clock = session.account.underWay ? " Your game goes on, and so does its clock." : "";
  const text = `This browser will forget ${names}. Only a sign-in link or token brings a name back.`;
  askFirst("Sign out?", text + clock, "Stay", "Sign out", () => {
    if (gameOnScreen()) location.hash = to();
    session.signOut();
    toast("You are signed out.");
  });
}

/**
 * @param {Session} session
 * @param {string} name
 */
function openAccount(session, name) {
  /** @param {(session: Session) => void} next */
  const thenOpen = (next) => () => {
    dialog.close();
    next(session);
  };
  const ignored = h("div");
  ignoredList(session).then((list) => show(ignored, list), errorText);
  const dialog = openDialog(
    `You are ${name}`,
    h(
      "div.actions.from-left",
      h("a.button", { href: to("history", name), onclick: () => dialog.close() }, "My games"),
      session.account.moderator && h("a.button", { href: to("moderate") }, "Moderate"),
      button("", thenOpen(openSignInLink), "Sign-in link"),
      button("", thenOpen(askToSignOut), "Sign out"),
    ),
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
