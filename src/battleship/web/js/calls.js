// Whoever looks around while waiting is taken to a live game or a round when it begins, once.
// Somebody who is playing another game stays there, and its notice line tells them.

/** @import { Message } from "./net/protocol.js" */
/** @import { Session } from "./net/session.js" */
import { toast } from "./components/messages.js";
import { cannotWait, hasSeat, isCalling, isQueued, isUnderWay } from "./model/yours.js";
import { currentRoute, gameOnScreen, to } from "./routes.js";
import { playSound } from "./sound.js";
import { rememberTournament } from "./tournament/origin.js";

// Time for another device to show the game first, or for the last game's result to be seen.
const GRACE = 4000;

/** @param {Session} session */
export function callToGames(session) {
  const { account } = session;
  /** @type {Set<string>} The games that have been on the screen since they began. */
  const called = new Set();
  /** @type {Map<string, number>} When each game was first known to have begun. */
  const since = new Map();

  /** @param {Message} begun */
  function isBusy(begun) {
    const here = account.game(gameOnScreen() ?? "");
    const [screen] = currentRoute() ?? [];
    if (account.live || screen === "projector" || (here && isUnderWay(here))) return true;
    // They may have just opened another friend's link.
    const atLink = screen === "game" && !(here && hasSeat(here)) && !session.game?.outcome;
    return atLink && !cannotWait(begun);
  }

  /** @param {Message} begun */
  function consider(begun) {
    const { code, how } = begun;
    if (!since.has(code)) {
      since.set(code, Date.now());
      setTimeout(check, GRACE + 50);
      playSound("begin");
      if (how === "tournament" && account.games.some(isQueued)) {
        toast("Your tournament game has begun. You have stopped waiting for a quick match.");
      }
    }
    if (isBusy(begun) || (document.hidden && account.held !== "here")) return;
    const patient = account.held === "elsewhere" || (gameOnScreen() && session.game?.outcome);
    if (patient && Date.now() - (since.get(code) ?? 0) < GRACE) return;
    called.add(code);
    location.hash = to("game", code);
  }

  function check() {
    if (session.state !== "online") return;
    const { game } = session;
    const here = account.game(gameOnScreen() ?? "");
    if (here && isUnderWay(here)) called.add(here.code);
    const at = game && account.game(game.code);
    if (at?.how === "tournament" && at.origin) rememberTournament(at.code, at.origin);
    // A game that they have left waiting calls again when the others have come.
    const othersCame = game?.playing && !game.absent.size;
    const calling = account.games.filter(
      (yours) =>
        isCalling(yours) &&
        yours !== here &&
        (!called.has(yours.code) || (yours === at && othersCame)),
    );
    const begun = calling.find(cannotWait) ?? calling.at(0);
    if (begun) consider(begun);
  }

  session.on("change", check);
  document.addEventListener("visibilitychange", check);
  session.on("news", ({ kind, player }) => {
    if (kind !== "INVITED" || session.state !== "online") return;
    playSound("chat");
    if (gameOnScreen() && session.game?.playing && session.game.phase !== "waiting")
      toast(`${player} has invited you. You can answer in the lobby.`);
  });
}
