// The line that is always in sight, for what stays true for a while. It may have one button.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
/** @import { PairingNews } from "../tournament/pairing-news.js" */
import { fittedText } from "../components/fitted-text.js";
import { connectionWarning } from "../components/header.js";
import { askFirst, closeButton, openDialog } from "../components/widgets.js";
import { h } from "../dom.js";
import { describeAbsence, describeDeadline, timeLeft } from "../model/deadlines.js";
import { secondsLeft } from "../model/durations.js";
import { describeRated } from "../model/lobby-wording.js";
import { isSlow } from "../model/rules.js";
import { describeLimit } from "../model/tournament-wording.js";
import { describeRules, joinNames } from "../model/wording.js";
import { byUrgency, cannotWait, isLive, isUnderWay, offerAfter } from "../model/yours.js";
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
// The share of a live turn that is left when the line says what the clock will do.
const RUNNING_OUT = 1 / 3;

/**
 * Who is holding the game up, and the way out if there is one.
 * @type {(session: Session, game: Game) => Notice | undefined}
 */
function absenceNotice(session, game) {
  if (!game.playing) return undefined;
  const { wait, turn, sides } = game;
  const absent = [...game.absent.values()].find(
    ({ came, at }) => (came && !wait) || Date.now() - at > NOT_COME_AFTER,
  );
  const line = wait?.state === "off" && !absent ? wait : absent;
  const why = "It ends with no result, and is a loss for nobody.";
  const run = () =>
    askFirst("Call the game off?", why, "Wait", "Call off", () => session.move("CALLOFF"));
  const due = line && line.callOff !== null && !secondsLeft(line.callOff, line);
  const action = due ? { id: "call-off", label: "Call off", run, harmless: true } : undefined;
  if (absent) {
    const [text, ...briefs] = describeAbsence(game, absent, Boolean(tournamentOf(game.code)));
    return { text, briefs, urgent: true, action };
  }
  const slow = turn?.player ?? sides.find((side) => !side.placed && !side.out)?.name;
  return action && { text: `${slow} has not moved for a long time.`, urgent: true, action };
}

/**
 * Another game that cannot wait, while the player is busy with this one.
 * @type {(session: Session, game: Game) => Notice | undefined}
 */
function otherGameNotice(session, game) {
  const { games, live } = session.account;
  const other = byUrgency(games).find((yours) => cannotWait(yours) && yours.code !== game.code);
  if (!other || !game.playing || game.phase === "waiting") return undefined;
  const bound = live?.code === game.code && !isSlow(other.rules);
  async function leave() {
    if (bound && game.playing) await session.move("RESIGN");
    location.hash = to("game", other?.code ?? "");
  }
  const why = "You resign this game, and go to the one that has begun.";
  const run = bound
    ? () => askFirst("Leave this game?", why, "Stay", "Resign and go", leave)
    : leave;
  const kind = other.how === "quick" ? "quick match" : "tournament game";
  const which = isLive(other) ? "In your live game:" : `Your ${kind} has begun.`;
  return {
    text: `${which} ${describeDeadline(other)}`,
    urgent: true,
    action: { id: "go-there", label: "Go there", run, harmless: true },
  };
}

/**
 * What this game's own time will do: always in a slow game, and in a live one as it runs out.
 * @type {(session: Session, game: Game) => string}
 */
function ownDeadline({ account }, game) {
  const { clock, wait } = game;
  const yours = account.game(game.code);
  if (!game.playing || !yours || !isUnderWay(yours)) return "";
  if (isSlow(game.rules)) return yours.state === "begun" ? "" : describeDeadline(yours);
  if (!clock || wait || !(game.myTurn || game.mustPlace)) return "";
  if (clock.ends - Date.now() > clock.whole * RUNNING_OUT) return "";
  return `You lose unless you move within ${timeLeft(0, { at: clock.ends })}.`;
}

/**
 * Who is next and when, once a tournament's game is over.
 * @type {(news: PairingNews, game: Game) => Notice}
 */
function nextNotice({ pairing, next, schedule }, game) {
  const games = schedule.map((line) => h("li", line));
  const run = () => openDialog("Your schedule", h("ul.schedule", games), closeButton("Close"));
  const action = games.length
    ? { id: "schedule", label: "Schedule", run, harmless: true }
    : undefined;
  // A game that the host has decided ends with no winner, so the pairing is the real result.
  const text = pairing && !game.outcome?.winner ? `${pairing}. ${next}` : next;
  return { text, briefs: [next], urgent: true, action };
}

/**
 * The first of these that applies.
 * @param {Session} session
 * @param {Game} game
 * @param {PairingNews} news of its tournament
 * @returns {Notice}
 */
function noticeFor(session, game, news) {
  const warning = connectionWarning(session);
  if (warning) return { text: warning, urgent: true };
  const wait = otherGameNotice(session, game) ?? absenceNotice(session, game);
  if (wait) return wait;
  const deadline = ownDeadline(session, game);
  if (deadline && !isSlow(game.rules)) return { text: deadline, urgent: true };
  if (news.next) return nextNotice(news, game);
  const limit = game.limit && !game.outcome ? describeLimit(game.limit, game.viewer) : [];
  if (game.limit?.slower && limit.length) return { text: limit[0], briefs: limit, urgent: true };
  if (news.pairing && !deadline) {
    const [text, ...briefs] = [...limit.map((words) => `${news.pairing} · ${words}`), news.pairing];
    return { text, briefs };
  }
  const offer = offerAfter(session.account.games, game.code);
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
  // While placing, no board of theirs is in sight yet to name the opponent.
  const opponent = game.sides.find((side) => side !== game.me)?.name;
  const against = game.mustPlace && game.sides.length === 2 ? `Against ${opponent} · ` : "";
  if (deadline) {
    const briefs = [`${against}${rated} · ${deadline}`, deadline];
    return { text: `${against}${rules} · ${deadline}`, briefs };
  }
  if (limit.length) {
    const briefs = limit.map((words) => `${against}${rated} · ${words}`);
    return { text: `${against}${rules} · ${limit[0]}`, briefs: [...briefs, against + limit[1]] };
  }
  const briefs = [rules, `${rated} · the rules are in the menu`];
  return { text: against + rules, briefs: against ? [against + rated, ...briefs] : briefs };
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

  const timer = setInterval(() => (game.playing || tournamentOf(game.code)) && render(), 500);
  signal.addEventListener("abort", () => clearInterval(timer));
  return { element, render };
}
