// What a tournament game's screen says of the tournament: how its pairing stands, and what is next.

/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { errorText } from "../components/messages.js";
import { roundName, sentences, told } from "../model/tournament-wording.js";
import { followTournament, readTournament } from "../net/tournament-feed.js";
import { tournamentOf } from "./origin.js";

/**
 * Each is empty while there is nothing to say.
 * @typedef {{pairing: string, next: string, schedule: string[]}} PairingNews
 */

/** @type {(tournament: Tournament, game: Game) => PairingNews} */
function describe(tournament, game) {
  const { about, pairings } = tournament;
  const own = pairings.find(({ codes }) => codes.includes(game.code));
  if (own?.state === "playing") {
    const pairing =
      own.firstWins || own.secondWins ? `Best of ${about.gamesEach}: ${own.text}` : "";
    return { pairing, next: "", schedule: [] };
  }
  return {
    pairing: own ? `${roundName(about, own.round)}: ${own.text}` : "",
    next: game.outcome ? told(tournament, "you") || told(tournament, "progress") : "",
    schedule: game.outcome ? sentences(tournament, "schedule") : [],
  };
}

/**
 * Returns a function that gives the latest news.
 * @param {Session} session
 * @param {Game} game
 * @param {() => void} onchange
 * @param {AbortSignal} signal
 * @returns {() => PairingNews}
 */
export function pairingNews(session, game, onchange, signal) {
  let [asked, following] = [false, false];
  /** @type {Tournament | undefined} */
  let latest;

  /** @param {Tournament} tournament */
  function onRead(tournament) {
    latest = tournament;
    if (!signal.aborted) onchange();
  }

  return () => {
    const code = tournamentOf(game.code);
    if (code && game.outcome && !following) {
      // The tournament takes the result in a moment after the game ends.
      [latest, following] = [undefined, true];
      followTournament(session, code, { onRead, onError: errorText }, signal);
    } else if (code && !game.outcome && !asked) {
      asked = true;
      readTournament(session, code).then(onRead, errorText);
    }
    return latest ? describe(latest, game) : { pairing: "", next: "", schedule: [] };
  };
}
