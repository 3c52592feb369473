// What can be done once the game is over, or the player is out of it.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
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
  if (!game.outcome) return game.me?.out ? [lobby] : [];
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
function rematchActions(session, game) {
  const offer = session.account.offerAfter(game.code);
  if (!game.me || (game.whyNoRematch && !offer)) return [];
  const label = offer ? "Accept rematch" : "Rematch";
  const run = () => session.rematch(game);
  return [{ id: "rematch", label, icon: "rotate", primary: true, run }];
}
