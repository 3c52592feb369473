// Lists of tournaments: all of them on a page, and in the lobby those that are going on.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { pagedList } from "../components/paged-list.js";
import { liveRows, poll } from "../components/polling.js";
import { h } from "../dom.js";
import { formatName, isOver, summarise } from "../model/tournament-wording.js";
import { counted, describeDate } from "../model/wording.js";
import { to } from "../routes.js";

const PAGE = 50;
const MOST_IN_LOBBY = 5;

const hostLink = (classes = "") =>
  h(`a.button${classes}`, { href: to("host") }, "Host a tournament");

/** @param {Message} about */
function row(about) {
  const { code, format, host, entrants, created, you } = about;
  const facts = [
    describeDate(created),
    counted(entrants, "player"),
    you.includes("entered") && "with you",
  ];
  const link = { href: to("tournament", code), "aria-label": `Open tournament ${code}` };
  return h(
    "li",
    h(
      "div",
      h("b", `${formatName(format)}, hosted by `, h("bdi", host)),
      h("p", summarise(about)),
      h("p.hint", facts.filter(Boolean).join(" · ")),
    ),
    h(`a.button.small${isOver(about) ? "" : ".strong"}`, link, "Open"),
  );
}

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function currentTournaments(session, signal) {
  const rows = liveRows("None just now.");
  poll(async () => {
    const current = (await session.list("TOURNAMENTS", "TOURNAMENT"))
      .filter((about) => !isOver(about))
      .sort((one, other) => other.you.length - one.you.length)
      .slice(0, MOST_IN_LOBBY)
      .map((about) => ({ ...about, seconds: null }));
    rows.show(current, () => current.map(row));
  }, signal);
  const all = h("a.button.small", { href: to("tournaments") }, "Past ones");
  const header = h("header", h("h2", "Tournaments"), h("div.actions", hostLink(".small"), all));
  return h("section.card.live", header, rows.element);
}

/** @param {Visit} visit */
export function tournamentsScreen({ session }) {
  return h(
    "div.page",
    h("header", h("h1", "Tournaments"), hostLink(".primary")),
    pagedList({
      size: PAGE,
      label: "Older tournaments",
      next: (rows) =>
        session.list(
          `TOURNAMENTS ${rows.length ? `before=${rows.at(-1)?.code}` : ""}`,
          "TOURNAMENT",
        ),
      draw: (rows) => h("ul.rows", rows.map(row), !rows.length && h("li.empty", "None yet.")),
    }),
  );
}
