// The screen of one game: getting into it, and saying why not when that fails.

/** @import { Visit } from "../routes.js" */
import { errorCode, errorText } from "../components/messages.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { notice, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { gameView } from "../game/view.js";
import { to } from "../routes.js";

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
  let viewGone = new AbortController();

  /** @param {Parameters<typeof notice>} parts */
  function showNotice(...parts) {
    viewGone.abort();
    ignorePressesBriefly();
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
        viewGone.abort();
        viewGone = new AbortController();
        current = gameView(session, game, AbortSignal.any([signal, viewGone.signal]));
        show(screen, current.element);
      }
      current.render();
    }
  }

  session.addEventListener("change", render, { signal });
  session.on("news", (message) => current?.onEvent(message), signal);
  signal.addEventListener("abort", ignorePressesBriefly);
  enter();
  return screen;
}
