/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { toast } from "../components/messages.js";
import { liveRows, poll } from "../components/polling.js";
import { form, players } from "../components/widgets.js";
import { h } from "../dom.js";
import { counted, describeRules } from "../model/wording.js";
import { routeOf, to } from "../routes.js";

const TOURNAMENT_CODE_LENGTHS = [5, 9];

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
  const code = h("input.code", {
    required: true,
    placeholder: "Game code",
    "aria-label": "Game code",
    autocomplete: "off",
  });

  function go() {
    const typed = code.value.trim();
    const screen = TOURNAMENT_CODE_LENGTHS.includes(typed.length) ? "tournament" : "game";
    // A whole message from a friend may have been pasted.
    const route = routeOf(/#\/\S*\w/.exec(typed)?.[0] ?? to(screen, typed));
    if (route) location.assign(to(...route.filter(Boolean)));
    else toast("That is neither a game’s code nor a link to one.");
  }

  poll(async () => {
    const games = await session.list("LIST", "LISTED");
    const shown = games.map((game) => [game.code, game.state, game.players]);
    rows.show([shown, session.account.name], () => games.map((game) => row(session, game)));
  }, signal);
  return h(
    "section.card.live",
    h("header", h("h2", "Live games"), form(".joined", go, code, h("button.button", "Go"))),
    rows.element,
  );
}
