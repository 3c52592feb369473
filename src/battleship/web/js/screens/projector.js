// A tournament for a whole room to see. It needs no touch from beginning to end.

/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
/** @import { Visit } from "../routes.js" */
import { bunting } from "../art/seascape.js";
import { errorText } from "../components/messages.js";
import { localOnlyHint, qrCode } from "../components/sharing.js";
import { notice, player, toLobby } from "../components/widgets.js";
import { h, show, showOnChange } from "../dom.js";
import { keepAwake } from "../keep-awake.js";
import { describeProgress, formatName, roundName } from "../model/tournament-wording.js";
import { followTournament } from "../net/tournament-feed.js";
import { absolute, to } from "../routes.js";
import { liveBoards } from "../tournament/live-boards.js";
import { versus } from "../tournament/pairings.js";
import { bracket, podium, standingsTable } from "../tournament/tables.js";

const ROWS = 10;
const BRACKET_ROUNDS = 4;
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
    " and type",
    h("span.code", code),
  );
  return h(
    "div.how-to-join",
    localOnlyHint() ?? qrCode(session, absolute(to("tournament", code))),
    words,
  );
}

/**
 * What fills the screen while there is no game to show, and the key to that.
 * @type {(tournament: Tournament) => [unknown, () => HTMLElement]}
 */
function betweenGames(tournament) {
  const { about, standings, pairings } = tournament;
  if (about.state === "finished") {
    return [
      standings,
      () => h("div.prizes", about.winner && bunting("WELL DONE"), podium(tournament)),
    ];
  }
  if (about.state === "open") {
    const names = standings.slice(-40).map((row) => h("li", player(row.player)));
    return [standings, () => h("ul.seats", names)];
  }
  const round = pairings.at(-1)?.round ?? 0;
  const lines = currentPage(
    pairings.filter((pairing) => pairing.round === round && pairing.first),
    ROWS,
  );
  const list = () =>
    h(
      "ul",
      lines.map((line) => h("li", versus(line))),
    );
  return [lines, () => h("div.coming", round > 0 && h("h2", roundName(about, round)), list())];
}

/**
 * @param {Visit} visit
 * @param {string} given
 */
export function projectorScreen({ session, signal }, given) {
  const code = given.toUpperCase();
  const [title, progress] = [h("h1"), h("p.progress")];
  const [still, scores] = [h("div.still"), h("div.scores")];
  const [showStill, showScores] = [showOnChange(still), showOnChange(scores)];
  const boards = liveBoards(render, signal);
  const joining = howToJoin(session, code);
  const page = h(
    "div.projector",
    h("header", title, progress),
    boards.element,
    still,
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
    const replaying = about.state === "finished" && !boards.isEmpty();
    Object.assign(page.dataset, { state: about.state, format: about.format });
    title.textContent = formatName(about.format);
    progress.textContent = replaying ? "The last games" : describeProgress(about);
    still.hidden = !boards.isEmpty();
    showStill(...betweenGames(tournament));
    if (about.format === "knockout" && about.round > Math.max(0, about.rounds - BRACKET_ROUNDS)) {
      showScores(pairings, () => bracket(tournament, BRACKET_ROUNDS));
    } else {
      const rows = currentPage(standings, ROWS);
      showScores(rows, () => standingsTable(rows));
    }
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
