// Every player's board, and firing at them.

/** @import { Input } from "../components/board.js" */
/** @import { Action } from "./actions.js" */
/** @import { Frame, View } from "./view.js" */
/** @import { Cell } from "../model/cells.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { BoardGroup } from "../components/board-group.js";
import { announce, showError, toast } from "../components/messages.js";
import { ignorePressesBriefly, onShortcut } from "../components/presses.js";
import { FINGER } from "../components/zoom.js";
import { hasModifier } from "../dom.js";
import { cellName, parseCell } from "../model/cells.js";
import { Marks } from "../model/marks.js";
import { playSound } from "../sound.js";
import { tabStorage } from "../storage.js";
import { endingScene } from "./ending-scene.js";
import { hintActions } from "./hint.js";
import { pencilFor } from "./pencil.js";

const FOLLOW_AFTER = 1500;
const TOUCH_SCREEN = matchMedia("(pointer: coarse)");

/**
 * Opponents in the order that they fire after the viewer, then the viewer, then whoever is out.
 * @param {Game} game
 */
function boardOrder({ sides, me }) {
  const first = me ? sides.indexOf(me) + 1 : 0;
  const inTurn = [...sides.slice(first), ...sides.slice(0, first)];
  // The last to go out ends the game, and the boards should stay as they were at that moment.
  const goesOn = sides.filter((side) => !side.out).length > 1;
  const aside = inTurn.filter((side) => side.out && goesOn);
  return [...inTurn.filter((side) => !aside.includes(side)), ...aside].map(({ name }) => name);
}

