// What the server says is yours, on whatever screen: in banners and in the tab's title.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { button, h, showOnChange } from "../dom.js";
import { describeClosed, describeYours } from "../model/lobby-wording.js";
import { describeRules } from "../model/wording.js";
import { isResult } from "../net/account.js";
import { isPhraseDue } from "../net/saved-names.js";
import { currentRoute, gameOnScreen, to } from "../routes.js";
import { setCall } from "../title.js";
import { showError } from "./messages.js";
import { ignorePressesBriefly } from "./presses.js";
import { offerPhrase } from "./recovery-phrase.js";
import { actionButton, iconButton } from "./widgets.js";

const SHOWN_AT_FIRST = 2;
/** The most urgent first. */
const STATES = [
  "turn",
  "placing",
  "begun",
  "playing",
  "invited",
  "won",
  "lost",
  "ended",
  "waiting",
];
/** @type {Record<string, string>} */
const CALLS = {
  turn: "Your turn",
  placing: "Place your fleet",
  begun: "Your game has begun",
  invited: "You are invited",
};

/** @typedef {{text: string, detail?: string, actions: () => Child}} Reminder */

/** @param {() => Promise<unknown>} action */
const dismiss = (action) =>
  iconButton("cross", "Dismiss", () => action().catch(showError), ".quiet");

/** @type {(session: Session, yours: Message) => Reminder} */
function gameReminder(session, yours) {
  const { code, state, rules } = yours;
  const text = describeYours(yours, session.account.name);
  const link = (/** @type {string} */ label) =>
    h("a.button.small", { href: to("game", code) }, label);
  const cancel = () => session.cancel(code);
  const accept = () => session.join(code).then(() => location.assign(to("game", code)));
  if (state === "invited") {
    const actions = () => [
      actionButton(".small.primary", accept, "Accept"),
      actionButton(".small", cancel, "Decline"),
    ];
    return { text, detail: describeRules(rules, session.options), actions };
  }
  if (isResult(yours)) {
    const seen = () => session.account.confirmSeen(code);
    return { text, actions: () => [link("See how it ended"), dismiss(seen)] };
  }
  if (state !== "waiting") return { text, actions: () => link("Back to your game") };
  return { text, actions: () => [link("Open"), actionButton(".small", cancel, "Cancel")] };
}

/**
 * All but what the screen itself says, and nothing that would move the boards during play.
 * @type {(session: Session) => Reminder[]}
 */
function remindersFor(session) {
  const { account, game } = session;
  const shown = gameOnScreen();
  if (shown && game?.playing && game.phase !== "waiting") return [];
  const [screen, part] = currentRoute() ?? [];
  const tournament = screen === "tournament" ? part.toUpperCase() : undefined;
  const games = account.games
    .filter((yours) => !(isResult(yours) && yours.origin === tournament))
    .filter(({ code, origin }) => !shown || (code !== shown && origin !== shown))
    .filter(({ state }) => !shown || state !== "waiting")
    .sort((one, other) => STATES.indexOf(one.state) - STATES.indexOf(other.state));
  // An invitation that is withdrawn just goes.
  const closed = [...account.closed.values()].filter(
    ({ code, reason, who }) =>
      code !== shown && code !== tournament && (who || reason !== "withdrawn"),
  );
  const keep = {
    text: "Your name is lost if this browser loses its data.",
    actions: () => actionButton(".small", () => offerPhrase(session), "Get a recovery phrase"),
  };
  return [
    ...(account.banned ? [{ text: "You are banned from this server.", actions: () => null }] : []),
    ...games.map((yours) => gameReminder(session, yours)),
    ...closed.map((line) => ({
      text: describeClosed(line),
      actions: () => [
        line.kind === "FINISHED" &&
          h("a.button.small", { href: to("tournament", line.code) }, "Results"),
        dismiss(() => account.confirmSeen(line.code)),
      ],
    })),
    ...(screen === "" && account.isNamed && isPhraseDue() ? [keep] : []),
  ];
}

/** @param {Session} session */
export function reminders(session) {
  const element = h("div");
  const showAll = showOnChange(element);
  let expanded = false;

  function expand() {
    expanded = true;
    render();
  }

  /** @param {Reminder} reminder */
  const banner = ({ text, detail, actions }) =>
    h("div.banner", h("p", text, detail && h("small", detail)), h("div.actions", actions()));

  function render() {
    const { games } = session.account;
    const all = remindersFor(session);
    const shown = expanded ? all : all.slice(0, SHOWN_AT_FIRST);
    const more = all.length - shown.length;
    const before = element.childElementCount;
    showAll([shown, more, games.map(({ code }) => code)], () => [
      shown.map(banner),
      more > 0 && h("div.banner", button(".inline", expand, `${more} more`)),
    ]);
    if (element.childElementCount !== before) ignorePressesBriefly();
    const urgent = STATES.find((state) => CALLS[state] && games.some((g) => g.state === state));
    setCall(urgent ? CALLS[urgent] : "");
  }

  return { element, render };
}
