/** @import { Message } from "../net/protocol.js" */
/** @import { Options, Session } from "../net/session.js" */
import { showError } from "../components/messages.js";
import { form, players } from "../components/widgets.js";
import { h, showOnChange } from "../dom.js";
import { counted, describeRules } from "../model/wording.js";
import { to } from "../routes.js";

const REFRESH = 3000;

/**
 * @param {Message} listed
 * @param {Options} options
 */
function row({ code, state, players: names, rules }, options) {
  const open = state === "waiting";
  const free = counted(rules.players - names.length, "free seat");
  const action = open ? "Join" : "Watch";
  return h(
    "li",
    h("div", players(names), h("p.hint", describeRules(rules, options))),
    open ? h("span.tag.good", free) : h("span.tag", "playing"),
    h(
      `a.button.small${open ? ".strong" : ""}`,
      { href: to(open ? "game" : "watch", code), "aria-label": `${action} ${names.join(", ")}` },
      action,
    ),
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function liveGames(session, signal) {
  const list = h("ul.rows");
  const showGames = showOnChange(list);
  const code = h("input.code", {
    required: true,
    pattern: "\\s*[A-Za-z0-9]{1,16}\\s*",
    placeholder: "Game code",
    "aria-label": "Game code",
    autocomplete: "off",
  });

  async function refresh() {
    if (signal.aborted) return;
    if (!document.hidden) {
      const games = (await session.list("LIST", "LISTED").catch(showError)) ?? [];
      const focused = list.querySelector(":focus")?.getAttribute("href");
      const shown = games.map((game) => [game.code, game.state, game.players]);
      showGames(shown, () => games.map((game) => row(game, session.options)));
      if (!list.firstChild) list.append(h("li.empty", "Calm seas: no public games just now."));
      const links = [...list.querySelectorAll("a")];
      links.find((link) => link.hash === focused)?.focus({ preventScroll: true });
    }
    setTimeout(refresh, REFRESH);
  }

  const join = () => location.assign(to("game", code.value.trim()));
  refresh();
  return h(
    "section.card.live",
    h("header", h("h2", "Live games"), form(".joined", join, code, h("button.button", "Go"))),
    list,
  );
}
