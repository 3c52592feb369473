// What a player would tell a friend about a finished game.

/** @import { Game, Side } from "./game.js" */
import { cellName, cellsOf } from "./cells.js";
import { counted } from "./wording.js";

/**
 * @param {Game} game
 * @param {Side} side
 */
export function figuresOf({ log, rules }, side) {
  let [shots, hits, run, streak] = [0, 0, 0, 0];
  for (const { kind, player, result } of log) {
    if (kind !== "SHOT" || player !== side.name) continue;
    run = result === "MISS" ? 0 : run + 1;
    [shots, hits, streak] = [shots + 1, hits + Number(run > 0), Math.max(streak, run)];
  }
  const whole = (side.fleet ?? []).map(
    (ship) => cellsOf(ship).filter((cell) => !side.marks.has(cellName(cell))).length,
  );
  const afloat = side.fleet ? whole.filter(Boolean).length : rules.fleet.length - side.sunk.length;
  return { shots, hits, streak, afloat, unhit: whole.reduce((sum, cells) => sum + cells, 0) };
}

/**
 * One sentence on how near it was, or "" if no fleet was sunk to decide it.
 * @param {Game} game
 */
export function describeMargin(game) {
  const { outcome, sides, me } = game;
  if (!outcome?.winner || outcome.reason !== "sunk") return "";
  const winner = game.side(outcome.winner);
  if (!winner.fleet) return "";
  const { shots, afloat, unhit } = figuresOf(game, winner);
  if (me && me !== winner) {
    return sides.length > 2 ? "" : `You were ${counted(unhit, "hit")} from winning.`;
  }
  const left = unhit === 1 ? "one hit from defeat" : `with ${counted(afloat, "ship")} afloat`;
  return `Won in ${counted(shots, "shot")}, ${left}.`;
}
