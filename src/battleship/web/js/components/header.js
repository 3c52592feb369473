// What stays on every screen: the name, sound and theme buttons, and word of the connection.

/** @import { Session } from "../net/session.js" */
import { flag } from "../art/flags.js";
import { icon } from "../art/icons.js";
import { button, h, pageElement, show, showOnChange } from "../dom.js";
import { sentence } from "../model/wording.js";
import * as savedNames from "../net/saved-names.js";
import { currentRoute, to } from "../routes.js";
import { openNameDialog } from "./name-dialog.js";
import { preferenceButtons } from "./preferences.js";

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
  const showBanner = showOnChange(pageElement("#banner"));
  show(pageElement("#tools"), preferenceButtons(), who);

  function render() {
    const name = session.name ?? savedNames.current()?.name;
    who.setAttribute("aria-label", name ? `Your name: ${name}` : "Choose a name");
    showWho([name], () => [name ? flag(name) : icon("person"), h("bdi", name ?? "Choose a name")]);

    const screen = currentRoute()?.[0];
    for (const link of document.querySelectorAll("nav a")) {
      if (link.getAttribute("href") === to(screen ?? "lost"))
        link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }

    const text = connectionWarning(session);
    const seat = screen !== "game" && session.seat;
    const news = session.game?.myTurn ? "It is your turn." : "You have a seat in a game.";
    showBanner([text, seat, seat && news], () => [
      text && h("p.banner.warning", text),
      seat && h("p.banner", `${news} `, h("a", { href: to("game", seat) }, "Back to your game")),
    ]);
  }
  session.addEventListener("change", render);
  addEventListener("hashchange", render);
  addEventListener("storage", render);
  render();
}
