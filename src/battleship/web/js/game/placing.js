// Laying out the fleet: the board, the dock and their buttons.

/** @import { IconName } from "../art/icons.js" */
/** @import { Child } from "../dom.js" */
/** @import { Cell, Ship } from "../model/cells.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { Board } from "../components/board.js";
import { showError } from "../components/messages.js";
import { button, h, hasModifier } from "../dom.js";
import { Layout } from "../model/layout.js";
import { counted } from "../model/wording.js";
import { playSound } from "../sound.js";
import { tabStorage } from "../storage.js";
import { followDrag, preventFling } from "./drag.js";
import { LayoutEditor } from "./layout-editor.js";

/**
 * @param {Session} session
 * @param {Game} game
 */
export function placingView(session, game) {
  const { rules, code } = game;
  const draft = tabStorage.get("draft");
  const layout = new Layout(rules, draft?.code === code ? draft.ships : []);
  if (draft?.code !== code) layout.randomise();

  const advice = h(
    "p.advice",
    { role: "status" },
    "Drag a ship to move it. Tap it twice to turn it.",
  );
  const editor = new LayoutEditor(layout, (text, succeeded = true) => {
    advice.textContent = text;
    advice.classList.toggle("problem", !succeeded);
    if (succeeded) playSound("place");
  });
  /** @type {Cell | null} */
  let pointed = null;
  let dragging = false;
  let sending = false;

  /**
   * An event handler that shows what `action` did.
   * @type {(action: (argument: any) => void) => (argument: any) => void}
   */
  const withRender = (action) => (argument) => {
    action(argument);
    render();
  };
  const board = new Board(rules, "Your waters", {
    onpick: withRender((cell) => editor.pick(cell)),
    onpoint: withRender((cell) => {
      if (!dragging) pointed = cell;
    }),
  });

  /**
   * @param {PointerEvent} press
   * @param {number} index
   * @param {Cell | null} cell
   */
  function drag(press, index, cell) {
    const floating = h("div.floating", shipArt(rules.fleet[index]));
    followDrag(press, {
      begin() {
        dragging = true;
        if (cell || editor.selected?.index !== index) editor.select(index, cell);
        document.body.append(floating);
      },
      move: withRender((event) => {
        pointed = board.cellAt(event);
        floating.hidden = Boolean(pointed) || !editor.selected;
        floating.style.translate = `${event.clientX}px ${event.clientY}px`;
      }),
      drop: withRender((event) => {
        floating.remove();
        if (event && editor.selected && pointed) editor.drop(pointed);
        else if (event) editor.remove();
        [dragging, pointed, editor.selected] = [false, null, null];
      }),
    });
  }

  board.element.addEventListener("pointerdown", (press) => {
    const cell = /** @type {Element} */ (press.target).matches(".cell") && board.cellAt(press);
    const ship = cell && layout.at(cell);
    if (ship) drag(press, ship.index, cell);
  });

  preventFling(board.element, () => dragging);

  const dockShips = rules.fleet.map((ship, index) => {
    const onclick = withRender(() => {
      editor.select(index);
      editor.report(`${ship.name} in hand: pick a cell for it.`);
      board.focus();
      // On a phone the dock is below the board, and may have pushed it out of sight.
      board.element.scrollIntoView({ block: "nearest" });
    });
    // Only the picture: a swipe from the ship's name scrolls the page.
    const picture = shipArt(ship);
    preventFling(picture);
    return h(
      "button.dock-ship",
      { type: "button", onclick, onpointerdown: (press) => drag(press, index, null) },
      picture,
      h("span.name", h("bdi", ship.name), h("small", counted(ship.length, "cell"))),
    );
  });

  async function send() {
    if (sending) return;
    sending = true;
    await session.place(String(layout)).catch(showError);
    sending = false;
  }
  const ready = button(".primary.ready", send);

  function render() {
    const { selected } = editor;
    const aimed = selected && pointed && layout.aim(selected, pointed);
    const overAnother = !dragging && pointed && layout.at(pointed);
    const ghost = aimed && !overAnother && { ...aimed, key: `ghost ${selected.index}` };
    if (ghost) ghost.look = layout.fits(ghost) ? "ghost" : "ghost refused";
    /** @param {Ship} ship */
    const look = (ship) => (ship.index !== selected?.index ? "" : dragging ? "lifted" : "selected");
    board.showShips([
      ...layout.ships.map((ship) => ({ ...ship, look: look(ship) })),
      ...(ghost ? [ghost] : []),
    ]);
    board.showCells((cell) => {
      const ship = layout.at(cell);
      if (!ship) return { looks: [], words: ["water"] };
      return { looks: ["occupied"], words: [rules.fleet[ship.index].name] };
    });
    for (const [index, dockShip] of dockShips.entries()) {
      dockShip.setAttribute("aria-pressed", index === selected?.index ? "true" : "false");
      dockShip.classList.toggle("unplaced", !layout.get(index));
    }
    ready.textContent = layout.missing < 0 ? "Ready" : "Ready: hide the rest for me";
    tabStorage.set("draft", { code, ships: layout.ships });
  }

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (hasModifier(event)) return;
    const key = event.key.toLowerCase();
    if (!["r", "delete", "backspace", "escape"].includes(key)) return;
    const under = !editor.selected && pointed && layout.at(pointed);
    if (under) editor.select(under.index, pointed);
    if (key === "r") editor.rotate();
    else if (key !== "escape") editor.remove();
    if (key === "escape" || under) editor.selected = null;
    render();
  };

  /** @type {(key: string, what: string) => Child} */
  const does = (key, what) => [h("kbd", key), ` ${what}`];
  /** @type {(picture: IconName, label: string, action: () => void) => Child} */
  const tool = (picture, label, action) => button("", withRender(action), icon(picture), label);
  const dock = h(
    "section.card.dock",
    h(
      "div.tools",
      tool("rotate", "Rotate", () => editor.rotate()),
      tool("dice", "Randomise", () => editor.randomise()),
      tool("cross", "Clear", () => editor.clear()),
    ),
    ready,
    advice,
    h("div.dock-ships", { role: "group", "aria-label": "Your ships" }, dockShips),
    h(
      "p.hint.keys",
      does("Arrows", "aim, "),
      does("Enter", "takes and drops, "),
      does("R", "turns"),
    ),
  );
  return {
    element: h("div.placing", { onkeydown }, board.element, dock),
    render,
    focus: () => ready.focus({ preventScroll: true }),
  };
}
