// A tournament's page: for entering, for the time between games, and for its host.

/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
/** @import { Visit } from "../routes.js" */
import { errorText } from "../components/messages.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { sharePanel } from "../components/sharing.js";
import { actionButton, notice, toLobby } from "../components/widgets.js";
import { h, show, showOnChange } from "../dom.js";
import { keepAwake } from "../keep-awake.js";
import { formatName, isOver, sentences, told } from "../model/tournament-wording.js";
import { describeRules } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { followTournament, timeless } from "../net/tournament-feed.js";
import { absolute, to } from "../routes.js";
import { entryCard } from "../tournament/entry.js";
import { hostButtons, removeButton } from "../tournament/host-controls.js";
import { pairingsCard } from "../tournament/pairings.js";
import { bracket, podium, standingsTable } from "../tournament/tables.js";

/** @type {(session: Session, code: string, what: "standings" | "pairings") => HTMLElement} */
function downloadButton(session, code, what) {
  async function download() {
    const answer = await session.command(`EXPORT ${code} ${what === "pairings" ? what : ""}`);
    // Without the byte order mark, Excel would misread names with accents.
    const lines = ["\ufeff", ...ofKind("ROW", answer).map(({ text }) => `${text}\r\n`)];
    const href = URL.createObjectURL(new Blob(lines, { type: "text/csv" }));
    h("a", { href, download: `battleship-${code}-${what}.csv` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return actionButton(".small", download, `Download ${what}`);
}

/** @type {(session: Session, tournament: Tournament) => HTMLElement} */
function standingsCard(session, tournament) {
  const { about, standings, offers } = tournament;
  const table = standingsTable(about, standings, {
    me: session.account.name,
    action: offers.verbs.includes("remove")
      ? (row) => removeButton(session, about, row)
      : undefined,
  });
  const downloads = h(
    "div.actions",
    downloadButton(session, about.code, "standings"),
    downloadButton(session, about.code, "pairings"),
  );
  return h(
    "section.card.stack",
    h("h2", about.round ? "Standings" : "Entrants"),
    standings.length ? table : h("p.empty", "Nobody has entered yet."),
    about.round > 0 && h("p.hint", told(tournament, "order")),
    about.round > 0 && downloads,
  );
}

/** @type {(session: Session, code: string, open: boolean) => HTMLElement} */
const invitation = (session, code, open) =>
  h(
    "details.card",
    { open },
    h("summary", "Invite others"),
    sharePanel(session, absolute(to("tournament", code)), "Tournament link", "Enter my tournament"),
    h("p.hint", "A bot says ", h("code", `ENTER ${code}`), "."),
  );

/** A part of the page that is drawn again only when its key changes. */
function part(selector = "div") {
  const element = h(selector);
  return { element, show: showOnChange(element) };
}

/**
 * @param {Visit} visit
 * @param {string} given
 */
export function tournamentScreen({ session, signal }, given) {
  const { account } = session;
  const code = given.toUpperCase();
  const [title, progress, terms] = [h("h1"), h("p.progress"), h("p.hint")];
  const [host, prizes, invite, tree, table] = [part("div.actions"), part(), part(), part(), part()];
  const [entry, pairings] = [entryCard(session, code), pairingsCard(session)];
  const [news, schedule] = [h("p.progress"), part()];
  const heading = h("div.heading", title, progress, news, terms);
  const parts = [host, prizes, entry, invite, pairings, schedule, tree, table].map(
    ({ element }) => element,
  );
  const page = h("div.page.tournament", heading, parts);
  const screen = h("div");
  /** @type {Tournament | undefined} */
  let shown;

  function tick() {
    if (!shown) return;
    progress.textContent = told(shown, "progress");
    entry.render(shown);
    if (!account.closed.has(code) || document.hidden || session.state !== "online") return;
    account.confirmSeen(code).catch(errorText);
  }

  /** @param {Tournament} tournament */
  function onRead(tournament) {
    const { about, offers } = tournament;
    const { state, onHold, you, round, rounds, format, winner } = about;
    const [standings, lines, standIns] = [
      tournament.standings,
      tournament.pairings,
      tournament.standIns,
    ].map(timeless);
    const rights = [you, account.name, offers.verbs];
    if (shown && shown.about.state !== state) ignorePressesBriefly();
    if (!page.isConnected) show(screen, page);
    shown = tournament;
    show(title, `${formatName(about.format)} `, h("span.code", code));
    const rules = describeRules(about.rules, session.options);
    terms.textContent = `Hosted by ${about.host} · ${rules} · ${told(tournament, "terms")}`;
    news.textContent = told(tournament, "news");
    const stage = [state, onHold, round, rounds, format, winner, lines.at(-1)?.state];
    host.show([stage, standIns, rights], () => hostButtons(session, () => shown ?? tournament));
    prizes.show([state, standings], () => state === "finished" && podium(tournament));
    const inviting = state === "open" && you.includes("host");
    invite.show(
      [isOver(about), inviting],
      () => !isOver(about) && invitation(session, code, inviting),
    );
    pairings.render(tournament);
    const games = sentences(tournament, "schedule");
    const list = () =>
      h(
        "ul.schedule",
        games.map((game) => h("li", game)),
      );
    schedule.show(
      games,
      () => games.length > 0 && h("section.card.stack", h("h2", "Your schedule"), list()),
    );
    const hasBracket = about.format === "knockout" && round > 0;
    tree.show([lines, standings], () => hasBracket && h("section.card", bracket(tournament)));
    table.show([standings, stage, rights], () => standingsCard(session, tournament));
    tick();
  }

  /** @param {unknown} error */
  const onError = (error) =>
    show(screen, notice("No tournament here", errorText(error), toLobby(".primary")));
  const timer = setInterval(tick, 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  followTournament(session, code, { onRead, onError }, signal);
  // A phone that has gone to sleep cannot be called to its next game.
  keepAwake(signal);
  return screen;
}
