// Laying out the fleet: the ship in hand, the board, the dock and the tools.

/** @import { IconName } from "../art/icons.js" */
/** @import { Frame, View } from "./view.js" */
/** @import { Cell, Ship } from "../model/cells.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Held } from "../model/layout.js" */
/** @import { Rules } from "../model/rules.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { Board } from "../components/board.js";
import { announce } from "../components/messages.js";
import { onShortcut } from "../components/presses.js";
import { button, h, hasModifier, showOnChange } from "../dom.js";
import { Layout } from "../model/layout.js";
import { counted } from "../model/wording.js";
import { playSound } from "../sound.js";
import { tabStorage } from "../storage.js";
import { followDrag, isPan, preventFling } from "./drag.js";
import { LayoutEditor } from "./layout-editor.js";

const KEYS = { Arrows: "aim", Enter: "takes and drops", R: "turns", U: "undoes" };

/**
 * @param {Rules} rules
 * @param {Held | null} held
 */
function describeHand({ fleet }, held) {
  if (!held) return h("span.hint", "No ship in hand");
  const [ship, direction] = [fleet[held.index], held.vertical ? "down" : "across"];
  return [
    shipArt(ship),
    h("span.name", h("bdi", ship.name), " ", h("small", counted(ship.length, "cell"))),
    " ",
    h("span.direction", icon(held.vertical ? "down" : "across"), direction),
  ];
}

