// Every player's board, and firing at them.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { announce, showError, toast } from "../components/messages.js";
import { PlayerBoard } from "../components/player-board.js";
import { button, h, hasModifier, show } from "../dom.js";
import { cellName } from "../model/cells.js";
import { playSound } from "../sound.js";

/**
 * @param {Session} session
 * @param {Game} game
 * @param {{slot: HTMLElement}} status
 */
export function battleView(session, game, status) {
  // Opponents come first, in the order that they fire after the viewer.
  const names = game.sides.map((side) => side.name);
  const first = names.indexOf(game.viewer ?? "") + 1;
  const boards = [...names.slice(first), ...names.slice(0, first)].map(
    (name) => new PlayerBoard(game, name, (cell) => pick(name, cellName(cell))),
  );
  const label = h("span");
  const fireButton = button(".primary.fire", fireSalvo, icon("target"), label);
  /** @type {any} */
  let target = null;
  /** @type {string[]} */
  let aimed = [];
  let firing = false;

  /** @param {string} name */
  const isTarget = (name) => game.playing && name !== game.viewer && !game.side(name).out;
  const wanted = () => (target ? game.shotsAt(game.side(target)) : (game.turn?.shots ?? 0));

  /**
   * @param {string} name
   * @param {string} cell
   */
  function pick(name, cell) {
    if (game.side(name).marks.has(cell)) return announce(`${cell} has been shot already.`);
    if (firing) return;
    session.skipDelay();
    if (!isTarget(name) || game.side(name).marks.has(cell)) return;
    if (!game.myTurn) return toast("It is not your turn yet.");
    if (name !== target) [target, aimed] = [name, []];
    if (game.turn?.shots === 1) {
      aimed = [cell];
      return fire();
    }
    if (aimed.includes(cell)) aimed = aimed.filter((other) => other !== cell);
    else if (aimed.length < wanted()) aimed.push(cell);
    else return toast("Every shot is marked. Fire, or pick a mark to take it back.");
    playSound("tick");
    announce(
      `${aimed.length} of ${wanted()} marked.${aimed.length === wanted() ? " Press F to fire." : ""}`,
    );
    render();
  }

  function fireSalvo() {
    if (!game.myTurn || firing) return;
    if (aimed.length === wanted()) fire();
    else toast(`Mark ${wanted() - aimed.length} more first.`);
  }

  async function fire() {
    const board = boards.find(({ name }) => name === target)?.board;
    if (document.activeElement === fireButton) board?.focus();
    firing = true;
    render();
    try {
      await session.fire(target, aimed);
    } catch (error) {
      if (aimed.length === 1) aimed = [];
      showError(error);
    }
    firing = false;
    render();
  }

  function render() {
    // Marks outlast a break in the connection, but not the turn or the target.
    if (target && (!isTarget(target) || (game.turn && !game.myTurn))) [target, aimed] = [null, []];
    aimed = aimed.filter((cell) => !game.side(target).marks.has(cell));
    for (const board of boards) {
      board.render(game, board.name === target ? aimed : []);
      board.element.classList.toggle("target", game.myTurn && isTarget(board.name));
    }
    fireButton.hidden = !game.myTurn || game.turn?.shots === 1;
    if (fireButton.hidden) return;
    aimed = aimed.slice(0, wanted());
    label.textContent = `Fire ${aimed.length}/${wanted()}`;
    fireButton.setAttribute("aria-disabled", String(aimed.length < wanted()));
  }

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.key.toLowerCase() === "f" && !hasModifier(event)) fireSalvo();
  };
  show(status.slot, fireButton);
  return {
    element: h(
      game.me ? "div.boards" : "div.boards.spectating",
      { "data-count": boards.length, "--cols": game.rules.cols, onkeydown },
      boards.map((board) => board.element),
    ),
    render,
    focus: () => game.playing && boards[0].board.focus(),
    /** @param {Message} message */
    onEvent(message) {
      if (message.kind === "SHOT")
        boards.find(({ name }) => name === message.target)?.animateShot(message);
    },
  };
}
