// Signing out, here or on the other devices.

/** @import { Session } from "../net/session.js" */
import { button, h, show } from "../dom.js";
import { joinNames } from "../model/wording.js";
import { isUnderWay } from "../model/yours.js";
import { dropSubscription } from "../net/push.js";
import * as savedNames from "../net/saved-names.js";
import { gameOnScreen, to } from "../routes.js";
import { errorText, toast } from "./messages.js";
import { offerPhrase } from "./recovery-phrase.js";
import { actionButton, askFirst } from "./widgets.js";

/** @param {Session} session */
export async function askToSignOut(session) {
  const { account } = session;
  // It must be possible to sign out with no connection, or when banned.
  const known = account.isNamed && session.state === "online";
  const access = known ? await account.ask("DEVICES").catch(() => null) : null;
  const names = joinNames(savedNames.all().map(({ name }) => name));
  const back = account.isNamed
    ? "A recovery phrase or a sign-in link brings a name back."
    : "Nothing leads back to a guest's games.";
  const shared = access?.shared
    ? " Links and copies of the token that you saved earlier stop working too."
    : "";
  const clock = account.games.some(isUnderWay) ? " Your games go on, and so do their clocks." : "";
  const text = `This browser will forget ${names}, in all its tabs. ${back}${shared}${clock}`;
  const dialog = askFirst("Sign out?", text, "Stay", "Sign out", async () => {
    if (gameOnScreen()) location.hash = to();
    await Promise.all([session.signOut(), dropSubscription()]);
    toast("You are signed out.");
  });
  const getPhrase = () => {
    dialog.close();
    return offerPhrase(session);
  };
  if (access && !access.hasPhrase) {
    const offer = actionButton(".inline", getPhrase, "Get one first");
    dialog.lastElementChild?.before(h("p.problem", "You have no recovery phrase yet. ", offer));
  }
}

/**
 * How many other devices have the name, once the server has said.
 * @param {Session} session
 */
export function otherDevices(session) {
  const element = h("p.hint");
  /** @param {{devices: number}} line */
  function draw({ devices }) {
    const others = devices === 2 ? "One other device has" : `${devices - 1} other devices have`;
    if (devices > 1)
      show(element, `${others} your name. `, button(".inline", ask, "Sign out there"));
    else show(element, "No other device has your name.");
  }
  function ask() {
    const why =
      "Every other browser, terminal and bot loses your name. Your phrase stays as it is.";
    askFirst("Sign out elsewhere?", why, "Not now", "Sign them out", async () => {
      await session.command("SIGNOUT OTHERS");
      draw({ devices: 1 });
    });
  }
  session.account.ask("DEVICES").then(draw, errorText);
  return element;
}
