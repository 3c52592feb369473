// The screen of one game: getting into it, and saying why not when that fails.

/** @import { Message } from "../net/protocol.js" */
/** @import { Visit } from "../routes.js" */
import { errorCode, errorText, toast } from "../components/messages.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { notice, toLobby } from "../components/widgets.js";
import { button, h, partOf, show } from "../dom.js";
import { gameView } from "../game/view.js";
import { describeClosed } from "../model/lobby-wording.js";
import { isResult } from "../model/yours.js";
import { to } from "../routes.js";
import { setTitle } from "../title.js";

// The tab that has the seat may only be reloading.
const TAKE_BACK_AFTER = 2000;

/**
 * @param {Visit} visit
 * @param {string} given
 */
export function gameScreen({ session, signal, name }, given) {
  const { account } = session;
  const code = given.toUpperCase();
  const screen = h("div");
  /** @type {ReturnType<typeof gameView> | null} */
  let current = null;
  /** @type {"entering" | "entered" | "refused"} */
  let state = "entering";
  let viewGone = partOf(signal);
  let [noticeShown, whyClosed] = ["", ""];
  /** @type {Message | undefined} The line that SEEN was last said for. */
  let confirmed;
  let takeBack = 0;

  /** @type {(title: string, text: string, ...actions: HTMLElement[]) => void} */
  function showNotice(title, text, ...actions) {
    if (noticeShown === text) return;
    [noticeShown, current] = [text, null];
    viewGone.abort();
    ignorePressesBriefly();
    setTitle("");
    show(screen, notice(title, text, ...actions));
  }

  async function enter() {
    if (signal.aborted) return;
    state = "entering";
    try {
      await session.visit(code, name === "watch");
      state = "entered";
    } catch (error) {
      state = "refused";
      if (!signal.aborted) showRefusal(error);
    }
    if (!signal.aborted) render();
  }

  /** @param {unknown} error */
  function showRefusal(error) {
    const { live } = account;
    if (errorCode(error) === "in-game" && live) {
      const back = h("a.button.primary", { href: to("game", live.code) }, "Back to your game");
      const why = "Finish it first, and then open this link again.";
      return showNotice("You are in a live game", why, toLobby(), back);
    }
    const gone = errorCode(error) === "not-found";
    const why = gone ? `There is no game ${code}. It may have been called off.` : errorText(error);
    showNotice("No game here", why, toLobby(".primary"));
  }

  function showDisplaced() {
    const yours = account.game(code);
    const why = "You are playing in another tab or on another device.";
    showNotice("Playing elsewhere", why, toLobby(), button(".primary", enter, "Play here"));
    if (session.state !== "online") return;
    if (!yours || isResult(yours)) enter();
    else if (account.held === "nowhere" && !document.hidden)
      takeBack = setTimeout(enter, TAKE_BACK_AFTER);
  }

  /**
   * The server starts a clock, or stops telling of a result, only once it is really in sight. It
   * sends a `begun` row afresh to ask whether the player is still looking.
   */
  function confirmSeen() {
    const [yours, game] = [account.game(code), current?.game];
    const begun = yours?.state === "begun" && game?.playing && game.phase !== "waiting";
    const ended = yours && isResult(yours) && game?.outcome;
    const told = (whyClosed || game?.outcome) && account.closed.get(code);
    const line = told || (begun || ended ? yours : undefined);
    if (document.hidden || session.state !== "online" || !line || line === confirmed) return;
    confirmed = line;
    account.confirmSeen(code).catch((error) => {
      confirmed = undefined;
      errorText(error);
    });
  }

  function render() {
    clearTimeout(takeBack);
    if (state === "entering" || session.catchingUp) return;
    const { game } = session;
    const closed = account.closed.get(code);
    if (closed && !(game?.code === code && game.phase !== "waiting")) {
      whyClosed = describeClosed(closed);
    }
    if (whyClosed) {
      showNotice("Called off", whyClosed, toLobby(".primary"));
    } else if (state === "refused") {
      return;
    } else if (session.displaced) {
      showDisplaced();
    } else if (!game && account.banned) {
      showNotice("You cannot play on", "Your name has been banned.", toLobby(".primary"));
    } else if (!game) {
      showNotice("Called off", "This game will not take place.", toLobby(".primary"));
    } else if (game.code !== code || (game.me && name === "watch")) {
      return location.replace(to("game", game.code));
    } else {
      if (current?.game !== game) {
        viewGone.abort();
        viewGone = partOf(signal);
        noticeShown = "";
        current = gameView(session, game, viewGone.signal);
        show(screen, current.element);
      }
      current.render();
    }
    confirmSeen();
  }

  /** @param {Message} message */
  function onNews(message) {
    current?.onEvent(message);
    // Only the server's own change of game comes as news, and it does that only to requeue.
    const opened = message.kind === "SEATED" || message.kind === "GAME";
    if (opened && message.code !== code && current?.game.outcome) {
      toast(`${current.game.because} You are back in the queue.`);
    }
  }

  session.on("change", render, signal);
  document.addEventListener("visibilitychange", render, { signal });
  session.on("news", onNews, signal);
  signal.addEventListener("abort", ignorePressesBriefly);
  enter();
  return screen;
}
