// Invitations, a player's games and ratedness in plain words.

/** @import { Message } from "../net/protocol.js" */
import { describeFinished } from "./tournament-wording.js";
import { describeReason, joinNames } from "./wording.js";

/** @param {Message | null} line a RATED line */
export function describeRated(line) {
  if (!line) return "";
  if (!line.rated) return `This game is not rated: ${line.text}.`;
  return line.text ? `This game is rated ${line.text}.` : "This game is rated.";
}

/** @param {Message} closed */
export function describeClosed(closed) {
  const { kind, code, reason, who } = closed;
  if (kind === "FINISHED") return describeFinished(closed);
  /** @type {Record<string, string>} */
  const sentences = {
    declined: `${who} has declined your invitation.`,
    withdrawn: `${who ?? "The other side"} has withdrawn, so the game will not take place.`,
    removed: `You have been removed from tournament ${code}.`,
    absent: `Tournament ${code} went on without you, and pairs you no more until you say that you are back.`,
    lapsed: `Game ${code} has lapsed: its seats were not all taken in time.`,
    missed: `Game ${code} began while you were away, and ended before you had seen it.`,
    banned: `${who} has been banned, so game ${code} will not take place.`,
    restless: `Game ${code} is closed: players came and went too many times.`,
  };
  return sentences[reason] ?? `Game ${code} will not take place.`;
}

/**
 * @param {Message} yours
 * @param {string | null} me
 */
export function describeYours({ code, state, how, who, rated, players }, me) {
  const others = players.filter((name) => name !== me);
  const against = others.length > 2 ? `${others.length} others` : joinNames(others);
  const waiting = who ? `Waiting for ${who} to answer.` : `Your game ${code} is open.`;
  /** @type {Record<string, string>} */
  const sentences = {
    invited:
      how === "rematch"
        ? `${who} offers a ${rated ? "rated " : ""}rematch.`
        : `${who} challenges you to ${rated ? "a rated" : "an unrated"} game.`,
    waiting: how === "quick" ? "You are waiting for a quick match." : waiting,
    begun: `Your ${how === "tournament" ? "tournament " : ""}game against ${against} has begun.`,
    placing: `Place your fleet against ${against}.`,
    turn: `It is your turn against ${against}.`,
    playing:
      others.length > 1 ? `Waiting for ${who}, against ${against}.` : `Waiting for ${who} to move.`,
    won: `You have won against ${against}.`,
    lost: `You have lost against ${against}.`,
  };
  return sentences[state] ?? `Your game against ${against} has ended with no result.`;
}

/**
 * How a game ended, where its YOURS line tells. Among more players, the reason may be anybody's.
 * @param {Message} yours
 */
export function describeResult({ state, endedBy, players }) {
  if (!endedBy || state === "ended" || players.length > 2) return "";
  return `${state === "won" ? "They" : "You"} ${describeReason(endedBy)}.`;
}
