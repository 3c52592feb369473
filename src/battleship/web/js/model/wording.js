// Rules and events in plain words.

/** @import { Game, Side } from "./game.js" */
/** @import { Rules } from "./rules.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Options } from "../net/client.js" */
import { writeSeconds } from "./durations.js";
import { isShotCount } from "./rules.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const REASONS = new Map([
  ["sunk", "lost every ship"],
  ["resigned", "resigned"],
  ["timeout", "ran out of time"],
  ["left", "left"],
  ["refusals", "sent too many bad replies"],
]);

/** @type {(number: number, noun: string) => string} */
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => (whole ? `${Math.round((100 * part) / whole)}%` : "–");
/** @param {string[]} names */
export const joinNames = (names) => new Intl.ListFormat("en-GB").format(names);
/** @param {string} text */
export const nonBreaking = (text) => text.replaceAll(" ", "\u00a0");
/** @param {string} utc */
export const describeDate = (utc) => WHEN.format(new Date(utc));
/** @param {Message} rank */
export const describeRating = ({ rating, provisional }) =>
  rating === null ? "–" : `${rating.toFixed(1)}${provisional ? "?" : ""}`;
/** @param {string} reason */
export const describeReason = (reason) => REASONS.get(reason) ?? reason;

/**
 * A refusal as a sentence. Its first word may be a name, whose case must stay.
 * @param {string} text
 */
export const sentence = (text) =>
  `${text.replace(/^(the|that|there|this|it|you|your|say|one|too|no|nobody|game|only|a)\b(?= )/, capitalise)}.`;

/**
 * The named rules are the server's. One that is not among them is shown by its name.
 * @param {Rules} rules
 * @param {Options} options
 */
export function describeRules(rules, { shotRules, tellRules }) {
  const { rows, cols, fleet, shots, touch, players, clock, tell } = rules;
  const told = tellRules.find(({ name }) => name === tell)?.description ?? `tell=${tell}`;
  const named = shotRules.find(({ name }) => name === shots)?.description ?? `shots=${shots}`;
  return [
    `${rows}×${cols}`,
    counted(fleet.length, "ship"),
    isShotCount(shots) ? Number(shots) > 1 && `${shots} shots a turn` : named,
    !touch && "ships may not touch",
    Boolean(tell) && told,
    players > 2 && `${players} players`,
    clock ? `${writeSeconds(clock)} a turn` : "no clock",
  ]
    .filter((phrase) => phrase !== false)
    .map((phrase) => (phrase.length > 20 ? phrase : nonBreaking(phrase)))
    .join("\u00a0· ");
}

/** @param {string | undefined} note */
export const describeNote = (note) => note && `pencilled as ${note === "ship" ? "a ship" : note}`;

/**
 * Two characters for a ship, to fit on a cell: `Ca` for Carrier, and `D2` for Dinghy2.
 * @param {string} name
 */
export const initials = (name) => {
  const [first, second = ""] = name;
  return first + (name.match(/\d+$/)?.[0] ?? second);
};

/**
 * One player's shots at one target. A salvo is summed up.
 * @param {Game} game
 * @param {Message[]} shots
 * @param {boolean} brief whether several wrecks are counted, and not named
 */
export function describeShots(game, shots, brief = false) {
  const [{ player, target, cell, result, ship }] = shots;
  const shooter = player === game.viewer ? "You fire" : `${player} fires`;
  const owner = target === game.viewer ? "your" : `${target}’s`;
  const several = game.sides.length > 2;
  if (shots.length === 1) {
    const which = `${several ? "the" : owner} ${ship}`;
    const hit = ship && result === "HIT" ? `hit on ${which}` : result.toLowerCase();
    const what = result === "SUNK" ? `${which} is sunk` : hit;
    return `${shooter} at ${several ? `${owner} ` : ""}${cell}: ${what}.`;
  }
  const hits = shots.filter((shot) => shot.result !== "MISS");
  const wrecks = hits.filter((shot) => shot.result === "SUNK").map((shot) => shot.ship);
  const at = several ? ` at ${target === game.viewer ? "you" : target}` : "";
  const damage = hits.length ? counted(hits.length, "hit") : "all miss";
  const which = brief && wrecks.length > 1 ? counted(wrecks.length, "ship") : joinNames(wrecks);
  const sunk = wrecks.length ? `, ${which} sunk` : "";
  return `${shooter} ${shots.length} shots${at}: ${damage}${sunk}.`;
}

/**
 * @param {Game} game
 * @param {Message} out
 */
export function describeOut(game, { player, reason, text }) {
  if (text) return `${player === game.viewer ? "You are" : `${player} is`} out. ${text}`;
  return player === game.viewer
    ? `You are out: you ${describeReason(reason)}.`
    : `${player} is out: they ${describeReason(reason)}.`;
}

/** @param {Game} game */
export function describeOutcome({ outcome, me, sides, because, awarded, log }) {
  const { winner, reason } = /** @type {Message} */ (outcome);
  if (!winner) {
    const why =
      reason === "aborted" ? "The game was called off." : `Everybody ${describeReason(reason)}.`;
    return {
      title: awarded ? `Given to ${awarded === me?.name ? "you" : awarded}` : "Nobody wins",
      why: because || why,
    };
  }
  if (me && me.name !== winner) {
    const why = (sides.length === 2 && because) || `You ${describeReason(me.out ?? reason)}.`;
    return { title: "Defeat", why: `${why} ${winner} wins.` };
  }
  // Those who go out last have no OUT of their own.
  const gone = log.flatMap(({ kind, player }) => (kind === "OUT" ? [player] : []));
  const last = sides.map(({ name }) => name).filter((name) => ![winner, ...gone].includes(name));
  const why = `${joinNames(last)} ${describeReason(reason)}.`;
  return { title: me ? "Victory" : `${winner} wins`, why: because || why };
}

/**
 * The shots that a side has taken, worded so that nobody takes them for the shots it has fired.
 * @param {Game} game
 * @param {Side} side
 */
export function describeDamage({ me, sides }, side) {
  if (!side.marks.size) return "";
  const shots = counted(side.marks.size, "shot");
  const hits = counted([...side.marks.values()].filter((mark) => mark !== "miss").length, "hit");
  if (side === me) return `${shots} at you: ${hits}`;
  return me && sides.length === 2 ? `your ${shots}: ${hits}` : `${shots} at them: ${hits}`;
}
