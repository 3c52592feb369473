// A seat in a game that has not begun.

/** @import { Action } from "./actions.js" */
/** @import { View } from "./view.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { sharePanel } from "../components/sharing.js";
import { h, showOnChange } from "../dom.js";
import { timeLeft } from "../model/deadlines.js";
import { describeRated } from "../model/lobby-wording.js";
import { absolute, terminalServer, to } from "../routes.js";
import { browserStorage } from "../storage.js";
import { seatList } from "./seats.js";

/** @param {Message} yours */
const isOpened = ({ how }) => how === "public" || how === "private";

/**
 * @param {Session} session
 * @param {Message} yours
 */
function whatToDo(session, yours) {
  const { code, how, who, rules } = yours;
  const sonar = h("div.sonar", { "aria-hidden": "true" });
  if (how === "quick") return [sonar, h("h2", "Scanning for an opponent")];
  if (!isOpened(yours) || (who && rules.players === 2)) {
    return [sonar, h("h2", who ? `Waiting for ${who} to answer` : "Waiting for an answer")];
  }
  const server = terminalServer();
  return [
    h("h2", "Send this link to a friend"),
    sharePanel(session, absolute(to("game", code)), "Invitation link", "Play Battleship with me"),
    server &&
      h(
        "p.hint.for-terminals",
        "From a terminal: ",
        h("code", `battleship play --server ${server} --join ${code}`),
      ),
  ];
}

/** @type {(session: Session, game: Game) => View} */
export function waitingView(session, game) {
  const [top, terms] = [h("div.what-to-do"), h("p.hint")];
  const showTop = showOnChange(top);
  const seats = seatList(game);
  const element = h("section.card.waiting", top, seats.element, terms);
  const yours = () => session.account.game(game.code);

  /** @type {Action} */
  const cancel = {
    id: "cancel",
    label: "Cancel",
    run: () => session.cancel(game.code).then(() => location.replace(to())),
  };
  /** @type {Action} */
  const fill = {
    id: "fill",
    label: "Let the computer play",
    run: () => session.move(`FILL vs=${browserStorage.get("level") ?? "medium"}`),
  };
  return {
    element,
    focus: () =>
      /** @type {HTMLElement | null} */ (element.querySelector(".primary"))?.focus({
        preventScroll: true,
      }),
    actions() {
      const row = yours();
      return row && isOpened(row) && game.sides[0] === game.me ? [fill, cancel] : [cancel];
    },
    render() {
      const row = yours();
      if (row?.state !== "waiting") return;
      showTop([row.how, row.who], () => whatToDo(session, row));
      seats.render(row.who);
      const left = row.seconds && timeLeft(row.seconds, row);
      const lasts = left ? ` It stays open for ${left}, even if you leave this page.` : "";
      terms.textContent = describeRated(game.rated) + lasts;
    },
  };
}
