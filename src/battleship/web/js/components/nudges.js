// Asking for nudges, and telling the server when none is needed.

/** @import { Session } from "../net/session.js" */
import { h, show } from "../dom.js";
import * as push from "../net/push.js";
import { current } from "../net/saved-names.js";
import { gameOnScreen, routeOf } from "../routes.js";
import { errorText, toast } from "./messages.js";
import { closeButton, openDialog, serverForm } from "./widgets.js";

// A window that has been left open must not keep a phone silent.
const UNATTENDED_AFTER = 5 * 60_000;
const WHAT_FOR =
  "a challenge, your turn in a slow game, a slow clock that is nearly out, and the start of a " +
  "tournament's round";

/** @param {Session} session */
export async function openNudges(session) {
  const body = h("div.stack");
  const dialog = openDialog("Nudges", body);
  /** @param {string} why */
  const refuse = (why) => show(body, h("p", why), h("div.actions", closeButton("Close")));
  if (push.whyNoPush()) return refuse(push.whyNoPush());
  const line = await push.askAboutNudges(session).catch((error) => refuse(errorText(error)));
  if (!line) return;
  const { on } = line;

  async function change() {
    if (on) await session.command("NUDGES OFF").finally(push.dropSubscription);
    else await push.turnOn(session);
    dialog.close();
    toast(on ? "Nudges are off." : "Nudges are on.");
    session.emit("change");
  }

  const text = on
    ? `This device gets a notification for ${WHAT_FOR}.`
    : `Get a notification on this device, even with the page closed, for ${WHAT_FOR}.`;
  const confirm = h("button.button.primary", on ? "Turn off" : "Turn on");
  show(body, serverForm(change, h("p", text), [closeButton("Close"), confirm]));
  confirm.focus();
}

/** @param {Session} session */
export function followNudges(session) {
  let touchedAt = Date.now();
  let [subscribedAs, shown] = ["", ""];
  const touch = () => {
    touchedAt = Date.now();
  };
  for (const type of ["pointerdown", "keydown", "visibilitychange"]) {
    addEventListener(type, touch, true);
  }

  session.on("news", ({ kind, code }) => {
    if (kind !== "ONSCREEN" || document.hidden || Date.now() - touchedAt > UNATTENDED_AFTER) return;
    // An invitation is shown on every screen.
    const isShown = gameOnScreen() === code || session.account.game(code)?.state === "invited";
    if (isShown || document.querySelector(`#banner [data-game="${code}"]`)) {
      session.send(`NUDGES SEEN ${code}`).catch(errorText);
    }
  });

  // A browser may change its subscription at any time, and signing in changes the token.
  session.on("change", () => {
    if (!push.wantsNudges() || session.state !== "online" || !session.account.name) return;
    const [token, game] = [current()?.token ?? "", gameOnScreen() ?? ""];
    if (token !== subscribedAs && !push.whyNoPush()) push.subscribe(session).catch(errorText);
    if (game && game !== shown) push.closeNudge(game);
    [subscribedAs, shown] = [token, game];
  });

  navigator.serviceWorker?.addEventListener("message", ({ data }) => {
    if (routeOf(data)) location.hash = data;
  });
}
