// The bar above the boards: what the game is waiting for, its clock, and how it ended.

/** @import { Game, Side } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { bunting } from "../art/seascape.js";
import { showError } from "../components/messages.js";
import { button, h, showOnChange } from "../dom.js";
import { counted, describeOutcome, describeShots, joinNames } from "../model/wording.js";
import { to } from "../routes.js";
import { countdown } from "./clock.js";

/** @param {Side[]} sides */
const names = (sides) => joinNames(sides.map((side) => side.name));

/**
 * @param {Game} game
 * @param {string | null} entryCommand
 */
function headline(game, entryCommand) {
  const { phase, turn, sides, lastShots } = game;
  if (phase === "waiting") {
    const missing = counted(game.rules.players - sides.length, "more player");
    const title = entryCommand === "REMATCH" ? "Rematch offered" : `Waiting for ${missing}`;
    return [title, "The game begins when every seat is taken."];
  }
  if (phase === "over") {
    const { title, why } = describeOutcome(game);
    const keen = [...game.wantRematch].filter((name) => name !== game.viewer);
    return [title, keen.length ? `${why} A rematch is offered by ${joinNames(keen)}.` : why];
  }
  if (game.mustPlace) return ["Place your fleet", "Keep this layout, or make it your own."];
  if (phase === "placing") {
    const slow = sides.filter((side) => !side.placed && !side.out);
    return [
      game.me ? "Your fleet is hidden" : "Placing fleets",
      slow.length ? `Waiting for ${names(slow)}.` : "",
    ];
  }
  // Between a turn's shots there is no turn, and it is still the shooter's moment.
  const shooter = turn?.player ?? lastShots[0].player;
  const title = shooter === game.viewer ? "Your turn" : `${shooter} to fire`;
  // The answer to a shot can come at once, and must not wipe out word of what that shot sank.
  const sank = game.shotsBefore.some(({ result }) => result === "SUNK");
  const news = [sank ? game.shotsBefore : [], lastShots].filter((shots) => shots.length);
  const told = news.map((shots) => describeShots(game, shots));
  if (game.me?.out) told.unshift("You are out.");
  if (told.length) return [title, told.join(" ")];
  const order =
    turn && turn.shots > 1 ? `Mark ${turn.shots} cells, then fire.` : "Pick a cell to fire at.";
  return [title, game.myTurn ? order : "No shot has been fired yet."];
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {boolean} gone
 */
function gameOverActions(session, game, gone) {
  const label = game.wantRematch.size ? "Accept rematch" : "Rematch";
  const rematch = () => session.start("REMATCH").catch(showError);
  return [
    game.me && !gone && button(".primary", rematch, icon("rotate"), label),
    h("a.button", { href: to("replay", game.code) }, icon("play"), "Replay"),
    h("a.button", { href: to() }, "Lobby"),
  ];
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function statusBar(session, game, signal) {
  const [title, detail] = [h("h1", { tabindex: -1 }), h("p")];
  const [actions, flags, slot] = [h("div.actions"), h("div"), h("div.slot")];
  const [showActions, showFlags] = [showOnChange(actions), showOnChange(flags)];
  const clock = countdown(session, game, signal);
  const element = h(
    "section.card.status",
    h("div.words", title, detail),
    flags,
    actions,
    slot,
    clock.element,
  );
  return {
    element,
    /** Where a view may put its main button, to be in reach however far the page is scrolled. */
    slot,
    focus: () => title.focus({ preventScroll: true }),
    words: () => headline(game, session.entryCommand).join(". "),
    render() {
      const over = game.phase === "over";
      const won = over && game.me && !game.me.out;
      const gone = game.sides.some(({ name }) => name !== game.viewer && game.away.has(name));
      [title.textContent, detail.textContent] = headline(game, session.entryCommand);
      detail.title = detail.textContent;
      document.title = `${title.textContent} · Battleship`;
      element.classList.toggle("urgent", game.myTurn || game.mustPlace);
      element.classList.toggle("over", over);
      showActions(
        [over, gone, game.wantRematch.size],
        () => over && gameOverActions(session, game, gone),
      );
      showFlags([won], () => won && bunting("VICTORY"));
      clock.render();
    },
  };
}
