// The line that is always in sight, for what stays true for a while. It may have one button.

/** @import { Action } from "./actions.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { fittedText } from "../components/fitted-text.js";
import { connectionWarning } from "../components/header.js";
import { h } from "../dom.js";
import { describeRules, joinNames } from "../model/wording.js";
import { actionRow } from "./actions.js";

/** @typedef {{text: string, urgent?: boolean, action?: Action}} Notice */

/**
 * The first of these that applies.
 * @param {Session} session
 * @param {Game} game
 * @returns {Notice}
 */
function noticeFor(session, game) {
  const warning = connectionWarning(session);
  if (warning) return { text: warning, urgent: true };
  const keen = [...game.wantRematch].filter((name) => name !== game.viewer);
  if (keen.length) return { text: `A rematch is offered by ${joinNames(keen)}.`, urgent: true };
  if (game.me?.out && !game.outcome) return { text: "You are out. The others play on." };
  return { text: describeRules(game.rules, session.options) };
}

/**
 * @param {Session} session
 * @param {Game} game
 * @param {() => void} onFocusLost
 */
export function noticeLine(session, game, onFocusLost) {
  const words = h("p");
  const showWords = fittedText(words);
  const button = actionRow(onFocusLost);
  const element = h("div.notice-line", words, button.element);
  return {
    element,
    render() {
      const { text, urgent = false, action } = noticeFor(session, game);
      element.classList.toggle("urgent", urgent);
      button.show(action ? [action] : []);
      showWords(text);
    },
  };
}