/** @type {(session: Session, game: Game, frame: Frame) => View} */
export function battleView(session, game, { redraw, signal }) {
  const marks = new Marks(game, tabStorage.get("marks"));
  const boards = new BoardGroup(game, { onchoose: choose, onpick: pick, onresize: redraw });
  const ending = endingScene(session, game, boards.all);
  let order = boardOrder(game);
  /** The opponent that the Fire button is for. */
  let target = marks.lastTarget ?? order[0];
  /** @type {string | null} A board that was brought forward only to be looked at. */
  let lookedAt = null;
  let followedAt = 0;
  let firing = false;

  /** @param {string} name */
  const isTarget = (name) => game.playing && name !== game.viewer && !game.side(name).out;
  const pencil = pencilFor(game, boards.all, isTarget, redraw);
  const wanted = () => game.shotsAt(game.side(target));
  const isSalvo = () => (game.turn?.shots ?? 0) > 1;
  const hasSmallCells = () => boards.get(target).board.zoom.wholeBoardCell < FINGER;
  const front = () =>
    lookedAt ?? game.outcome?.winner ?? (game.phase === "placing" ? game.me?.name : null) ?? target;

  /** @param {string} name */
  function choose(name) {
    if (isTarget(name)) target = name;
    lookedAt = isTarget(name) && game.phase === "firing" ? null : name;
    redraw();
  }

  /** @param {string[]} cells */
  function mark(cells) {
    marks.set(target, cells);
    tabStorage.set("marks", marks);
  }

  /** @type {(name: string, picked: Cell, input: Input) => unknown} */
  function pick(name, picked, input) {
    const cell = cellName(picked);
    if (pencil.inHand()) return pencil.write(name, cell);
    const wasMyTurn = game.myTurn;
    if (game.side(name).marks.has(cell)) return announce(`${cell} has been shot already.`);
    if (firing) return;
    session.shotDelay.hurry();
    if (!isTarget(name) || game.side(name).marks.has(cell)) return;
    if (!game.myTurn) return toast("It is not your turn yet.");
    if (marks.wouldWaste(name, cell))
      return toast(`No ship can be at ${cell}: ships may not touch.`);
    target = name;
    if (isSalvo()) return toggleMark(cell);

    // A tap that only hurried the others along must not fire either.
    const aimsFirst = input === "finger" && (hasSmallCells() || !wasMyTurn);
    const fires = !aimsFirst || marks.at(name).includes(cell);
    if (input === "finger") ignorePressesBriefly();
    mark([cell]);
    if (fires) return fire();
    redraw();
    playSound("tick");
    announce(`Aimed at ${cell}. Pick it again to fire.`);
  }

  /** @param {string} cell */
  function toggleMark(cell) {
    const before = marks.at(target);
    const cells = before.includes(cell)
      ? before.filter((each) => each !== cell)
      : [...before, cell];
    if (cells.length > wanted()) {
      return toast("Every shot is marked. Fire, or pick a mark to take it back.");
    }
    mark(cells);
    redraw();
    playSound("tick");
    const next = cells.length === wanted() ? " Press F to fire." : "";
    announce(`${cells.length} of ${wanted()} marked.${next}`);
  }

  /** @param {Message} advice */
  function aimAsAdvised(advice) {
    target = advice.target;
    mark(advice.cells);
    choose(target);
    boards.get(target).board.showAimed();
  }

  async function fire() {
    if (!game.myTurn || firing) return;
    if (!boards.sideBySide && front() !== target) return choose(target);
    const cells = marks.at(target);
    const missing = wanted() - cells.length;
    if (missing) return toast(isSalvo() ? `Mark ${missing} more first.` : "Pick a cell first.");
    firing = true;
    redraw();
    await session.fire(target, cells).catch(showError);
    firing = false;
    if (game.myTurn) redraw();
  }

  /** @returns {Action[]} */
  function actions() {
    if (pencil.inHand()) {
      const run = pencil.toggle;
      return [{ id: "pencil", label: "Put the pencil down", key: "P", harmless: true, run }];
    }
    if (session.shotDelay.inLongRun && !game.myTurn) {
      const run = () => session.shotDelay.hurry();
      return [{ id: "hurry", label: "Hurry", icon: "hurry", key: "H", harmless: true, run }];
    }
    if (!game.playing || game.phase !== "firing") return [];
    if (!game.myTurn) return [{ id: "wait", label: "Wait for your turn" }];
    if (!boards.sideBySide && front() !== target) {
      const run = () => choose(target);
      return [{ id: "back", label: "Back to the target", icon: "target", harmless: true, run }];
    }
    const cells = marks.at(target);
    const aiming = TOUCH_SCREEN.matches && hasSmallCells();
    if (!isSalvo() && !aiming && (!cells.length || firing)) {
      return [{ id: "how", label: `${TOUCH_SCREEN.matches ? "Tap" : "Click"} a cell to fire` }];
    }
    const whom = game.sides.length > 2 && boards.sideBySide ? ` at ${target}` : "";
    const single = cells.length ? `Fire at ${cells[0]}` : "Tap a cell to aim";
    const label = isSalvo() ? `Fire ${cells.length}/${wanted()}${whom}` : single;
    const disabled = cells.length < wanted();
    return [
      {
        id: "fire",
        label,
        icon: "target",
        key: "F",
        primary: true,
        disabled,
        harmless: true,
        run: fire,
      },
    ];
  }

  /** Whoever only looks on is shown where the shots fall, though not as fast as bots fire. */
  function followShots() {
    const [shot] = game.lastShots;
    if (game.playing || game.outcome || !shot || shot.at <= followedAt + FOLLOW_AFTER) return;
    [target, followedAt] = [shot.target, Date.now()];
  }

  function render() {
    followShots();
    if (!game.outcome) order = boardOrder(game);
    if (game.playing && !isTarget(target)) target = order.find(isTarget) ?? target;
    for (const board of boards.all) {
      const aimed = marks.at(board.name);
      board.render(game, aimed, pencil.notesOn(board.name));
      board.board.showSights(aimed.length && !isSalvo() && !firing ? parseCell(aimed[0]) : null);
      board.element.classList.toggle("target", game.myTurn && isTarget(board.name));
    }
    pencil.render();
    ending.render();
    boards.show(order, front(), Boolean(game.outcome) && order.length === 2);
  }

  /** @param {Message} message */
  function onEvent(message) {
    const { kind, player } = message;
    if (kind === "TURN" && player === game.viewer && lookedAt) choose(target);
    if (kind === "SHOT") boards.get(message.target).animateShot(message);
  }

  onShortcut((key, event) => {
    if (hasModifier(event) || event.repeat) return;
    if (key === "f") fire();
    if (key === "p") pencil.toggle();
    if (key === "h") session.shotDelay.hurry();
  }, signal);
  return {
    element: [boards.elements, ending.element],
    render,
    actions: () => [...actions(), ...hintActions(session, game, aimAsAdvised)],
    onEvent,
    focus: () => game.playing && boards.get(boards.sideBySide ? target : front()).board.focus(),
  };
}
