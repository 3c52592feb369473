// Pencilling notes on the opponents' boards: with the pencil in hand, or by the right button.

/** @import { PlayerBoard } from "../components/player-board.js" */
/** @import { Game } from "../model/game.js" */
import { icon } from "../art/icons.js";
import { announce, toast } from "../components/messages.js";
import { h } from "../dom.js";
import { cellName } from "../model/cells.js";
import { Notes } from "../model/notes.js";
import { describeNote } from "../model/wording.js";
import { browserStorage } from "../storage.js";

/**
 * @param {Game} game
 * @param {PlayerBoard[]} boards
 * @param {(name: string) => boolean} isTarget
 * @param {() => void} redraw
 */
export function pencilFor(game, boards, isTarget, redraw) {
  const notes = new Notes(game, browserStorage);
  let inHand = false;

  function toggle() {
    inHand = !inHand && game.playing;
    announce(inHand ? "Pencil on: picking a cell writes a note." : "Pencil off.");
    redraw();
  }

  /** @type {(name: string, cell: string) => unknown} */
  function write(name, cell) {
    if (!isTarget(name)) return;
    if (["miss", "sunk"].includes(game.side(name).marks.get(cell) ?? ""))
      return toast(`There is nothing left to guess at ${cell}.`);
    announce(`${cell}: ${describeNote(notes.change(name, cell)) ?? "note rubbed out"}.`);
    redraw();
  }

  const buttons = boards.map((board) => {
    const label = { "aria-label": "Pencil", title: "Pencil notes (P)", "aria-keyshortcuts": "P" };
    const button = h(
      "button.button.square.pencil",
      { type: "button", onclick: toggle, ...label },
      icon("pencil"),
    );
    board.board.zoom.button.before(button);
    board.board.element.addEventListener("contextmenu", (event) => {
      const cell = board.board.cellAt(event);
      if (!(cell && isTarget(board.name))) return;
      event.preventDefault();
      write(board.name, cellName(cell));
    });
    return { button, board };
  });

  return {
    toggle,
    write,
    inHand: () => inHand && game.playing,
    /** @type {(name: string) => (cell: string) => string | undefined} */
    notesOn: (name) => (cell) => (isTarget(name) ? notes.at(name, cell) : undefined),
    render() {
      for (const { button, board } of buttons) {
        button.hidden = !isTarget(board.name);
        button.ariaPressed = String(inHand);
        board.element.classList.toggle("pencilling", inHand && !button.hidden);
      }
    },
  };
}