/** @type {(session: Session, game: Game, frame: Frame) => View} */
export function placingView(session, game, { redraw, signal }) {
  const { rules, code } = game;
  const draft = tabStorage.get("draft");
  const layout = new Layout(rules, draft?.code === code ? draft.ships : []);
  if (draft?.code !== code) layout.randomise();

  let advice = {
    text: "Keep this layout, or drag a ship to move it. Tap a ship twice to turn it.",
    problem: false,
  };
  const editor = new LayoutEditor(layout, (text, succeeded = true) => {
    advice = { text, problem: !succeeded };
    announce(text);
    if (succeeded) playSound("place");
  });
  /** @type {Cell | null} */
  let pointed = null;
  let dragging = false;

  /** @type {<Args extends unknown[]>(action: (...args: Args) => void) => (...args: Args) => void} */
  const andRedraw =
    (action) =>
    (...args) => {
      action(...args);
      redraw();
    };
  const board = new Board(rules, "Your waters", {
    onpick: andRedraw((cell, input) => {
      editor.pick(cell);
      // A finger leaves the board, so only a refused place stays in sight.
      if (input === "finger") pointed = advice.problem ? cell : null;
    }),
    onpoint: andRedraw((cell) => {
      if (!dragging) pointed = cell;
    }),
  });

  /** @type {(press: PointerEvent, index: number, cell: Cell | null) => void} */
  function drag(press, index, cell) {
    const floating = h("div.floating", shipArt(rules.fleet[index]));
    followDrag(press, {
      begin() {
        dragging = true;
        if (cell || editor.selected?.index !== index) editor.select(index, cell);
        document.body.append(floating);
      },
      move: andRedraw((event) => {
        pointed = board.cellAt(event);
        floating.hidden = Boolean(pointed) || !editor.selected;
        floating.style.translate = `${event.clientX}px ${event.clientY}px`;
      }),
      drop: andRedraw((event) => {
        floating.remove();
        // A finger that ends off the board may only have been a swipe.
        if (event && pointed) editor.drop(pointed);
        else if (event?.pointerType === "mouse") editor.remove();
        [dragging, pointed, editor.selected] = [false, null, null];
      }),
    });
  }

  board.element.addEventListener("pointerdown", (press) => {
    const cell = /** @type {Element} */ (press.target).matches(".cell") && board.cellAt(press);
    const ship = cell && layout.at(cell);
    if (ship && !isPan(press, board.element)) drag(press, ship.index, cell);
  });

  const dockShips = rules.fleet.map((ship, index) => {
    const onclick = andRedraw(() => {
      editor.select(index);
      editor.report(`${ship.name} in hand: pick a cell for it.`);
      board.focus();
      pointed = null;
    });
    /** @type {(press: PointerEvent) => unknown} */
    const onpointerdown = (press) => isPan(press, dock) || drag(press, index, null);
    return h(
      "button.dock-ship",
      { type: "button", onclick, onpointerdown },
      shipArt(ship),
      h("span.name", h("bdi", ship.name), " ", h("small", counted(ship.length, "cell"))),
    );
  });
  const dock = h("div.dock", { role: "group", "aria-label": "Your ships" }, dockShips);
  for (const element of [board.element, dock]) preventFling(element, () => dragging);

  /** @type {(picture: IconName, label: string, action: () => void) => HTMLElement} */
  const tool = (picture, label, action) => button("", andRedraw(action), icon(picture), label);
  const undo = tool("undo", "Undo", () => editor.undo());
  const hand = h("p.held");
  const showHand = showOnChange(hand);

  /** Where the ship in hand would go. */
  function ghost() {
    const overAnother = !dragging && pointed && layout.at(pointed);
    return editor.selected && pointed && !overAnother && layout.aim(editor.selected, pointed);
  }

  function render() {
    const [{ selected }, aimed] = [editor, ghost()];
    /** @param {Ship} ship */
    const look = (ship) => (ship.index !== selected?.index ? "" : dragging ? "lifted" : "selected");
    const ghosts = (aimed ? [aimed] : []).map((ship) => ({
      ...ship,
      key: `ghost ${ship.index}`,
      look: layout.fits(ship) ? "ghost" : "ghost refused",
    }));
    board.showShips([...layout.ships.map((ship) => ({ ...ship, look: look(ship) })), ...ghosts]);
    board.showCells((cell) => {
      const ship = layout.at(cell);
      if (!ship) return { looks: [], words: ["water"] };
      return { looks: ["occupied"], words: [rules.fleet[ship.index].name] };
    });
    for (const [index, dockShip] of dockShips.entries()) {
      dockShip.setAttribute("aria-pressed", String(index === selected?.index));
      dockShip.classList.toggle("unplaced", !layout.get(index));
    }
    showHand([selected?.index, selected?.vertical], () => {
      if (selected && !dragging) {
        dockShips[selected.index].scrollIntoView({ block: "nearest", inline: "nearest" });
      }
      return describeHand(rules, selected);
    });
    undo.setAttribute("aria-disabled", String(!editor.canUndo));
    tabStorage.set("draft", { code, ships: layout.ships });
  }

  onShortcut((key, event) => {
    if (key === "z" ? event.ctrlKey || event.metaKey : key === "u" && !hasModifier(event)) {
      editor.undo();
    } else if (["r", "delete", "backspace", "escape"].includes(key) && !hasModifier(event)) {
      const under = !editor.selected && pointed && layout.at(pointed);
      if (under) editor.select(under.index, pointed);
      if (key === "r") editor.rotate();
      else if (key !== "escape") editor.remove();
      if (key === "escape" || under) editor.selected = null;
    }
    redraw();
  }, signal);

  const keys = Object.entries(KEYS).map(([key, what]) => h("span", h("kbd", key), ` ${what} `));
  return {
    element: h(
      "div.placing",
      h("div.hand", hand, board.zoom.button),
      board.element,
      dock,
      h(
        "div.tools",
        tool("rotate", "Rotate", () => editor.rotate()),
        undo,
        tool("dice", "Randomise", () => editor.randomise()),
        tool("cross", "Clear", () => editor.clear()),
      ),
      h("p.hint.keys", keys),
    ),
    render,
    advice() {
      const aimed = ghost();
      const objection = aimed && layout.objection(aimed);
      return objection ? { text: objection, problem: true } : advice;
    },
    actions() {
      const label = layout.missing < 0 ? "Ready" : "Ready: hide the rest for me";
      return [{ id: "ready", label, primary: true, run: () => session.move(`PLACE ${layout}`) }];
    },
  };
}
