// A finished game with every shot judged, from the answer to REVIEW.

/** @import { Message } from "../net/protocol.js" */
import { ofKind } from "../net/protocol.js";
import { Game } from "./game.js";

/**
 * Each cell's percentage, row by row, from a map's two digits a cell.
 * @param {string} digits
 */
export const parseMap = (digits) => (digits.match(/../g) ?? []).map(Number);

export class Review {
  #story;
  #maps;

  /** @param {Message[]} answer News of this tab's own game may be among the first lines. */
  constructor(answer) {
    this.#story = answer.slice(answer.findIndex(({ kind }) => kind === "BEGIN"));
    this.#maps = new Map(ofKind("HEAT", answer).map(({ turn, map }) => [turn, map]));
    const fired = ofKind("SHOT", this.#story);
    const costly = new Set(ofKind("COSTLY", answer).map(({ shot }) => shot));
    this.shots = ofKind("JUDGED", answer).map((judged, index) => ({
      ...judged,
      target: fired[index].target,
      costly: costly.has(judged.shot),
    }));
    this.verdicts = ofKind("VERDICT", answer);
    this.names = this.verdicts.map(({ player }) => player);
    const sentences = ofKind("SUMMARY", answer).map(({ text }) => text);
    /** How much was skill and how much luck, if somebody won. Each player's own line follows it. */
    this.result = sentences.length > this.names.length ? sentences[0] : "";
    this.rules = ofKind("GAME", this.#story)[0].rules;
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
    for (const line of [...this.#story.slice(0, end), ...ofKind("FLEET", this.#story)])
      game.apply(line);
    return { side: game.side(target), chances: parseMap(this.#maps.get(turn) ?? "") };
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
