// One game on the screen. The status, the notice line, the row of actions and the sheet stay, and
// the stage between them shows the view for the game's phase.

/** @import { Child } from "../dom.js" */
/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { announce } from "../components/messages.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { h, partOf, show } from "../dom.js";
import { actionRow } from "./actions.js";
import { announceEvent } from "./announcements.js";
import { battleView } from "./battle.js";
import { endingActions } from "./ending.js";
import { joiningView } from "./joining.js";
import { noticeLine } from "./notice.js";
import { placingView } from "./placing.js";
import { gameSheet } from "./sheet.js";
import { statusBar } from "./status.js";
import { waitingView } from "./waiting.js";

/**
 * What a view is given. `redraw` draws the whole screen, and `signal` is aborted when the view goes.
 * @typedef {{redraw: () => void, signal: AbortSignal}} Frame
 */
/** @typedef {{text: string, problem: boolean}} Advice */
/**
 * @typedef {object} View
 * @property {Child} element
 * @property {() => void} render
 * @property {() => void} [focus] Without it, the main action gets the focus.
 * @property {() => Action[]} [actions]
 * @property {() => Advice} [advice] Shown in place of the news.
 * @property {(message: Message) => void} [onEvent]
 */

const LEAST_REST = 50;
// In a second. Beyond that, shots between other players are only drawn, with no effect or words.
const MOST_SHOTS_TOLD = 12;

/** @type {(game: Game) => (session: Session, game: Game, frame: Frame) => View} */
function viewFor(game) {
  if (game.phase === "waiting") return game.me ? waitingView : joiningView;
  return game.mustPlace ? placingView : battleView;
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function gameView(session, game, signal) {
  const stage = h("div.stage");
  const sheet = gameSheet(session, game, signal);
  const onNewsPressed = () => sheet.open("turns");
  const status = statusBar(session, game, { buttons: sheet.buttons, onNewsPressed, signal });
  const notice = noticeLine(session, game, status.focus, signal);
  const actions = actionRow(() =>
    (game.playing && shown?.view.focus ? shown.view : status).focus?.(),
  );
  const element = h(
    "div.app.game",
    status.element,
    notice.element,
    stage,
    actions.element,
    sheet.element,
  );
  /** @type {{build: unknown, viewer?: string, view: View, gone: AbortController} | undefined} */
  let shown;
  let restUntil = 0;
  let timer = 0;
  let drawnFor = "";
  let told = { since: 0, shots: 0 };

  /** What the player waits on, and so is drawn the moment that it changes. */
  const moment = () =>
    [game.phase, game.playing, game.myTurn && game.log.length, game.fleetsKnown].join();

  /** @param {Message} message */
  function isLostInBurst({ kind, player, target }) {
    if (kind !== "SHOT" || player === game.viewer || target === game.viewer) return false;
    if (performance.now() - told.since > 1000) told = { since: performance.now(), shots: 0 };
    return ++told.shots > MOST_SHOTS_TOLD;
  }

  function changeView() {
    shown?.gone.abort();
    const [build, gone] = [viewFor(game), partOf(signal)];
    const frame = { redraw: draw, signal: gone.signal };
    shown = { build, viewer: game.me?.name, view: build(session, game, frame), gone };
    element.style.setProperty("--rows", String(game.rules.rows));
    element.style.setProperty("--cols", String(game.rules.cols));
    show(stage, shown.view.element);
    ignorePressesBriefly();
    draw();
    announce(status.words());
    if (!document.activeElement?.matches("input, dialog *")) (shown.view.focus ?? actions.focus)();
  }

  function draw() {
    clearTimeout(timer);
    [timer, drawnFor] = [0, moment()];
    if (!shown || signal.aborted) return;
    const [{ view }, began] = [shown, performance.now()];
    view.render();
    status.render(view.advice?.());
    notice.render();
    actions.show([...(view.actions?.() ?? []), ...endingActions(session, game)]);
    sheet.render(status.focus);
    // A slow phone rests for longer, or lines would come in faster than it could take them.
    const ended = performance.now();
    restUntil = ended + Math.max(LEAST_REST, 4 * (ended - began));
  }

  return {
    game,
    element,
    render() {
      if (viewFor(game) !== shown?.build || game.me?.name !== shown.viewer) return changeView();
      // Bots fire faster than boards can be drawn, and drawing every shot would freeze the page.
      const wait = restUntil - performance.now();
      if (moment() !== drawnFor || (wait <= 0 && !timer)) return draw();
      timer ||= setTimeout(draw, wait);
    },
    /** @param {Message} message */
    onEvent(message) {
      if (session.game !== game || isLostInBurst(message)) return;
      shown?.view.onEvent?.(message);
      sheet.onEvent(message);
      announceEvent(game, message);
    },
  };
}
