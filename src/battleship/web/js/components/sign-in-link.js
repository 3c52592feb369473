// The link that takes a name to another device.

/** @import { Session } from "../net/session.js" */
import { h } from "../dom.js";
import * as savedNames from "../net/saved-names.js";
import { absolute, to } from "../routes.js";
import { sharePanel } from "./sharing.js";
import { actionButton, closeButton, copy, openDialog } from "./widgets.js";

/** @param {Session} session */
export async function openSignInLink(session) {
  const { name, secret, lasts } = await session.account.ask("LINK");
  /** @type {string | undefined} Kept, since Safari may not let a press copy after a wait. */
  let token;
  async function copyToken() {
    token ??= (await session.account.newToken(name, savedNames.current()?.token ?? "")).token;
    await copy(token, "Token");
  }
  openDialog(
    "Your sign-in link",
    h(
      "p",
      `It works once, within ${lasts / 60} minutes. Whoever opens it is `,
      h("b", h("bdi", name)),
      ", so show it to nobody.",
    ),
    sharePanel(
      session,
      absolute(to("sign-in", name, secret)),
      "Sign-in link",
      `Sign in as ${name}`,
    ),
    h(
      "p.hint",
      "A bot needs a token of its own. ",
      actionButton(".inline", copyToken, "Copy a new token"),
    ),
    h("div.actions", closeButton("Done")),
  );
}
