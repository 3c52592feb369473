// Every deadline in plain words, with what happens when it has passed.

/** @import { Game } from "./game.js" */
/** @import { Message } from "../net/protocol.js" */
import { describeSeconds, secondsLeft } from "./durations.js";
import { isSlow } from "./rules.js";

/** @type {(seconds: number | null, line: {at: number}) => string} */
export const timeLeft = (seconds, line) => describeSeconds(secondsLeft(seconds ?? 0, line));

/** @param {Message} yours */
export function describeDeadline(yours) {
  const { state, how, who, seconds, lapses, rules } = yours;
  if (seconds === null && lapses === null) return "";
  const left = timeLeft(seconds ?? lapses, yours);
  if (state === "invited" || state === "waiting") return `It lapses in ${left}.`;
  if (state === "begun") {
    if (how === "tournament") return `You forfeit it in ${left}.`;
    const unless = isSlow(rules) ? "you open it" : "you all have it open";
    return `It ends with no result unless ${unless} within ${left}.`;
  }
  if (seconds !== null) {
    if (state === "playing") return `${who} loses unless they move within ${left}.`;
    return `You lose unless you move within ${left}.`;
  }
  if (rules.clock === null) return `It ends with no result if nobody moves for ${left}.`;
  if (how === "tournament") return `${who} forfeits unless they come within ${left}.`;
  return `Its clock has not started. It ends with no result if that takes ${left}.`;
}

/**
 * In two wordings, the longer first.
 * @param {Game} game
 * @param {Message} absent an ABSENT line
 * @param {boolean} inTournament
 */
export function describeAbsence({ wait }, absent, inTournament) {
  const { player, came, running, seconds } = absent;
  const who = `${player} ${came ? "is away" : "has not come yet"}.`;
  const left = running ? timeLeft(seconds, absent) : describeSeconds(seconds ?? 0);
  /** @type {(...endings: string[]) => string[]} */
  const say = (...endings) => endings.map((ending) => `${who} ${ending}`);
  if (wait?.state === "quick") {
    return say(
      `In ${left} this ends with no result, and you go back into the queue.`,
      `Back in the queue in ${left}.`,
    );
  }
  if (wait?.state === "together") {
    return say(
      `The clock starts when you are all here. If that takes ${left}, the game has no result.`,
      `No clock yet. No result in ${left}.`,
    );
  }
  if (came)
    return say(`They lose unless they move within ${left}${running ? "" : " of their turn"}.`);
  if (inTournament) return say(`They forfeit in ${left}.`);
  return say(`The game has no result unless they come within ${left}.`, `No result in ${left}.`);
}
