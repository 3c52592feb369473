// Announcing the events of a game: words for a screen reader, and a sound.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
import { announce } from "../components/messages.js";
import { counted, describeOut, describeOutcome, describeShots } from "../model/wording.js";
import { playSound } from "../sound.js";

/**
 * @param {Game} game
 * @param {Message} message
 */
export function announceEvent(game, message) {
  const { kind, player, shots } = message;
  const other = player !== game.viewer;
  /** @type {Record<string, () => unknown>} */
  const handlers = {
    GAME: () => playSound("begin"),
    READY: () => announce(`${player} is ready.`),
    SHOT: () => announce(describeShots(game, [message])),
    TURN() {
      if (other) return;
      if (game.lastShots[0]?.player !== game.viewer) playSound("turn");
      announce(shots > 1 ? `Your turn: ${counted(shots, "shot")}.` : "Your turn.");
    },
    OUT: () => announce(describeOut(game, message)),
    OVER() {
      const { title, why } = describeOutcome(game);
      playSound(game.me?.out ? "defeat" : "victory");
      announce(`${title}. ${why}`);
    },
    CHAT: () => other && playSound("chat"),
    INVITED: () => announce(`${player} invites you to a game.`),
    AWAY: () => other && announce(`${player} is away.`),
    BACK: () => other && announce(`${player} is back.`),
  };
  handlers[kind]?.();
}
