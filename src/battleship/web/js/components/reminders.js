// What the server says is yours, on whatever screen: as "Your games" in the lobby, in banners
// elsewhere, and in the tab's title.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { button, h, showOnChange } from "../dom.js";
import { describeDeadline } from "../model/deadlines.js";
import { describeClosed, describeResult, describeYours } from "../model/lobby-wording.js";
import { isSlow } from "../model/rules.js";
import { describeRules } from "../model/wording.js";
import { byUrgency, isResult, isYourMove } from "../model/yours.js";
import { wantsNudges } from "../net/push.js";
import { isPhraseDue } from "../net/saved-names.js";
import { currentRoute, gameOnScreen, to } from "../routes.js";
import { setCall } from "../title.js";
import { showError } from "./messages.js";
import { openNudges } from "./nudges.js";
import { ignorePressesBriefly } from "./presses.js";
import { offerPhrase } from "./recovery-phrase.js";
import { actionButton, iconButton } from "./widgets.js";

const SHOWN_AT_FIRST = { lobby: 5, elsewhere: 2 };
/** @type {Record<string, string>} */
const CALLS = {
  turn: "Your turn",
  placing: "Place your fleet",
  begun: "Your game has begun",
  invited: "You are invited",
};

/**
 * @typedef {{text: string, detail?: () => string, due?: boolean, code?: string,
 *   actions: () => Child}} Reminder
 */

/** @param {() => Promise<unknown>} action */
const dismiss = (action) =>
  iconButton("cross", "Dismiss", () => action().catch(showError), ".quiet");

/** @type {(session: Session, yours: Message) => Reminder} */
function gameReminder(session, yours) {
  const { code, state, rules } = yours;
  const text = describeYours(yours, session.account.name);
  const due = isYourMove(yours);
  const detail = () => describeResult(yours) || describeDeadline(yours);
  const link = (/** @type {string} */ label) =>
    h(`a.button.small${due ? ".primary" : ""}`, { href: to("game", code) }, label);
  const cancel = () => session.cancel(code);
  const accept = () =>
    session.sit(`JOIN ${code}`, rules).then(() => location.assign(to("game", code)));
  if (state === "invited") {
    const actions = () => [
      actionButton(".small.primary", accept, "Accept"),
      actionButton(".small", cancel, "Decline"),
    ];
    return { text, detail: () => `${describeRules(rules, session.options)}. ${detail()}`, actions };
  }
  if (isResult(yours)) {
    const seen = () => session.account.confirmSeen(code);
    return { text, detail, actions: () => [link("See how it ended"), dismiss(seen)] };
  }
  if (state !== "waiting") {
    const label = !isSlow(rules) ? "Back to your game" : due ? "Move" : "Open";
    return { text, detail, due, code, actions: () => link(label) };
  }
  return { text, detail, actions: () => [link("Open"), actionButton(".small", cancel, "Cancel")] };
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
  const games = byUrgency(account.games)
    .filter((yours) => !(isResult(yours) && yours.origin === tournament))
    .filter(({ code, origin }) => !shown || (code !== shown && origin !== shown))
    .filter(({ state }) => !shown || state !== "waiting")
    .filter(({ state, rules }) => screen === "" || state !== "playing" || !isSlow(rules));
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
        line.reason === "absent" &&
          h("a.button.small.primary", { href: to("tournament", line.code) }, "Open it"),
        line.reason === "missed" &&
          h("a.button.small", { href: to("game", line.code) }, "See how it ended"),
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
  const banner = ({ text, due, code, actions }) =>
    h(
      `div.banner${due ? ".due" : ""}`,
      { "data-game": code },
      h("p", text, h("small", { "aria-live": "off" })),
      h("div.actions", actions()),
    );

  function render() {
    const games = byUrgency(session.account.games);
    const inLobby = currentRoute()?.[0] === "" && games.length > 0;
    const all = remindersFor(session);
    const shown = expanded ? all : all.slice(0, SHOWN_AT_FIRST[inLobby ? "lobby" : "elsewhere"]);
    const more = all.length - shown.length;
    const before = element.childElementCount;
    element.classList.toggle("your-games", inLobby);
    const offer = inLobby && !wantsNudges() && games.some(({ rules }) => isSlow(rules));
    showAll([shown, more, inLobby, offer, games.map(({ code }) => code)], () => [
      inLobby &&
        h(
          "header",
          h("h2", "Your games"),
          offer && button(".small", () => openNudges(session), "Nudge me"),
        ),
      shown.map(banner),
      more > 0 && h("div.banner", button(".inline", expand, `${more} more`)),
    ]);
    // Times are changed in place, so that no button is drawn again under a finger.
    for (const [at, small] of element.querySelectorAll("small").entries()) {
      const detail = shown[at].detail?.() ?? "";
      if (small.textContent !== detail) small.textContent = detail;
    }
    if (element.childElementCount !== before) ignorePressesBriefly();
    setCall(games.map(({ state }) => CALLS[state]).find(Boolean) ?? "");
  }

  setInterval(() => element.firstChild && !document.hidden && render(), 1000);
  return { element, render };
}
