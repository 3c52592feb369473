// One player's part of a game or a replay: their name, their board and what is left afloat.

/** @import { Input } from "./board.js" */
/** @import { Cell } from "../model/cells.js" */
/** @import { Game, Side } from "../model/game.js" */
/** @import { Rules } from "../model/rules.js" */
/** @import { Message } from "../net/protocol.js" */
import { shipArt } from "../art/ships.js";
import { h, showOnChange } from "../dom.js";
import { cellsOf, covers, parseCell } from "../model/cells.js";
import { isRuledOut } from "../model/marks.js";
import { isSlow } from "../model/rules.js";
import {
  counted,
  describeDamage,
  describeNote,
  describeReason,
  initials,
} from "../model/wording.js";
import { playSound } from "../sound.js";
import { Board } from "./board.js";
import { player } from "./widgets.js";

const MOST_SHIPS_DRAWN = 8;
const NOTE_SIGNS = new Map(Object.entries({ ship: "?", water: "~", sunk: "#" }));

export class PlayerBoard {
  #game;
  #showTags;
  #showFleet;
  #afloat = h("span.afloat");
  #damage = h("span.damage");

  /**
   * @param {Game} game
   * @param {string} name
   * @param {(cell: Cell, input: Input) => void} [onpick]
   */
  constructor(game, name, onpick) {
    const mine = name === game.viewer;
    const [tags, fleet] = [h("span.tags"), h("ul.fleet", { "aria-label": "Fleet" })];
    this.name = name;
    this.label = mine ? "Your waters" : `${name}’s waters`;
    this.board = new Board(game.rules, this.label, { onpick });
    this.#game = game;
    this.#showTags = showOnChange(tags);
    this.#showFleet = showOnChange(fleet);
    this.element = h(
      `section.player-board${mine ? ".mine" : ""}`,
      { "data-player": name },
      h("header", h("h2", player(name)), tags, this.board.zoom.button),
      this.board.element,
      h("footer", fleet, h("p.tally", this.#afloat, " ", this.#damage)),
    );
  }

  /**
   * @param {Game} game
   * @param {string[]} aimed the names of the cells that are marked to be fired at
   * @param {(cell: string) => string | undefined} noteOn what the viewer has pencilled there
   */
  render(game, aimed = [], noteOn = () => undefined) {
    this.#game = game;
    const { rules } = game;
    const side = game.side(this.name);
    const ships = side.fleet ?? side.sunk;
    this.board.showShips(
      ships.map((ship) => ({ ...ship, look: isSunk(side, ship.index) ? "wreck" : "" })),
    );
    this.board.showCells((cell, name) => {
      const mark = side.marks.get(name);
      const ship = ships.find((each) => covers(each, cell));
      const last = side.lastShots.some((shot) => shot.cell === name);
      const marked = aimed.includes(name);
      const clear = !mark && isRuledOut(rules, side, cell);
      const named = ship ? undefined : rules.fleet[side.struck.get(name) ?? -1]?.name;
      const note = noteOn(name);
      return {
        looks: [mark ?? "open", last && "last", marked && "aimed", clear && "clear"],
        badge: note ? NOTE_SIGNS.get(note) : named && initials(named),
        pencilled: Boolean(note),
        words: [
          ship ? rules.fleet[ship.index].name : named,
          mark ?? (marked ? "marked" : "not shot"),
          clear && "no ship can be here",
          describeNote(note),
          last && "last shot",
        ],
      };
    });
    const tags = tagsFor(game, side);
    this.#showTags(tags, () => tags.map(([look, text]) => h(`span.tag${look}`, text)));
    const known = game.knowsAfloat(side);
    this.#showFleet([known, ...side.lost], () => fleetItems(rules, side, known));
    const { length } = rules.fleet;
    const cells = rules.fleet.reduce((sum, ship) => sum + ship.length, 0);
    this.#afloat.textContent = known
      ? `${length - side.lost.size} of ${length} afloat`
      : `${counted(cells - side.struck.size, "cell")} to hit`;
    this.#damage.textContent = describeDamage(game, side);
    this.element.classList.toggle("out", Boolean(side.out) && !game.outcome);
    this.element.classList.toggle("to-fire", game.turn?.player === side.name);
  }

  /**
   * The sight and sound of a shot that has just been rendered.
   * @param {Message} shot
   */
  animateShot({ cell, result }) {
    playSound(result.toLowerCase());
    this.board.showEffect(result === "MISS" ? "splash" : "blast", parseCell(cell));
    const wreck = this.#game.side(this.name).sunk.find((ship) => covers(ship, parseCell(cell)));
    if (!wreck || result !== "SUNK") return;
    for (const [step, each] of cellsOf(wreck).entries()) {
      const delay = 120 + (step * 450) / wreck.length;
      this.board.showEffect("blast", each, delay);
      this.board.showEffect("splash", each, delay + 550);
    }
  }
}

/** @type {(side: Side, index: number) => boolean} */
const isSunk = (side, index) => side.lost.has(index);

/**
 * Each ship. A large fleet has one picture for each length, with how many of those are afloat.
 * @param {Rules} rules
 * @param {Side} side
 * @param {boolean} known whether it is known which are afloat
 */
function fleetItems({ fleet }, side, known) {
  const ships = fleet.map((ship, index) => ({ ...ship, index }));
  const by = ships.length > MOST_SHIPS_DRAWN ? "length" : "index";
  return [...new Set(ships.map((ship) => ship[by]))].map((value) => {
    const group = ships.filter((ship) => ship[by] === value);
    const [ship] = group;
    const afloat = group.filter(({ index }) => !isSunk(side, index)).length;
    const size = counted(ship.length, "cell");
    const [what, state] =
      group.length > 1
        ? [`${group.length} ships of ${size}`, `${afloat} afloat`]
        : [`${ship.name}, ${size}`, afloat ? "afloat" : "sunk"];
    const label = known ? `${what}, ${state}` : what;
    return h(
      afloat ? "li" : "li.wreck",
      { title: label },
      shipArt(ship),
      group.length > 1 && h("small", { "aria-hidden": "true" }, `×${afloat}`),
      h("span.visually-hidden", label),
    );
  });
}

/**
 * @param {Game} game
 * @param {Side} side
 */
function tagsFor(game, side) {
  const { name } = side;
  return [
    name === game.viewer && ["", "you"],
    game.bots.includes(name) && ["", "bot"],
    game.outcome?.winner === name && [".good", "winner"],
    side.out && [".bad", side.out === "sunk" ? "sunk" : describeReason(side.out)],
    game.phase === "placing" && !side.out && (side.placed ? [".good", "ready"] : ["", "placing"]),
    game.turn?.player === name && [".live", "to fire"],
    game.away.has(name) && !side.out && !isSlow(game.rules) && [".bad", "away"],
  ].filter((tag) => Array.isArray(tag));
}
