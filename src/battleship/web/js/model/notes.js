// What a player has pencilled on their opponents' boards. It is sent nowhere.

/** @import { Game } from "./game.js" */

/** What can be written on a cell, by its mark. Each press goes on to the next, and then to none. */
const NOTES = new Map([
  [undefined, ["ship", "water"]],
  ["hit", ["sunk"]],
]);
const GAMES_KEPT = 60;

/** @typedef {[game: string, notes: Record<string, string>][]} SavedNotes The newest is last. */

export class Notes {
  #game;
  #storage;
  /** @type {Record<string, string>} */
  #notes;

  /**
   * @param {Game} game
   * @param {{get(key: string): SavedNotes | null, set(key: string, value: unknown): void}} storage
   */
  constructor(game, storage) {
    this.#game = game;
    this.#storage = storage;
    this.#notes = this.#saved().get(this.#name) ?? {};
  }

  /**
   * A note that a shot has overtaken is not shown.
   * @param {string} player
   * @param {string} cell
   */
  at(player, cell) {
    const note = this.#notes[this.#key(player, cell)];
    return this.#choices(player, cell).includes(note) ? note : undefined;
  }

  /**
   * Returns the new note.
   * @param {string} player
   * @param {string} cell
   */
  change(player, cell) {
    const [saved, choices] = [this.#saved(), this.#choices(player, cell)];
    const note = choices[choices.indexOf(this.at(player, cell) ?? "") + 1];
    this.#notes = { ...saved.get(this.#name), [this.#key(player, cell)]: note };
    saved.delete(this.#name);
    this.#storage.set("notes", [...saved, [this.#name, this.#notes]].slice(-GAMES_KEPT));
    return note;
  }

  /** Read afresh, since another tab may have written. */
  #saved() {
    return new Map(this.#storage.get("notes"));
  }

  get #name() {
    return `${this.#game.code} ${this.#seat(this.#game.viewer)}`;
  }

  /** @type {(player: string | null) => number} Names can change, and seats cannot. */
  #seat = (player) => this.#game.sides.findIndex(({ name }) => name === player);
  /** @type {(player: string, cell: string) => string} */
  #key = (player, cell) => `${this.#seat(player)} ${cell}`;
  /** @type {(player: string, cell: string) => string[]} */
  #choices = (player, cell) => NOTES.get(this.#game.side(player).marks.get(cell)) ?? [];
}
