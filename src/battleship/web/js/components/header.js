// What stays on every screen: the name, sound and theme buttons, and the banners.

/** @import { Session } from "../net/session.js" */
import { flag } from "../art/flags.js";
import { button, h, pageElement, show, showOnChange } from "../dom.js";
import { sentence } from "../model/wording.js";
import { currentRoute, to } from "../routes.js";
import { openNameDialog } from "./name-dialog.js";
import { preferenceButtons } from "./preferences.js";
import { reminders } from "./reminders.js";

/** @param {Session} session */
export function connectionWarning({ state, closeReason, paused }) {
  if (state === "offline")
    return `${sentence(closeReason || "the connection is lost")} Reconnecting…`;
  return paused && "The server cannot store moves just now. Games and clocks are waiting.";
}

/** @param {Session} session */
export function startHeader(session) {
  const who = button(".quiet.who", () => openNameDialog(session));
  const showWho = showOnChange(who);
  const warning = h("div");
  const showWarning = showOnChange(warning);
  const yours = reminders(session);
  show(pageElement("#banner"), warning, yours.element);
  show(pageElement("#tools"), h("div.preferences", preferenceButtons()), who);
  // A phone's header needs its room for the name.
  show(pageElement(".site-footer"), preferenceButtons());

  function render() {
    const { name } = session.account;
    who.setAttribute("aria-label", name ? `Your name: ${name}` : "Choose a name");
    showWho([name], () => [name && flag(name), h("bdi", name ?? "Choose a name")]);

    const screen = currentRoute()?.[0];
    for (const link of document.querySelectorAll("nav a")) {
      if (link.getAttribute("href") === to(screen ?? "lost"))
        link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }

    const text = connectionWarning(session);
    showWarning(text, () => text && h("p.banner.warning", text));
    yours.render();
  }
  session.addEventListener("change", render);
  addEventListener("hashchange", render);
  addEventListener("storage", render);
  render();
}
