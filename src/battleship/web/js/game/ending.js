// What can be done once the game is over, or the player is out of it.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { to } from "../routes.js";

/**
 * @param {Session} session
 * @param {Game} game
 * @returns {Action[]}
 */
export function endingActions(session, game) {
  /** @type {Action} */
  const lobby = { id: "lobby", label: "Lobby", href: to() };
  if (!game.outcome) return game.me?.out ? [lobby] : [];
  return [
    ...rematchActions(session, game),
    { id: "replay", label: "Replay", icon: "play", href: to("replay", game.code) },
    lobby,
  ];
}

/** @type {(session: Session, game: Game) => Action[]} */
function rematchActions(session, game) {
  const gone = game.sides.some(({ name }) => name !== game.viewer && game.away.has(name));
  if (!game.me || gone) return [];
  const label = game.wantRematch.size ? "Accept rematch" : "Rematch";
  const run = () => session.start("REMATCH");
  return [{ id: "rematch", label, icon: "rotate", primary: true, run }];
}
