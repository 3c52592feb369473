// Every player's waters, and firing into them.

import { icon } from "../art/icons.js";
import { button, h, show } from "../dom.js";
import { cellName } from "../model/cells.js";
import { announce, complain, toast } from "../parts/messages.js";
import { Waters } from "../parts/waters.js";
import { play } from "../sound.js";

export function battleView(session, game, status) {
  // Opponents come first, in the order that they fire after the viewer.
  const names = game.sides.map((side) => side.name);
  const first = names.indexOf(game.viewer) + 1;
  const sides = [...names.slice(first), ...names.slice(0, first)].map(
    (name) => new Waters(game, name, (cell) => pick(name, cellName(cell))),
  );
  const label = h("span");
  const trigger = button(".primary.trigger", fireSalvo, icon("target"), label);
  let target = null;
  let aimed = [];
  let firing = false;

  const isTarget = (name) => game.playing && name !== game.viewer && !game.side(name).out;
  const wanted = () => (target ? game.shotsAt(game.side(target)) : game.turn.shots);

  function pick(name, cell) {
    if (game.side(name).marks.has(cell)) return announce(`${cell} has been shot already.`);
    if (firing) return;
    session.hurry();
    if (!isTarget(name) || game.side(name).marks.has(cell)) return;
    if (!game.myTurn) return toast("It is not your turn yet.");
    if (name !== target) [target, aimed] = [name, []];
    if (game.turn.shots === 1) {
      aimed = [cell];
      return fire();
    }
    if (aimed.includes(cell)) aimed = aimed.filter((other) => other !== cell);
    else if (aimed.length < wanted()) aimed.push(cell);
    else return toast("Every shot is marked. Fire, or pick a mark to take it back.");
    play("tick");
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
    const board = sides.find(({ name }) => name === target).board;
    if (document.activeElement === trigger) board.focus();
    firing = true;
    render();
    try {
      await session.fire(target, aimed);
    } catch (error) {
      if (aimed.length === 1) aimed = [];
      complain(error);
    }
    firing = false;
    render();
  }

  function render() {
    // Marks outlast a break in the connection, but not the turn or the target.
    if (target && (!isTarget(target) || (game.turn && !game.myTurn))) [target, aimed] = [null, []];
    aimed = aimed.filter((cell) => !game.side(target).marks.has(cell));
    for (const waters of sides) {
      waters.render(game, waters.name === target ? aimed : []);
      waters.element.classList.toggle("target", game.myTurn && isTarget(waters.name));
    }
    trigger.hidden = !game.myTurn || game.turn.shots === 1;
    if (trigger.hidden) return;
    aimed = aimed.slice(0, wanted());
    label.textContent = `Fire ${aimed.length}/${wanted()}`;
    trigger.setAttribute("aria-disabled", aimed.length < wanted());
  }

  const onkeydown = (event) => {
    if (event.key.toLowerCase() === "f" && !(event.ctrlKey || event.metaKey || event.altKey))
      fireSalvo();
  };
  show(status.slot, trigger);
  return {
    element: h(
      game.me ? "div.sides" : "div.sides.onlooker",
      { "data-count": sides.length, "--cols": game.rules.cols, onkeydown },
      sides.map((waters) => waters.element),
    ),
    render,
    focus: () => game.playing && sides[0].board.focus(),
    hear(message) {
      if (message.kind === "SHOT")
        sides.find(({ name }) => name === message.target).strike(message);
    },
  };
}
