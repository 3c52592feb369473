// Labels for tournaments. The sentences about one come from the server, in its STORY lines.

/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { describeSeconds, secondsLeft } from "./durations.js";

/** @type {Record<string, string>} */
const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @param {string} format */
export const formatName = (format) => FORMATS[format] ?? format;
/** @param {Message} about */
export const isOver = ({ state }) => state === "finished" || state === "cancelled";
/** @type {(pairing: Message, name: string | null) => boolean} */
export const isIn = ({ first, second }, name) => name !== null && [first, second].includes(name);
/** @type {(about: Message, pairing: Message) => boolean} */
export const isForThird = ({ format, rounds }, { round, number }) =>
  format === "knockout" && round === rounds && number === 2;
/** @param {string} state an entrant's */
export const stateName = (state) => (state === "absent" ? "away" : state);

/** @type {(about: Message, round: number) => string} */
export function roundName({ format, rounds }, round) {
  const last = format === "knockout" && ["Final", "Semi-finals", "Quarter-finals"][rounds - round];
  return last || `Round ${round}`;
}

/**
 * The sentences on a topic, with any countdown as it stands now.
 * @type {(tournament: Tournament, topic: string) => string[]}
 */
export const sentences = ({ story }, topic) =>
  story
    .filter((line) => line.topic === topic)
    .map(({ text, seconds, at }) =>
      seconds === null ? text : `${text} in ${describeSeconds(secondsLeft(seconds, { at }))}.`,
    );

/** @type {(tournament: Tournament, topic: string) => string} */
export const told = (tournament, topic) => sentences(tournament, topic).join(" ");

/**
 * For a list, which has only its TOURNAMENT line.
 * @param {Message} about
 */
export function summarise({ state, round, rounds, winner }) {
  /** @type {Record<string, string>} */
  const summaries = {
    open: "Open for entries.",
    playing: `Round ${round} of ${rounds} is being played.`,
    pause: `Round ${round} of ${rounds} is over.`,
    finished: winner ? `${winner} has won.` : "It ended with no winner.",
  };
  return summaries[state] ?? "It was cancelled.";
}

/**
 * What a game's limit will do, the longest wording first.
 * @type {(limit: Message, me: string | null) => string[]}
 */
export function describeLimit({ seconds, slower, at }, me) {
  const left = describeSeconds(secondsLeft(seconds ?? 0, { at }));
  if (!slower) return [`in ${left} the slower player loses`, `limit ${left}`];
  const who = slower === me ? "you lose" : `${slower} loses`;
  return [
    `Time is up in ${left}. So far ${who}, as the slower player.`,
    `In ${left} ${who}, as the slower.`,
  ];
}

/** @param {Message} finished a FINISHED line */
export const describeFinished = ({ code, winner }) =>
  `Tournament ${code} is over${winner ? `: ${winner} has won` : ""}.`;
