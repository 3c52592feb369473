// Asking the server where to fire, in a game against the computer.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { toast } from "../components/messages.js";
import { askFirst } from "../components/widgets.js";
import { ofKind } from "../net/protocol.js";

/**
 * The button stays between turns, so that those beside it do not move.
 * @param {Session} session
 * @param {Game} game
 * @param {(advice: Message) => void} aim
 * @returns {Action[]}
 */
export function hintActions(session, game, aim) {
  const alone = game.sides.every((side) => side === game.me || side.name.startsWith("computer-"));
  if (!(alone && game.playing && game.phase === "firing")) return [];

  async function take() {
    const { turn } = game;
    const [advice] = ofKind("ADVICE", await session.command("HINT"));
    if (game.turn !== turn) return;
    aim(advice);
    toast(advice.text);
  }

  function run() {
    if (!game.myTurn) return toast("It is not your turn yet.");
    if (!game.rated?.rated || game.rated.reason === "hint") return take();
    const cost = "A win will then not be rated, but a loss still will.";
    return askFirst("Take a hint?", cost, "No hint", "Hint", take);
  }

  return [{ id: "hint", label: "Hint", icon: "bulb", disabled: !game.myTurn, run }];
}
