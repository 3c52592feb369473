// What a YOURS line means for its player.

/** @import { Message } from "../net/protocol.js" */
import { isSlow } from "./rules.js";

/** @typedef {(yours: Message) => boolean} Test */

/** @type {Test} */
export const isQueued = ({ state, how }) => state === "waiting" && how === "quick";
/** @type {Test} */
export const isResult = ({ endedBy }) => endedBy !== null;
/** @type {Test} */
export const hasSeat = (yours) => yours.state !== "invited" && !isResult(yours);
/** @type {Test} */
export const isUnderWay = (yours) => hasSeat(yours) && yours.state !== "waiting";
/** @type {Test} */
export const isYourMove = ({ state }) => ["begun", "placing", "turn"].includes(state);
/** @type {Test} Whether it is the one live game whose clock is running. */
export const isLive = (yours) =>
  isUnderWay(yours) && !isSlow(yours.rules) && yours.state !== "begun" && yours.seconds !== null;
/** @type {Test} Whether it has begun, and somebody may be sitting there waiting for the player. */
export const isCalling = ({ state, how, rules }) =>
  state === "begun" && (!isSlow(rules) || how === "tournament" || how === "quick");
/** @type {Test} Whether it is lost, or gone, within minutes unless the player goes there. */
export const cannotWait = (yours) =>
  isLive(yours) || (isCalling(yours) && ["tournament", "quick"].includes(yours.how));

/** @type {Test[]} */
const URGENCIES = [
  cannotWait,
  isYourMove,
  ({ state }) => state === "invited",
  isResult,
  isUnderWay,
  () => true,
];

/**
 * Those that need the player first, and among them the nearest deadline.
 * @param {Message[]} games
 */
export function byUrgency(games) {
  /** @param {Message} yours */
  const rank = (yours) => URGENCIES.findIndex((test) => test(yours));
  /** @param {Message} yours */
  const due = ({ seconds, lapses, at }) => at + 1000 * (seconds ?? lapses ?? 0);
  return games.toSorted((one, other) => rank(one) - rank(other) || due(one) - due(other));
}

/**
 * The rematch of that game to which they are invited.
 * @type {(games: Message[], code: string) => Message | undefined}
 */
export const offerAfter = (games, code) =>
  games.find(({ state, origin }) => state === "invited" && origin === code);
