/** @import { Message } from "../net/protocol.js" */
/** @import { Visit } from "../routes.js" */
import { errorText } from "../components/messages.js";
import { player } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { percent } from "../model/wording.js";
import * as savedNames from "../net/saved-names.js";
import { to } from "../routes.js";

/** @param {Message} rank */
function row({ place, player: name, rating, games, wins, shots, hits }) {
  return h(
    name === savedNames.current()?.name ? "tr.own" : "tr",
    h("td", h("span.place", { "data-place": place }, place)),
    h("th", { scope: "row" }, h("a", { href: to("history", name) }, player(name))),
    h("td.rating", rating?.toFixed(1)),
    h("td", games),
    h("td", wins),
    h("td.extra", percent(hits, shots)),
  );
}

/** @param {Message[]} ranks */
function table(ranks) {
  if (!ranks.length)
    return h("p.empty", "Nobody is ranked yet. The top place is there for the taking.");
  const heads = ["#", "Player", "Rating", "Games", "Wins"].map((text) =>
    h("th", { scope: "col" }, text),
  );
  return h(
    "table.ranking",
    h("thead", h("tr", heads, h("th.extra", { scope: "col" }, "Hit rate"))),
    h("tbody", ranks.map(row)),
  );
}

/** @param {Visit} visit */
export function rankingScreen({ session }) {
  const card = h("section.card");
  session.list("TOP 100", "RANK").then(
    (ranks) => show(card, table(ranks)),
    (error) => show(card, h("p.empty", errorText(error))),
  );
  return h(
    "div.page",
    h("h1", "Ranking"),
    h(
      "p.hint",
      "Classic games count, by quick match or against the computer, if no guest is playing. ",
      "A rating starts at 0, and an early loss can take it below that.",
    ),
    card,
  );
}
