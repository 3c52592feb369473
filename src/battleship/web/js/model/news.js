// What has happened lately, turn by turn.

/** @import { Game } from "./game.js" */
/** @import { Message } from "../net/protocol.js" */
import { counted, describeOut, describeShots } from "./wording.js";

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
 * Among several players: the fewest words for a turn that matters, whoever's it was.
 * @type {(game: Game, turn: Message[]) => string}
 */
function describeTersely(game, turn) {
  const [{ kind, player, target, cell, result }] = turn;
  if (kind === "OUT") return player === game.viewer ? "You are out." : `${player} is out.`;
  const wrecks = turn.filter((shot) => shot.result === "SUNK");
  const lost = wrecks.length === 1 ? `the ${wrecks[0].ship}` : counted(wrecks.length, "ship");
  const hits = counted(turn.filter((shot) => shot.result !== "MISS").length, "hit");
  if (player === game.viewer) {
    if (wrecks.length) return `You sink ${lost}.`;
    return turn.length > 1 ? `Your salvo: ${hits}.` : `Your ${cell}: ${result.toLowerCase()}.`;
  }
  if (wrecks.length) return `${target === game.viewer ? "You lose" : `${target} loses`} ${lost}.`;
  if (target === game.viewer && weight(game, turn)) return `You take ${hits}.`;
  return describeTurn(game, turn, true);
}

/** @type {(game: Game, turn: Message[]) => number} How much the viewer would mind missing it. */
function weight({ viewer }, turn) {
  const [{ kind, player, target }] = turn;
  if (kind === "OUT") return 3;
  if (player === viewer) return 4;
  if (turn.some(({ result }) => result === "SUNK")) return target === viewer ? 3 : 2;
  return Number(target === viewer && turn.some(({ result }) => result === "HIT"));
}

/**
 * The latest turn, and what the viewer must not miss of the round before it: others can answer at
 * once. Gives several wordings, each shorter than the one before. What matters least goes first,
 * even if it is the latest.
 * @param {Game} game
 * @returns {string[]}
 */
export function latestNews(game) {
  const { sides, viewer } = game;
  // Those who go out add lines to a round.
  const recent = lastTurns(game, 2 * sides.length);
  const own = recent.findLastIndex(([{ kind, player }]) => kind === "SHOT" && player === viewer);
  const from = Math.min(recent.length - sides.length, game.playing && own >= 0 ? own : Infinity);
  const round = recent.slice(Math.max(from, 0));
  const latest = round.at(-1);
  if (!latest) return [];
  /** @param {Message[]} turn */
  const isStale = (turn) =>
    turn[0].kind === "SHOT" && turn[0].player === viewer && turn !== recent[own];
  const ranked = round
    .filter((turn) => turn === latest || (weight(game, turn) && !isStale(turn)))
    .reverse()
    .sort((one, other) => weight(game, other) - weight(game, one))
    .slice(0, MOST_TOLD);
  /** @type {((turn: Message[]) => string)[]} */
  const styles = [(turn) => describeTurn(game, turn), (turn) => describeTurn(game, turn, true)];
  if (sides.length > 2) styles.push((turn) => describeTersely(game, turn));
  /** @type {(count: number, style: (turn: Message[]) => string) => string} */
  const wording = (count, style) =>
    round
      .filter((turn) => ranked.slice(0, count).includes(turn))
      .map(style)
      .join(" ");
  // Between two players the answer is never dropped, nor is a sinking among more.
  const fewest = sides.length === 2 || (ranked[1] && weight(game, ranked[1]) > 1) ? 2 : 1;
  const counts = [4, 3, 2, 1].filter((count) => count >= fewest);
  return [...new Set(counts.flatMap((count) => styles.map((style) => wording(count, style))))];
}
