// What has happened lately, turn by turn.

/** @import { Game } from "./game.js" */
/** @import { Message } from "../net/protocol.js" */
import { describeOut, describeShots } from "./wording.js";

const MOST_TOLD = 4;

/**
 * The last `count` things that happened, oldest first. Each is one turn's shots, or one OUT.
 * @param {Game} game
 * @param {number} count
 */
export function lastTurns({ log }, count) {
  /** @type {Message[][]} */
  const turns = [];
  for (let at = log.length - 1; at >= 0; at--) {
    const [line, next] = [log[at], log.at(at + 1)];
    if (line.kind === "TURN") continue;
    // Past shots come without their TURN lines, so a change of shooter or target ends a turn too.
    const goesOn =
      line.kind === "SHOT" && next?.player === line.player && next.target === line.target;
    if (goesOn) turns[0].unshift(line);
    else if (turns.length < count) turns.unshift([line]);
    else break;
  }
  return turns;
}

/** @type {(game: Game, turn: Message[], brief?: boolean) => string} */
export const describeTurn = (game, turn, brief = false) =>
  turn[0].kind === "OUT" ? describeOut(game, turn[0]) : describeShots(game, turn, brief);

/**
 * The latest turn, and what the viewer must not miss of the round before it: others can answer at
 * once. Gives several wordings, each shorter than the one before.
 * @param {Game} game
 * @returns {string[]}
 */
export function latestNews(game) {
  const round = lastTurns(game, game.sides.length);
  const latest = round.pop();
  if (!latest) return [];
  /** @param {Message[]} turn */
  const weight = (turn) => {
    const [{ kind, player, target }] = turn;
    if (kind === "OUT") return 3;
    if (turn.some(({ result }) => result === "SUNK")) return 2;
    const hurts = target === game.viewer && turn.some(({ result }) => result === "HIT");
    return Number(hurts || (player === game.viewer && latest[0].player !== player));
  };
  const worthTelling = round
    .filter(weight)
    .reverse()
    .sort((one, other) => weight(other) - weight(one))
    .slice(0, MOST_TOLD - 1);
  /** @type {(count: number, brief: boolean) => string} */
  const wording = (count, brief) =>
    [...round.filter((turn) => worthTelling.slice(0, count).includes(turn)), latest]
      .map((turn) => describeTurn(game, turn, brief))
      .join(" ");
  const counts = [...worthTelling.keys(), worthTelling.length].reverse();
  return [...new Set(counts.flatMap((count) => [wording(count, false), wording(count, true)]))];
}
