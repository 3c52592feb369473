/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { announce } from "../components/messages.js";
import { h } from "../dom.js";
import { DAY } from "../model/durations.js";
import { playSound } from "../sound.js";

const LOW = 10;

/** @param {number} seconds */
function formatSeconds(seconds) {
  if (seconds < 100) return String(seconds);
  if (seconds >= 3 * DAY) return `${Math.floor(seconds / DAY)}d`;
  if (seconds >= 3600) return `${Math.floor(seconds / 3600)}h`;
  if (seconds > 599) return `${Math.floor(seconds / 60)}m`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {AbortSignal} signal
 */
export function countdown(session, game, signal) {
  const element = h("div.clock", { role: "timer", "aria-label": "Time left" });
  let shown = -1;

  function render() {
    // A clock that has not started is not shown: the notice line says what it waits for.
    element.hidden = !game.clock || Boolean(game.wait);
    if (!game.clock || game.wait || session.paused) return;
    const left = Math.max(0, game.clock.ends - Date.now());
    const seconds = Math.ceil(left / 1000);
    element.style.setProperty("--left", String(left / game.clock.whole));
    if (seconds === shown) return;
    if ((game.myTurn || game.mustPlace) && seconds < shown) {
      if (seconds === LOW) announce(`${LOW} seconds left.`);
      if (seconds <= LOW / 2) playSound("tick");
    }
    shown = seconds;
    element.textContent = formatSeconds(seconds);
    element.classList.toggle("low", seconds <= LOW);
  }

  const timer = setInterval(render, 250);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { element, render };
}
