/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { errorText } from "../components/messages.js";
import { pagedList } from "../components/paged-list.js";
import { challengeButton } from "../components/player-dialog.js";
import { choices, playerLink, table } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { describeRating, percent } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";

const PAGE = 100;
const SHOWN = [{ name: "everybody" }, { name: "people" }, { name: "bots" }];

/** @type {(session: Session, rank: Message) => HTMLElement} */
function row(session, rank) {
  const { place, player, ratedGames, ratedWins, shots, hits } = rank;
  return h(
    player === session.account.name ? "tr.own" : "tr",
    h("td", h("span.place", { "data-place": place }, place)),
    h(
      "th",
      { scope: "row" },
      playerLink(player),
      rank.bot && [" ", h("span.tag", "bot")],
      h("small.for-phone", `won ${ratedWins} of ${ratedGames}`),
    ),
    h("td.rating", describeRating(rank)),
    h("td.extra", ratedGames),
    h("td.extra", ratedWins),
    h("td.extra", percent(hits, shots)),
    h("td", challengeButton(session, player)),
  );
}

/**
 * The player's own row, for when the list does not reach it.
 * @param {Session} session
 */
function ownRow(session) {
  const foot = h("tfoot");
  session.query("RECORD").then((lines) => {
    const [rank] = ofKind("RANK", lines);
    if (rank.place) show(foot, row(session, rank));
  }, errorText);
  return foot;
}

/** @type {(session: Session, ranks: Message[], only: string) => HTMLElement} */
function ranking(session, ranks, only) {
  if (!ranks.length)
    return h("p.empty", "Nobody is ranked yet. The top place is there for the taking.");
  const { name, isNamed } = session.account;
  const rows = ranks.map((rank) => row(session, rank));
  const heads = ["#", "Player", "Rating", "+Rated games", "+Rated wins", "+Hit rate", "-Challenge"];
  const element = table(heads, rows);
  if (isNamed && !only && !ranks.some(({ player }) => player === name))
    element.append(ownRow(session));
  return element;
}

/** @param {Visit} visit */
export function rankingScreen({ session }) {
  const list = h("div");
  /** @param {string} only */
  const showList = (only) =>
    show(
      list,
      pagedList({
        size: PAGE,
        label: "More players",
        next: (ranks) => session.list(`TOP ${PAGE} skip=${ranks.length} ${only}`, "RANK"),
        draw: (ranks) => ranking(session, ranks, only),
      }),
    );
  /** @param {{name: string}} shown */
  function choose(shown) {
    const only = shown === SHOWN[0] ? "" : shown.name;
    history.replaceState({ only }, ""); // which also forgets the rows that were kept
    showList(only);
  }
  const only = history.state?.only ?? "";
  showList(only);
  return h(
    "div.page",
    h("h1", "Ranking"),
    h(
      "p.hint",
      "Classic games count, once everybody has fired and if no guest is playing: quick matches, ",
      "games against the computer, and those that are opened as rated. A rating starts at 0, and ",
      "a question mark means that it is provisional.",
    ),
    choices("Show", SHOWN, SHOWN.find(({ name }) => name === only) ?? SHOWN[0], choose),
    list,
  );
}
