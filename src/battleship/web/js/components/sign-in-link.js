// The link that takes a name to another device, or back to a browser that has lost its data.

/** @import { Account } from "../net/account.js" */
/** @import { Session } from "../net/session.js" */
import { button, h } from "../dom.js";
import * as savedNames from "../net/saved-names.js";
import { absolute, to } from "../routes.js";
import { browserStorage } from "../storage.js";
import { sharePanel } from "./sharing.js";
import { closeButton, copy, openDialog } from "./widgets.js";

/** Have the lobby offer the link, for a name that was taken on the way into a game. */
export const offerSignInLinkLater = () => browserStorage.set("link-due", true);
/** @param {Account} account */
export const isSignInLinkDue = (account) => account.isNamed && browserStorage.get("link-due");

/** @param {Session} session */
export function openSignInLink(session) {
  const saved = savedNames.current();
  if (!saved) return;
  const { name, token } = saved;
  browserStorage.set("link-due", null);
  session.emit("change");
  openDialog(
    "Your sign-in link",
    h(
      "p",
      "Whoever opens this link is ",
      h("b", h("bdi", name)),
      ", so show it to nobody. Keep a copy: it is the only way back if this browser loses its data.",
    ),
    sharePanel(session, absolute(to("sign-in", name, token)), "Sign-in link", `Sign in as ${name}`),
    h(
      "p.hint",
      "A terminal or a bot needs only the token. ",
      button(".inline", () => copy(token, "Token"), "Copy token"),
    ),
    h("div.actions", closeButton("Done")),
  );
}
