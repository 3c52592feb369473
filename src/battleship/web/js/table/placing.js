// Laying out the fleet: the board, the dock and their buttons.

import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { button, h, show } from "../dom.js";
import { Layout } from "../model/layout.js";
import { counted } from "../model/wording.js";
import { Board } from "../parts/board.js";
import { complain } from "../parts/messages.js";
import { play } from "../sound.js";
import { forTab } from "../storage.js";
import { followDrag, preventFling } from "./drag.js";
import { Hand } from "./hand.js";

export function placingView(session, game) {
  const { rules, code } = game;
  const draft = forTab.get("draft");
  const layout = new Layout(rules, draft?.code === code ? draft.ships : []);
  if (draft?.code !== code) layout.randomise();

  const advice = h(
    "p.advice",
    { role: "status" },
    "Drag a ship to move it. Tap it twice to turn it.",
  );
  const hand = new Hand(layout, (text, fine) => {
    advice.textContent = text;
    advice.classList.toggle("problem", !fine);
    if (fine) play("place");
  });
  let pointed = null;
  let dragging = false;
  let sending = false;

  /** An event handler that shows what `action` did. */
  const doing = (action) => (argument) => {
    action(argument);
    render();
  };
  const board = new Board(rules, "Your waters", {
    onpick: doing((cell) => hand.pick(cell)),
    onpoint: doing((cell) => {
      if (!dragging) pointed = cell;
    }),
  });

  function drag(press, index, cell) {
    const floating = h("div.floating", shipArt(rules.fleet[index]));
    followDrag(press, {
      begin() {
        dragging = true;
        if (cell || hand.held?.index !== index) hand.take(index, cell);
        document.body.append(floating);
      },
      move: doing((event) => {
        pointed = board.cellAt(event);
        floating.hidden = Boolean(pointed) || !hand.held;
        floating.style.translate = `${event.clientX}px ${event.clientY}px`;
      }),
      drop: doing((event) => {
        floating.remove();
        if (event && hand.held && pointed) hand.drop(pointed);
        else if (event) hand.putAway();
        [dragging, pointed, hand.held] = [false, null, null];
      }),
    });
  }

  board.element.addEventListener("pointerdown", (press) => {
    const cell = press.target.matches(".cell") && board.cellAt(press);
    const ship = cell && layout.at(cell);
    if (ship) drag(press, ship.index, cell);
  });

  board.element.addEventListener("touchmove", (event) => dragging && preventFling(event), {
    passive: false,
  });

  const berths = rules.fleet.map((ship, index) => {
    const onclick = doing(() => {
      hand.take(index);
      hand.tell(`${ship.name} in hand: pick a cell for it.`, true);
      board.focus();
      // On a phone the dock is below the board, and may have pushed it out of sight.
      board.element.scrollIntoView({ block: "nearest" });
    });
    // Only the picture: a swipe from the ship's name scrolls the page.
    const picture = shipArt(ship);
    picture.addEventListener("touchmove", preventFling, { passive: false });
    return h(
      "button.berth",
      { type: "button", onclick, onpointerdown: (press) => drag(press, index, null) },
      picture,
      h("span.name", h("bdi", ship.name), h("small", counted(ship.length, "cell"))),
    );
  });

  async function send() {
    if (sending) return;
    sending = true;
    await session.place(String(layout)).catch(complain);
    sending = false;
  }
  const ready = button(".primary.ready", send);

  function render() {
    const { held } = hand;
    const aimed = held && pointed && layout.aim(held, pointed);
    const overAnother = !dragging && pointed && layout.at(pointed);
    const ghost = aimed && !overAnother && { ...aimed, key: `ghost ${held.index}` };
    if (ghost) ghost.look = layout.fits(ghost) ? "ghost" : "ghost refused";
    const look = (ship) => (ship.index !== held?.index ? "" : dragging ? "lifted" : "held");
    board.moor([
      ...layout.ships.map((ship) => ({ ...ship, look: look(ship) })),
      ...(ghost ? [ghost] : []),
    ]);
    board.paint((cell) => {
      const ship = layout.at(cell);
      return { looks: [ship && "manned"], words: [ship ? rules.fleet[ship.index].name : "water"] };
    });
    for (const [index, berth] of berths.entries()) {
      berth.setAttribute("aria-pressed", index === held?.index);
      berth.classList.toggle("ashore", !layout.get(index));
    }
    ready.textContent = layout.missing < 0 ? "Ready" : "Ready: hide the rest for me";
    forTab.set("draft", { code, ships: layout.ships });
  }

  const onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const key = event.key.toLowerCase();
    if (!["r", "delete", "backspace", "escape"].includes(key)) return;
    const under = !hand.held && pointed && layout.at(pointed);
    if (under) hand.take(under.index, pointed);
    if (key === "r") hand.rotate();
    else if (key !== "escape") hand.putAway();
    if (key === "escape" || under) hand.held = null;
    render();
  };

  const tool = (picture, label, action) => button("", doing(action), icon(picture), label);
  const dock = h("section.card.dock");
  show(
    dock,
    h(
      "div.tools",
      tool("rotate", "Rotate", () => hand.rotate()),
      tool("dice", "Randomise", () => hand.randomise()),
      tool("cross", "Clear", () => hand.clear()),
    ),
    ready,
    advice,
    h("div.berths", { role: "group", "aria-label": "Your ships" }, berths),
    h(
      "p.hint.keys",
      h("kbd", "Arrows"),
      " aim, ",
      h("kbd", "Enter"),
      " takes and drops, ",
      h("kbd", "R"),
      " turns",
    ),
  );
  return {
    element: h("div.placing", { onkeydown }, board.element, dock),
    render,
    focus: () => ready.focus({ preventScroll: true }),
  };
}
