// A tournament for a whole room to see. It needs no touch from beginning to end.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
/** @import { Visit } from "../routes.js" */
import { bunting } from "../art/seascape.js";
import { errorText } from "../components/messages.js";
import { localOnlyHint, qrCode } from "../components/sharing.js";
import { notice, player, toLobby } from "../components/widgets.js";
import { h, show, showOnChange } from "../dom.js";
import { keepAwake } from "../keep-awake.js";
import { formatName, isOver, roundName, told } from "../model/tournament-wording.js";
import { followTournament, timeless } from "../net/tournament-feed.js";
import { absolute, to } from "../routes.js";
import { liveBoards } from "../tournament/live-boards.js";
import { bracket, podium, standingsTable, wholeName } from "../tournament/tables.js";

const ROWS = 8;
const PAIRINGS = 16;
// Of a bracket: across the whole wall, and beside boards or the podium.
const ROUNDS = { wall: 5, side: 2 };
const PAGE_TURNS_AFTER = 8000;

/**
 * A list that is too long is shown a page at a time.
 * @type {<Row>(rows: Row[], size: number) => Row[]}
 */
function currentPage(rows, size) {
  const page = Math.floor(Date.now() / PAGE_TURNS_AFTER) % Math.ceil(rows.length / size);
  return rows.slice(page * size, (page + 1) * size);
}

/** @type {(session: Session, code: string) => HTMLElement} */
function howToJoin(session, code) {
  const words = h(
    "p",
    "Scan, or open ",
    h("b", absolute("#").replace(/^http:\/\/|\/?#$/g, "")),
    " and type the code",
    h("span.code", code),
  );
  return h(
    "div.how-to-join",
    localOnlyHint() ?? qrCode(session, absolute(to("tournament", code))),
    words,
  );
}

/** @param {Message} pairing */
const coming = ({ first, second, text, state }) =>
  h(
    "li",
    first && wholeName(first),
    second ? [h("span.hint", "v"), wholeName(second)] : h("span.hint.alone", text),
    second && text && state !== "playing" && h("p.hint", text),
  );

/**
 * What stands beside the table, and the key to that.
 * @type {(tournament: Tournament) => [unknown, () => HTMLElement]}
 */
function stage(tournament) {
  const { about, standings, pairings } = tournament;
  if (about.state === "finished" && about.winner) {
    return [timeless(standings), () => h("div.prizes", bunting("WELL DONE"), podium(tournament))];
  }
  if (about.state === "open") {
    const names = standings.slice(-40).map((row) => row.player);
    return [
      names,
      () =>
        h(
          "ul.seats",
          names.map((name) => h("li", player(name))),
        ),
    ];
  }
  const latest = pairings.findLast(({ state }) => state !== "later");
  if (!latest) return [null, () => h("div")];
  const all = pairings.filter((pairing) => pairing.round === latest.round && pairing.first);
  const lines = currentPage(all, PAIRINGS);
  const title = `${latest.state === "next" ? "Next: " : ""}${roundName(about, latest.round)}`;
  const list = () => h(all.length > 6 ? "ul.many" : "ul", lines.map(coming));
  return [timeless(lines), () => h("div.coming", h("h2", title), list())];
}

/**
 * @param {Visit} visit
 * @param {string} given
 */
export function projectorScreen({ session, signal }, given) {
  const code = given.toUpperCase();
  const [title, progress, news] = [h("h1"), h("p.progress"), h("p.news")];
  const [still, scores] = [h("div.still"), h("div.scores")];
  const [showStill, showScores] = [showOnChange(still), showOnChange(scores)];
  const boards = liveBoards(render, signal);
  const joining = howToJoin(session, code);
  const page = h(
    "div.projector",
    h("header", title, progress, news),
    h("div.stage", still, boards.element),
    scores,
    joining,
  );
  const screen = h("div");
  /** @type {Tournament | undefined} */
  let shown;

  function render() {
    const tournament = shown;
    if (!tournament) return;
    const { about, standings, pairings } = tournament;
    if (!page.isConnected) show(screen, page);
    boards.render(tournament);
    const [busy, paused] = [!boards.isEmpty(), about.state === "pause"];
    const replaying = about.state === "finished" && busy;
    const hasBracket = about.format === "knockout" && about.round > 0;
    const current = Math.min(about.round + Number(paused), about.rounds);
    const fits = hasBracket && about.rounds - current < ROUNDS.wall;
    const fillsWall = fits && !busy && !about.winner;
    const lastFew = Math.max(about.rounds - (fillsWall ? ROUNDS.wall : ROUNDS.side) + 1, 1);
    const from = Math.min(lastFew, current);
    const until = fillsWall ? about.rounds : Math.min(from + ROUNDS.side - 1, about.rounds);
    const layout = fillsWall ? "wall" : fits ? "bracket" : "table";
    Object.assign(page.dataset, { state: about.state, layout });
    title.textContent = formatName(about.format);
    progress.textContent = replaying ? "The last games" : told(tournament, "progress");
    news.textContent = told(tournament, "news");
    // In a pause the next pairings are always in sight, as a list or in the bracket.
    still.hidden = fillsWall || (busy && (!paused || fits));
    joining.hidden =
      about.state !== "open" &&
      !(about.format === "swiss" && !isOver(about) && about.round < Math.max(about.rounds, 2));
    showStill(...stage(tournament));
    const rows = currentPage(standings, ROWS);
    if (fits) showScores([from, until, timeless(pairings)], () => bracket(tournament, from, until));
    else showScores([timeless(rows), about.round, about.winner], () => standingsTable(about, rows));
  }

  /** @param {Tournament} tournament */
  function onRead(tournament) {
    shown = tournament;
    render();
  }

  /** @param {unknown} error */
  function onError(error) {
    shown = undefined;
    show(screen, notice("No tournament here", errorText(error), toLobby(".primary")));
  }

  const timer = setInterval(render, 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  followTournament(session, code, { onRead, onError }, signal);
  keepAwake(signal);
  return screen;
}
