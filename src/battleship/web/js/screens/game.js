// The screen of one game. It shows the view for the game's phase, with the chat beside it.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { announce, errorCode, errorText, showError } from "../components/messages.js";
import { closeButton, copyLink, notice, openDialog, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { announceEvent } from "../game/announcements.js";
import { battleView } from "../game/battle.js";
import { chatPanel } from "../game/chat.js";
import { placingView } from "../game/placing.js";
import { statusBar } from "../game/status.js";
import { waitingView } from "../game/waiting.js";
import { describeRules } from "../model/wording.js";
import { to } from "../routes.js";

const REDRAW_AFTER = 50;

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
function confirmResigning(session, signal) {
  const resign = () => {
    dialog.close();
    session.resign().catch(showError);
  };
  const dialog = openDialog(
    "Strike your colours?",
    h("p", "Resigning counts as a loss."),
    h("div.actions", closeButton("Fight on"), button(".primary", resign, "Resign")),
  );
  signal.addEventListener("abort", () => dialog.close());
}

/** @param {Game} game */
function viewFor(game) {
  if (game.phase === "waiting") return waitingView;
  return game.mustPlace ? placingView : battleView;
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
function gameView(session, game, signal) {
  const stage = h("div.stage");
  const status = statusBar(session, game, signal);
  const chat = chatPanel(session, game);
  const resign = button(".small", () => confirmResigning(session, signal), icon("flag"), "Resign");
  const share = copyLink(".small", "Link to watch", () => to("watch", game.code));
  const about = h(
    "section.card.about",
    h("h2", "Game ", h("span.code", game.code)),
    h("p.hint", describeRules(game.rules, session.options)),
    h("div.actions", share, resign),
  );
  /** @type {any} */
  let shown = {};
  let drawnAt = 0;
  let redraw = 0;

  function render() {
    const [build, viewer] = [viewFor(game), game.me?.name];
    const fresh = build !== shown.build || viewer !== shown.viewer;
    // Bots fire faster than boards can be drawn, and drawing every shot would freeze the page.
    const wait = drawnAt + REDRAW_AFTER - performance.now();
    clearTimeout(redraw);
    if (!fresh && wait > 0 && game.phase === "firing" && !game.myTurn) {
      redraw = setTimeout(() => element.isConnected && render(), wait);
      return;
    }
    if (fresh) {
      shown = { build, viewer, view: build(session, game, status) };
      show(stage, shown.view.element);
    }
    status.render();
    shown.view.render();
    chat.render();
    // Focus on a button that is about to vanish would fall back to the top of the page.
    if (!game.playing && document.activeElement === resign) status.focus();
    resign.hidden = !game.playing || game.phase === "waiting";
    if (fresh) announce(status.words());
    if (fresh && !document.activeElement?.matches("input, dialog *")) {
      shown.view.focus?.();
      scrollTo(0, 0);
    }
    drawnAt = performance.now();
  }

  const element = h("div.game", status.element, stage, h("aside", chat.element, about));
  return {
    game,
    element,
    render,
    /** @param {Message} message */
    onEvent(message) {
      if (session.game !== game) return;
      shown.view.onEvent?.(message);
      chat.onEvent(message);
      announceEvent(game, message);
    },
  };
}

/**
 * @param {Visit} visit
 * @param {string} given
 */
export function gameScreen({ session, signal, name }, given) {
  const code = given.toUpperCase();
  const screen = h("div");
  /** @type {ReturnType<typeof gameView> | null} */
  let current = null;
  let entered = false;

  /** @param {Parameters<typeof notice>} parts */
  function showNotice(...parts) {
    current = null;
    entered = false;
    document.title = "Battleship";
    show(screen, notice(...parts));
  }

  async function enter() {
    try {
      await session.visit(code, { watch: name === "watch" });
      entered = true;
      if (!signal.aborted) render();
    } catch (error) {
      const gone = errorCode(error) === "not-found";
      const why = gone
        ? `There is no game ${code}. It may have been called off.`
        : errorText(error);
      showNotice("No game here", why, toLobby(".primary"));
    }
  }

  function render() {
    if (!entered) return;
    const { game, displaced } = session;
    if (displaced) {
      const why =
        "You have opened this game in another tab or on another device, and it goes on there.";
      showNotice("Playing elsewhere", why, toLobby(), button(".primary", enter, "Play here"));
    } else if (!game) {
      const why = "The other side has left, so this game will not take place.";
      showNotice("Called off", why, toLobby(".primary"));
    } else if (game.code !== code || (game.me && name === "watch")) {
      location.replace(to("game", game.code));
    } else {
      if (current?.game !== game) {
        current = gameView(session, game, signal);
        show(screen, current.element);
      }
      current.render();
    }
  }

  session.addEventListener("change", render, { signal });
  session.on("news", (message) => current?.onEvent(message), signal);
  enter();
  return screen;
}
