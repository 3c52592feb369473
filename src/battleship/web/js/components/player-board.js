// One player's part of a game or a replay: their name, their board and what is left afloat.

/** @import { Cell, Ship } from "../model/cells.js" */
/** @import { Game, Side } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
import { shipArt } from "../art/ships.js";
import { h, showOnChange } from "../dom.js";
import { cellsOf, covers, parseCell } from "../model/cells.js";
import { counted, describeReason, nonBreaking } from "../model/wording.js";
import { playSound } from "../sound.js";
import { Board } from "./board.js";
import { player } from "./widgets.js";

export class PlayerBoard {
  /** @type {Game} */
  #game;
  #showTags;
  #showFleet;
  #tally = h("p.tally");

  /**
   * @param {Game} game
   * @param {string} name
   * @param {(cell: Cell) => void} [onpick]
   */
  constructor(game, name, onpick) {
    const mine = name === game.viewer;
    const label = mine ? "Your waters" : `${name}’s waters`;
    const [tags, fleet] = [h("span.tags"), h("ul.fleet", { "aria-label": "Fleet" })];
    this.name = name;
    this.#game = game;
    this.board = new Board(game.rules, label, { onpick });
    this.#showTags = showOnChange(tags);
    this.#showFleet = showOnChange(fleet);
    this.element = h(
      `section.player-board${mine ? ".mine" : ""}`,
      { "data-player": name, "--shape": game.rules.cols / game.rules.rows },
      h("header", h("h2", player(name)), tags),
      this.board.element,
      h("footer", fleet, this.#tally),
    );
  }

  /**
   * `aimed` are the names of cells that are marked for a salvo.
   * @param {Game} game
   * @param {string[]} aimed
   */
  render(game, aimed = []) {
    this.#game = game;
    const { rules } = game;
    const side = game.side(this.name);
    /** @param {number} index */
    const isSunk = (index) => side.sunk.some((ship) => ship.index === index);
    const ships = side.fleet ?? side.sunk;
    /** @param {Ship} ship */
    const withLook = (ship) => ({ ...ship, look: isSunk(ship.index) ? "wreck" : "" });
    this.board.showShips(ships.map(withLook));
    this.board.showCells((cell, name) => {
      const mark = side.marks.get(name);
      const ship = ships.find((each) => covers(each, cell));
      const last = side.lastShots.some((shot) => shot.cell === name);
      const marked = aimed.includes(name);
      const clear = !mark && !rules.touch && side.sunk.some((wreck) => covers(wreck, cell, 1));
      return {
        looks: [mark ?? "open", last && "last", marked && "aimed", clear && "clear"],
        words: [
          ship && rules.fleet[ship.index].name,
          mark ?? (marked ? "marked" : "not shot"),
          clear && "no ship can be here",
          last && "last shot",
        ],
      };
    });
    const tags = tagsFor(game, side);
    this.#showTags(tags, () => tags.map(([look, text]) => h(`span.tag${look}`, text)));
    this.#showFleet(side.sunk, () =>
      rules.fleet.map((ship, index) => {
        const label = `${ship.name}, ${counted(ship.length, "cell")}, ${isSunk(index) ? "sunk" : "afloat"}`;
        return h(
          isSunk(index) ? "li.wreck" : "li",
          { title: label },
          shipArt(ship),
          h("span.visually-hidden", label),
        );
      }),
    );
    const afloat = `${rules.fleet.length - side.sunk.length} of ${rules.fleet.length} afloat`;
    const hits = [...side.marks.values()].filter((mark) => mark !== "miss").length;
    const damage = `${counted(hits, "hit")} from ${counted(side.marks.size, "shot")}`;
    const facts = side.marks.size ? [afloat, damage] : [afloat];
    this.#tally.textContent = facts.map(nonBreaking).join(" · ");
    this.element.classList.toggle("out", Boolean(side.out) && !game.outcome);
  }

  /**
   * The sight and sound of a shot that has just been rendered.
   * @param {Message} shot
   */
  animateShot({ cell, result }) {
    playSound(result.toLowerCase());
    this.board.showEffect(result === "MISS" ? "splash" : "blast", parseCell(cell));
    if (result !== "SUNK") return;
    const wreck = this.#game.side(this.name).sunk.at(-1);
    if (!wreck) return;
    for (const [step, each] of cellsOf(wreck).entries()) {
      const delay = 120 + (step * 450) / wreck.length;
      this.board.showEffect("blast", each, delay);
      this.board.showEffect("splash", each, delay + 550);
    }
  }
}

/**
 * @param {Game} game
 * @param {Side} side
 */
function tagsFor(game, side) {
  const { name } = side;
  return [
    name === game.viewer && ["", "you"],
    game.outcome?.winner === name && [".good", "winner"],
    side.out && [".bad", side.out === "sunk" ? "sunk" : describeReason(side.out)],
    game.phase === "placing" && !side.out && (side.placed ? [".good", "ready"] : ["", "placing"]),
    game.turn?.player === name && [".live", "to fire"],
    game.away.has(name) && !side.out && [".bad", "away"],
  ].filter((tag) => Array.isArray(tag));
}
