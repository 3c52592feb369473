// Bringing a name to this browser.

/** @import { Session } from "../net/session.js" */
import { h } from "../dom.js";
import { hasSeat } from "../model/yours.js";
import { Refusal } from "../net/connection.js";
import { routeOf } from "../routes.js";
import { toast } from "./messages.js";
import { closeButton, field, openDialog, serverForm } from "./widgets.js";

/** @type {(session: Session, change: () => Promise<unknown>) => Promise<void>} */
export async function becomePlayer({ account }, change) {
  const seated = account.games.some(hasSeat);
  if (seated && !account.isNamed) {
    throw new Refusal("in-game", "you have a seat as a guest: finish or cancel that game first");
  }
  await change();
  if (!account.name) throw new Refusal("bad-token", "that name has been signed out here");
  toast(`You are ${account.name}.`);
}

/** @type {(session: Session, name: string, secret: string) => Promise<void>} */
export const signIn = (session, name, secret) =>
  becomePlayer(session, () => session.signIn(name, secret));

/** @type {(session: Session, value: string) => void} */
export function openSignIn(session, value) {
  const asTyped = { required: true, autocapitalize: "off", spellcheck: "false" };
  const name = h("input", { ...asTyped, name: "username", autocomplete: "username", value });
  const phrase = h("input", {
    ...asTyped,
    type: "password",
    name: "password",
    autocomplete: "current-password",
  });
  const onchange = () => phrase.setAttribute("type", shown.checked ? "text" : "password");
  /** @type {HTMLInputElement} */
  const shown = h("input", { type: "checkbox", onchange });

  async function submit() {
    const typed = [name.value.trim(), phrase.value.trim()];
    const link = typed.map(routeOf).find((route) => route?.[0] === "sign-in" && route[2]);
    const [who, secret] = link?.slice(1) ?? typed;
    if (!/^\S+$/.test(who)) throw new Refusal("bad-name", "a name is one word");
    if (!secret) throw new Refusal("bad-phrase", "type your recovery phrase");
    await signIn(session, who, secret);
    dialog.close();
  }

  const dialog = openDialog(
    "Sign in",
    serverForm(
      submit,
      [
        field("Name", name),
        field("Recovery phrase", phrase),
        h("label.check", shown, "Show the words"),
        h(
          "p.hint",
          "With no phrase, get a sign-in link from a device that has your name, or from a ",
          "moderator. A link or a token can be pasted here too.",
        ),
      ],
      [closeButton("Close"), h("button.button.primary", "Sign in")],
    ),
  );
}
