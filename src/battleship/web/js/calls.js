// Whoever looks around while waiting is taken to their game when it begins, once.

/** @import { Message } from "./net/protocol.js" */
/** @import { Session } from "./net/session.js" */
import { toast } from "./components/messages.js";
import { describeYours } from "./model/lobby-wording.js";
import { currentRoute, gameOnScreen, to } from "./routes.js";
import { playSound } from "./sound.js";
import { rememberTournament } from "./tournament/origin.js";

// Time for another device to show the game first, or for the last game's result to be seen.
const GRACE = 4000;

/** @param {Session} session */
export function callToGames(session) {
  const { account } = session;
  /** @type {Set<string>} */
  const called = new Set();
  /** @type {Map<string, number>} When each game was first known to have begun. */
  const since = new Map();

  /** @param {string} code */
  function goTo(code) {
    called.add(code);
    if (gameOnScreen() === code || currentRoute()?.[0] === "projector") return;
    playSound("begin");
    location.hash = to("game", code);
  }

  /** @param {Message} begun */
  function consider(begun) {
    const { code } = begun;
    if (!since.has(code)) {
      since.set(code, Date.now());
      setTimeout(check, GRACE + 50);
      if (account.underWay) toast(describeYours(begun, account.name));
    }
    if (account.underWay || (document.hidden && account.held !== "here")) return;
    const shown = gameOnScreen();
    const patient = account.held === "elsewhere" || (shown && shown !== code && session.game?.me);
    if (!patient || Date.now() - (since.get(code) ?? 0) >= GRACE) goTo(code);
  }

  function check() {
    if (session.state !== "online") return;
    for (const { code, how, origin } of account.games) {
      if (how === "tournament" && origin && code === session.game?.code)
        rememberTournament(code, origin);
    }
    const begun = account.games.find(({ state, code }) => state === "begun" && !called.has(code));
    if (begun) consider(begun);
  }

  session.on("change", check);
  document.addEventListener("visibilitychange", check);
  session.on("news", ({ kind, code, player }) => {
    if (kind === "GAME" && session.game?.me) goTo(code);
    if (kind !== "INVITED" || session.state !== "online") return;
    playSound("chat");
    if (gameOnScreen() && account.underWay)
      toast(`${player} has invited you. You can answer after this game.`);
  });
}
