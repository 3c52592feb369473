/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { liveRows, poll } from "../components/polling.js";
import { players } from "../components/widgets.js";
import { h } from "../dom.js";
import { counted, describeRules } from "../model/wording.js";
import { to } from "../routes.js";

/** @type {(session: Session, listed: Message) => HTMLElement} */
function row(session, { code, state, players: names, rules }) {
  const [open, mine] = [state === "waiting", names.includes(session.account.name ?? "")];
  const free = counted(rules.players - names.length, "free seat");
  const action = mine ? "Return" : open ? "Join" : "Watch";
  const href = to(open || mine ? "game" : "watch", code);
  return h(
    "li",
    h("div", players(names), h("p.hint", describeRules(rules, session.options))),
    open ? h("span.tag.good", free) : h("span.tag", "playing"),
    h(
      `a.button.small${open || mine ? ".strong" : ""}`,
      { href, "aria-label": `${action} ${names.join(", ")}` },
      action,
    ),
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function liveGames(session, signal) {
  const rows = liveRows("Calm seas: no public games just now.");
  poll(async () => {
    const games = await session.list("LIST", "LISTED");
    const shown = games.map((game) => [game.code, game.state, game.players]);
    rows.show([shown, session.account.name], () => games.map((game) => row(session, game)));
  }, signal);
  return h("section.card.live", h("header", h("h2", "Live games")), rows.element);
}
