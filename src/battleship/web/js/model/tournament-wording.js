// Tournaments in plain words.

/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { describeSeconds, secondsLeft } from "./durations.js";
import { counted } from "./wording.js";

/** @type {Record<string, string>} */
const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @param {string} format */
export const formatName = (format) => FORMATS[format] ?? format;
/** @param {Message} about */
export const isOver = ({ state }) => state === "finished" || state === "cancelled";
/** @type {(pairing: Message, name: string | null) => boolean} */
export const isIn = ({ first, second }, name) => name !== null && [first, second].includes(name);

/** @type {(about: Message, round: number) => string} */
export function roundName({ format, rounds }, round) {
  const last = format === "knockout" && ["Final", "Semi-finals", "Quarter-finals"][rounds - round];
  return last || `Round ${round}`;
}

/**
 * As in "Round 2 begins …".
 * @param {Message} about
 */
function whenNext(about) {
  if (about.seconds === null) return "when the host is ready";
  return `in ${describeSeconds(secondsLeft(about.seconds, about))}`;
}

/** @param {Message} about */
export function describeProgress(about) {
  const { state, round, rounds, entrants, winner } = about;
  /** @type {Record<string, string>} */
  const sentences = {
    open: `Open for entries: ${counted(entrants, "player")} so far.`,
    playing: `Round ${round} of ${rounds} is being played.`,
    pause: `Round ${round + 1} of ${rounds} begins ${whenNext(about)}.`,
    finished: winner ? `${winner} has won.` : "It was ended early, with no winner.",
  };
  return sentences[state] ?? "It was cancelled.";
}

/** @param {Message} about */
export const describeTerms = ({ gamesEach, wait, rated }) =>
  [
    gamesEach > 1 && `best of ${gamesEach}`,
    rated ? "rated" : "not rated",
    `a game waits ${describeSeconds(wait)} for a player`,
  ]
    .filter(Boolean)
    .join(" · ");

/** @param {Message} pairing */
export function describePairing({ state, winner, firstWins, secondWins }) {
  const score = firstWins + secondWins > 1 || state === "playing" ? [firstWins, secondWins] : [];
  const tally = score.some(Boolean) ? ` ${score.join("–")}` : "";
  /** @type {Record<string, string>} */
  const words = {
    playing: `playing${tally}`,
    won: `${winner} won${tally}`,
    forfeit: `${winner} won by forfeit`,
    corrected: `given to ${winner} by the host`,
    void: "given to neither",
  };
  return words[state] ?? state;
}

/**
 * What an entrant is waiting for.
 * @param {Tournament} tournament
 * @param {Message} own their STANDING line
 */
export function describeOwnPart({ about, standings, pairings }, { player, place, points, state }) {
  const standing = `place ${place} of ${standings.length}, with ${counted(points, "point")}`;
  if (state === "removed") return "The host has removed you.";
  if (about.state === "cancelled") return "";
  if (isOver(about)) return `You finished in ${standing}.`;
  if (state === "withdrawn") return "You have withdrawn.";
  if (state === "out") return "You are knocked out. Stay, and watch the others.";
  if (about.state === "open") return "You are in. Your first game will open here by itself.";
  const own = pairings.findLast((pairing) => isIn(pairing, player));
  const other = own && (own.first === player ? own.second : own.first);
  if (own?.state === "playing") return `You are playing ${other}.`;
  if (own?.state === "next") {
    return other ? `You play ${other} next, ${whenNext(about)}.` : "You sit the next round out.";
  }
  if (own?.state === "bye" && own.round === about.round) return "You have a bye in this round.";
  if (own?.state === "forfeit" && own.winner !== player && about.round < about.rounds) {
    return "You have forfeited this round, and are paired again in the next.";
  }
  return own ? `Others are still playing. You are in ${standing}.` : "You join in the next round.";
}

/** @param {Message} finished a FINISHED line */
export const describeFinished = ({ code, winner }) =>
  `Tournament ${code} is over${winner ? `: ${winner} has won` : ""}.`;
