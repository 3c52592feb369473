// What the server says is yours, on whatever screen: banners, the tab's title, and being called
// to a game that has begun.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { button, h, showOnChange } from "../dom.js";
import { describeClosed, describeYours } from "../model/lobby-wording.js";
import { describeRules } from "../model/wording.js";
import { isResult } from "../net/account.js";
import { currentRoute, gameOnScreen, to } from "../routes.js";
import { playSound } from "../sound.js";
import { setCall } from "../title.js";
import { showError, toast } from "./messages.js";
import { ignorePressesBriefly } from "./presses.js";
import { isSignInLinkDue, openSignInLink } from "./sign-in-link.js";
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
  const games = account.games
    .filter(({ code, origin }) => !shown || (code !== shown && origin !== shown))
    .filter(({ state }) => !shown || state !== "waiting")
    .sort((one, other) => STATES.indexOf(one.state) - STATES.indexOf(other.state));
  // An invitation that is withdrawn just goes.
  const closed = [...account.closed.values()].filter(
    ({ code, reason, who }) => code !== shown && (who || reason !== "withdrawn"),
  );
  const keep = {
    text: "Only this browser knows your name.",
    actions: () => button(".small", () => openSignInLink(session), "Keep a sign-in link"),
  };
  return [
    ...games.map((yours) => gameReminder(session, yours)),
    ...closed.map((line) => ({
      text: describeClosed(line),
      actions: () => dismiss(() => account.confirmSeen(line.code)),
    })),
    ...(currentRoute()?.[0] === "" && isSignInLinkDue(account) ? [keep] : []),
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

/**
 * Whoever looks around while waiting is taken to their game when it begins, once.
 * @param {Session} session
 */
export function callToGames(session) {
  const { account } = session;
  const called = new Set();

  /** @param {string} code */
  function call(code) {
    if (called.has(code) || currentRoute()?.[0] === "projector") return;
    called.add(code);
    const busy = account.underWay && account.underWay.code !== code;
    if (busy || gameOnScreen() === code) return;
    playSound("begin");
    location.hash = to("game", code);
  }

  function callToBegun() {
    const begun = account.games.find(({ state }) => state === "begun");
    // With several tabs or devices, it is the one that has the name.
    const ours = account.held === "here" || (account.held === "nowhere" && !document.hidden);
    if (begun && ours && session.state === "online") call(begun.code);
  }

  session.on("change", callToBegun);
  document.addEventListener("visibilitychange", callToBegun);
  session.on("news", ({ kind, code, player }) => {
    if (kind === "GAME" && session.game?.me) call(code);
    if (kind !== "INVITED" || session.state !== "online") return;
    playSound("chat");
    if (gameOnScreen() && session.game?.playing && session.game.phase !== "waiting")
      toast(`${player} has invited you. You can answer after this game.`);
  });
}
