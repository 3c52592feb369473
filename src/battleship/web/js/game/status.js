// The bar above the boards: what the game is waiting for, the latest news, and the clock.

/** @import { Child } from "../dom.js" */
/** @import { Advice } from "./view.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { bunting } from "../art/seascape.js";
import { fittedText } from "../components/fitted-text.js";
import { h, showOnChange } from "../dom.js";
import { describeMargin } from "../model/figures.js";
import { latestNews } from "../model/news.js";
import { counted, describeOutcome, joinNames } from "../model/wording.js";
import { setTitle } from "../title.js";
import { countdown } from "./clock.js";

/**
 * The title, and then the news in one or more wordings, the longest first.
 * @param {Game} game
 * @param {Message | undefined} yours what the server says of it to this player
 * @returns {string[]}
 */
function headline(game, yours) {
  const { phase, turn, sides, lastShots } = game;
  if (phase === "waiting") {
    const missing = counted(game.rules.players - sides.length, "more player");
    const begins = "The game begins when every seat is taken.";
    if (yours?.how === "rematch") return ["Rematch offered", begins];
    return [game.me ? `Waiting for ${missing}` : `Play against ${sides[0].name}?`, begins];
  }
  if (phase === "over") {
    const { title, why } = describeOutcome(game);
    const margin = describeMargin(game);
    return margin ? [title, `${why} ${margin}`, why] : [title, why];
  }
  if (game.mustPlace) return ["Place your fleet", "Keep this layout, or make it your own."];
  const news = latestNews(game);
  if (phase === "placing") {
    const slow = sides.filter((side) => !side.placed && !side.out).map((side) => side.name);
    const waits = [joinNames(slow), counted(slow.length, "player")].map((who) =>
      [...news.slice(-1), slow.length ? `Waiting for ${who}.` : ""].join(" "),
    );
    if (!game.me) return ["Placing fleets", ...waits];
    return [game.me.out ? "You are out" : "Your fleet is hidden", ...waits];
  }
  // Between a turn's shots there is no turn, and it is still the shooter's moment.
  const shooter = turn?.player ?? lastShots[0]?.player ?? "Somebody";
  const title = shooter === game.viewer ? "Your turn" : `${shooter} to fire`;
  if (news.length) return [title, ...news];
  const shots = turn?.shots ?? 1;
  const order = shots > 1 ? `Mark ${shots} cells, then fire.` : "Pick a cell to fire at.";
  return [title, game.myTurn ? order : "No shot has been fired yet."];
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {{buttons: Child, onNewsPressed: () => void, signal: AbortSignal}} parts
 */
export function statusBar(session, game, { buttons, onNewsPressed, signal }) {
  const title = h("h1", { tabindex: -1 });
  const news = h("p.news", { onclick: () => game.phase !== "firing" || onNewsPressed() });
  const flags = h("div.flags");
  const [showTitle, showNews] = [fittedText(title), fittedText(news)];
  const showFlags = showOnChange(flags);
  const clock = countdown(session, game, signal);
  const element = h("section.status", title, news, flags, clock.element, buttons);
  return {
    element,
    focus: () => title.focus({ preventScroll: true }),
    words: () => headline(game, session.account.game(game.code)).slice(0, 2).join(". "),
    /** @param {Advice} [advice] is shown in place of the news */
    render(advice) {
      const over = game.phase === "over";
      const won = over && game.me && !game.me.out;
      const [heading, ...wordings] = headline(game, session.account.game(game.code));
      element.classList.toggle("urgent", game.myTurn || game.mustPlace);
      element.classList.toggle("over", over);
      news.classList.toggle("problem", Boolean(advice?.problem));
      showFlags([won], () => won && bunting("VICTORY"));
      clock.render();
      showTitle(heading);
      showNews(...(advice ? [advice.text] : wordings));
      setTitle(heading);
    },
  };
}
