// A finished game with every shot judged, from the answer to REVIEW.

/** @import { Message } from "../net/protocol.js" */
import { ofKind } from "../net/protocol.js";
import { Game } from "./game.js";

/**
 * Each cell's percentage, row by row.
 * @param {string} digits two for each cell
 * @param {string[]} certain the numbers of the cells that have 100
 */
export function parseMap(digits, certain) {
  const percentages = (digits.match(/../g) ?? []).map(Number);
  for (const cell of certain) percentages[Number(cell)] = 100;
  return percentages;
}

export class Review {
  #story;
  #maps;

  /** @param {Message[]} answer News of this tab's own game may be among the first lines. */
  constructor(answer) {
    this.#story = answer.slice(answer.findIndex(({ kind }) => kind === "BEGIN"));
    this.#maps = new Map(ofKind("HEAT", answer).map((line) => [line.turn, line]));
    const [{ players, rules }] = ofKind("GAME", this.#story);
    this.names = players;
    this.rules = rules;
    const fired = ofKind("SHOT", this.#story);
    const costly = ofKind("COSTLY", answer);
    const counts = players.map(() => 0);
    /** `number` counts only its own player's shots. */
    this.shots = ofKind("JUDGED", answer).map((judged, index) => ({
      ...judged,
      number: ++counts[players.indexOf(judged.player)],
      target: fired[index].target,
      costly: costly.some(({ shot }) => shot === judged.shot),
    }));
    const closings = ofKind("SUMMARY", answer).slice(-players.length);
    /** One for each player, the reader's first. */
    this.stories = ofKind("OPENING", answer).map(({ player, predictable, text }) => ({
      player,
      predictable,
      opening: text,
      lessons: costly.filter(({ shot }) => this.shots[shot - 1].player === player),
      closing: closings[players.indexOf(player)].text,
      shots: this.shots.filter((shot) => shot.player === player),
    }));
  }

  /**
   * The waters that this shot was fired at, as its shooter knew them, and their true fleet.
   * @param {number} index
   */
  position(index) {
    const { turn, target } = this.shots[index];
    const earlier = this.shots.findIndex((shot) => shot.turn === turn);
    const end = this.#story.indexOf(ofKind("SHOT", this.#story)[earlier]);
    const game = new Game("");
    for (const line of this.#story.slice(0, end)) game.apply(line);
    const side = game.side(target);
    const marks = new Map(side.marks); // the fleet may show wrecks that the shooter was not told of
    for (const line of ofKind("FLEET", this.#story)) game.apply(line);
    const { map, certain } = /** @type {Message} */ (this.#maps.get(turn));
    return { side: Object.assign(side, { marks }), chances: parseMap(map, certain) };
  }

  /**
   * The shots that this player had gained after each shot of the game: luck less cost.
   * @param {string} name
   */
  gains(name) {
    let total = 0;
    return this.shots.map(({ player, luck, cost }) => {
      if (player === name) total += luck - cost;
      return total;
    });
  }
}
