// The line that is always in sight, for what stays true for a while. It may have one button.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { fittedText } from "../components/fitted-text.js";
import { connectionWarning } from "../components/header.js";
import { askFirst } from "../components/widgets.js";
import { h } from "../dom.js";
import { describeSeconds, secondsLeft } from "../model/durations.js";
import { describeAbsence, describeRated } from "../model/lobby-wording.js";
import { describeRules, joinNames } from "../model/wording.js";
import { to } from "../routes.js";
import { tournamentOf } from "../tournament/origin.js";
import { pairingNews } from "../tournament/pairing-news.js";
import { actionRow } from "./actions.js";

/**
 * Where `text` does not fit, the first of `briefs` that does is shown.
 * @typedef {{text: string, briefs?: string[], urgent?: boolean, action?: Action}} Notice
 */

// Somebody who is only opening the page is not worth a notice.
const NOT_COME_AFTER = 2000;

/** @type {(session: Session, game: Game) => Notice | undefined} */
function absenceNotice(session, game) {
  const lines = [...game.absent.values()].filter(
    ({ came, at }) => came || Date.now() - at > NOT_COME_AFTER,
  );
  const due = lines.find((line) => line.callOff !== null && !secondsLeft(line.callOff, line));
  if (!game.playing || !lines.length) return undefined;
  const text = describeAbsence(due ?? lines[0]);
  if (!due) return { text, urgent: true };
  const why = "It ends with no result, and is a loss for nobody.";
  const run = () =>
    askFirst("Call the game off?", why, "Wait", "Call off", () => session.callOff());
  return { text, urgent: true, action: { id: "call-off", label: "Call off", run, harmless: true } };
}

/**
 * A round that has begun while the player is busy with this game.
 * @type {(session: Session, game: Game) => Notice | undefined}
 */
function roundNotice(session, game) {
  const round = session.account.games.find(
    ({ code, state, how }) => state === "begun" && how === "tournament" && code !== game.code,
  );
  if (!round || !game.playing || game.phase === "waiting") return undefined;
  const left = describeSeconds(secondsLeft(round.seconds ?? 0, round));
  async function leave() {
    if (game.playing) await session.resign();
    location.hash = to("game", round?.code ?? "");
  }
  const why = "You resign this game, and go to your tournament game.";
  const run = () => askFirst("Leave this game?", why, "Stay", "Resign and go", leave);
  return {
    text: `Your tournament game has begun. You forfeit it in ${left}.`,
    briefs: [`Your tournament game waits ${left}.`],
    urgent: true,
    action: { id: "go-to-round", label: "Go there", run, harmless: true },
  };
}

/**
 * The first of these that applies.
 * @param {Session} session
 * @param {Game} game
 * @param {string} pairing how its pairing in a tournament stands
 * @returns {Notice}
 */
function noticeFor(session, game, pairing) {
  const warning = connectionWarning(session);
  if (warning) return { text: warning, urgent: true };
  const wait = roundNotice(session, game) ?? absenceNotice(session, game);
  if (wait) return wait;
  if (pairing) {
    // A game that the host has decided ends with no winner, so this is the real result.
    const urgent = Boolean(game.outcome && !game.outcome.winner);
    return { text: `${pairing}. ${describeRated(game.rated)}`, briefs: [pairing], urgent };
  }
  const offer = session.account.offerAfter(game.code);
  if (offer) {
    const action = { id: "decline", label: "Decline", run: () => session.cancel(offer.code) };
    return { text: `A rematch is offered by ${joinNames(offer.players)}.`, urgent: true, action };
  }
  if (game.whyNoRematch && !tournamentOf(game.code))
    return { text: `No rematch: ${game.whyNoRematch}.` };
  if (game.outcome) return { text: describeRated(game.rated) };
  if (game.me?.out) return { text: "You are out. The others play on." };
  const counts = game.rated?.reason === "hint" ? "Rated if lost" : "Rated";
  const rated = game.rated?.rated ? counts : "Not rated";
  const rules = `${rated} · ${describeRules(game.rules, session.options)}`;
  const briefs = [rules, `${rated} · the rules are in the menu`];
  if (!game.mustPlace || game.sides.length > 2) return { text: rules, briefs };
  // No board of theirs is in sight yet to name the opponent.
  const against = `Against ${game.sides.find((side) => side !== game.me)?.name}`;
  return { text: `${against} · ${rules}`, briefs: [`${against} · ${rated}`, ...briefs] };
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {() => void} onFocusLost
 * @param {AbortSignal} signal
 */
export function noticeLine(session, game, onFocusLost, signal) {
  const words = h("p");
  const showWords = fittedText(words);
  const button = actionRow(onFocusLost);
  const element = h("div.notice-line", words, button.element);
  const pairing = pairingNews(session, game, render, signal);

  function render() {
    const { text, briefs = [], urgent = false, action } = noticeFor(session, game, pairing());
    element.classList.toggle("urgent", urgent);
    button.show(action ? [action] : []);
    showWords(text, ...briefs);
  }

  const counting = () => game.absent.size || roundNotice(session, game);
  const timer = setInterval(() => counting() && render(), 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { element, render };
}
