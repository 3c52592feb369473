// Where to go on to: once the game is over, the player is out of it, or nothing will happen soon.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { openNudges } from "../components/nudges.js";
import { isSlow } from "../model/rules.js";
import { byUrgency, isYourMove, offerAfter } from "../model/yours.js";
import { wantsNudges } from "../net/push.js";
import { to } from "../routes.js";
import { tournamentOf } from "../tournament/origin.js";

/**
 * @param {Session} session
 * @param {Game} game
 * @returns {Action[]}
 */
export function endingActions(session, game) {
  const tournament = tournamentOf(game.code);
  /** @type {Action} */
  const lobby = { id: "lobby", label: "Lobby", href: to() };
  /** @type {Action} */
  const review = { id: "review", label: "Review", icon: "chart", href: to("review", game.code) };
  if (!game.outcome) return game.me?.out ? [lobby] : afterMove(session, game);
  if (tournament) {
    return [
      {
        id: "tournament",
        label: "Back to the tournament",
        primary: true,
        href: to("tournament", tournament),
      },
      review,
    ];
  }
  return [
    ...rematchActions(session, game),
    review,
    { id: "replay", label: "Replay", icon: "play", href: to("replay", game.code), minor: true },
    lobby,
  ];
}

/** @type {(session: Session, game: Game) => Action[]} */
function afterMove(session, game) {
  const { account } = session;
  const waitsFor = game.turn
    ? [game.turn.player]
    : game.sides.filter((side) => !side.placed).map((side) => side.name);
  const takesLong = waitsFor.some((name) => !name.startsWith("computer-"));
  const mayLeave = isSlow(game.rules) || (game.wait?.state === "together" && game.absent.size);
  if (!game.playing || !mayLeave || game.phase === "waiting") return [];
  if (game.myTurn || game.mustPlace || !takesLong) return [];
  const due = byUrgency(account.games).filter(
    (yours) => isYourMove(yours) && yours.code !== game.code,
  );
  if (!due.length) {
    const nudge = { id: "nudge", label: "Nudge me", run: () => openNudges(session) };
    const offer = isSlow(game.rules) && !wantsNudges() ? [nudge] : [];
    return [...offer, { id: "your-games", label: "Your games", href: to() }];
  }
  const label = due.length > 1 ? `Next game (${due.length})` : "Next game";
  return [{ id: "next", label, primary: true, href: to("game", due[0].code) }];
}

/** @type {(session: Session, game: Game) => Action[]} */
function rematchActions(session, game) {
  const offer = offerAfter(session.account.games, game.code);
  if (!game.me || (game.whyNoRematch && !offer)) return [];
  const label = offer ? "Accept rematch" : "Rematch";
  const run = () => session.rematch(game);
  return [{ id: "rematch", label, icon: "rotate", primary: true, run }];
}
