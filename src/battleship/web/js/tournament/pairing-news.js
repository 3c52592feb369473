// How a tournament game's pairing stands: the score in a best of several, and who has got it.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { errorText } from "../components/messages.js";
import { describePairing } from "../model/tournament-wording.js";
import { followTournament } from "../net/tournament-feed.js";
import { tournamentOf } from "./origin.js";

/** @type {(pairing: Message | undefined) => string} */
function describe(pairing) {
  if (!pairing) return "";
  const { round, state, first, second, firstWins, secondWins } = pairing;
  if (state !== "playing") return `Round ${round}: ${describePairing(pairing)}`;
  return firstWins || secondWins ? `So far ${first} ${firstWins}–${secondWins} ${second}` : "";
}

/**
 * Returns a function that gives the latest words, which are empty while there is nothing to say.
 * @param {Session} session
 * @param {Game} game
 * @param {() => void} onchange
 * @param {AbortSignal} signal
 */
export function pairingNews(session, game, onchange, signal) {
  let [words, asked, following] = ["", false, false];

  /** @param {{pairings: Message[]}} tournament */
  function onRead({ pairings }) {
    words = describe(pairings.find(({ codes }) => codes.includes(game.code)));
    if (!signal.aborted) onchange();
  }

  return () => {
    const code = tournamentOf(game.code);
    if (code && game.outcome && !following) {
      // The tournament takes the result in a moment after the game ends.
      [words, following] = ["", true];
      followTournament(session, code, { onRead, onError: errorText }, signal);
    } else if (code && !game.outcome && !asked) {
      asked = true;
      session
        .list(`PAIRINGS ${code}`, "PAIRING")
        .then((pairings) => onRead({ pairings }), errorText);
    }
    return words;
  };
}
