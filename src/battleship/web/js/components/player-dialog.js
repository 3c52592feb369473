// What can be done about another player: challenge, mute or block them.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { button, h, show } from "../dom.js";
import { writeRules } from "../model/rules.js";
import { ofKind } from "../net/protocol.js";
import { same } from "../net/saved-names.js";
import { to } from "../routes.js";
import { errorText, showError } from "./messages.js";
import { pacePicker } from "./pace-picker.js";
import { ratedBox, rulesPicker } from "./rules-picker.js";
import { closeButton, openDialog, player, serverForm } from "./widgets.js";

/**
 * Whether that is somebody else who can be invited or ignored.
 * @type {(session: Session, name: string) => boolean}
 */
export const isOtherPerson = ({ account }, name) =>
  !same(name, account.name ?? "") && !/^(computer-|guest-bot-)/i.test(name);

/**
 * @param {Session} session
 * @param {string} name
 */
function openChallenge(session, name) {
  const pace = pacePicker("Pace of the challenge");
  const picker = rulesPicker(session, pace.follow);
  const rated = ratedBox(session);
  const played = () => pace.applyTo(picker.chosen());
  const onchange = () => picker.describe(played());

  async function send() {
    const rules = played();
    const command = `CREATE ${writeRules(rules)} private for=${name} ${rated.word()}`;
    const code = await session.sit(command, rules);
    dialog.close();
    location.hash = to("game", code);
  }

  const dialog = openDialog(
    `Challenge ${name}`,
    serverForm(send, h("div.stack", { onchange }, picker.element, pace.element, rated.element), [
      closeButton("Cancel"),
      h("button.button.primary", "Send the challenge"),
    ]),
  );
}

/** @type {(session: Session, name: string, classes?: string) => Child} */
export function challengeButton(session, name, classes = ".small") {
  if (!isOtherPerson(session, name)) return null;
  const element = button(classes, () => openChallenge(session, name), "Challenge");
  element.setAttribute("aria-label", `Challenge ${name}`);
  return element;
}

/**
 * @param {Session} session
 * @param {string} name
 * @param {Message | undefined} now their IGNORED line
 */
function ignoreBoxes(session, name, now) {
  /** @type {(verb: string, checked: boolean | undefined, label: string) => HTMLElement} */
  function box(verb, checked, label) {
    const input = h("input", { type: "checkbox", checked, onchange: change });
    async function change() {
      const on = input.checked;
      try {
        await session.command(`${on ? "" : "UN"}${verb} ${name}`);
      } catch (error) {
        input.checked = !on;
        showError(error);
      }
    }
    return h("label.check", input, label);
  }
  return [
    box("MUTE", now?.muted, "Mute their chat"),
    session.account.name && box("BLOCK", now?.blocked, "Block their invitations"),
  ];
}

/** @param {Session} session */
const ignored = async (session) =>
  session.account.name ? ofKind("IGNORED", await session.command("IGNORED")) : [];

/** @param {Session} session */
export async function ignoredList(session) {
  const lines = await ignored(session);
  /** @param {Message} line */
  const row = (line) =>
    h("li", h("div", player(line.player), ignoreBoxes(session, line.player, line)));
  return lines.length > 0 && [h("h3", "Muted and blocked"), h("ul.rows", lines.map(row))];
}

/**
 * @param {Session} session
 * @param {string} name
 */
export function openPlayerDialog(session, name) {
  const boxes = h("div");
  ignored(session).then(
    (lines) => {
      const now = lines.find((line) => same(line.player, name));
      show(boxes, ignoreBoxes(session, name, now));
    },
    (error) => show(boxes, h("p.problem", errorText(error))),
  );
  const games = h("a.button", { href: to("history", name) }, "Their games");
  const moderate =
    session.account.moderator && h("a.button", { href: to("moderate", name) }, "Moderate");
  openDialog(name, boxes, h("div.actions", moderate, games, closeButton("Close")));
}

/**
 * A player's name, which opens their dialog if they are somebody else.
 * @param {Session} session
 * @param {string} name
 */
export function playerButton(session, name) {
  if (!isOtherPerson(session, name)) return player(name);
  const element = button(".inline.named", () => openPlayerDialog(session, name), player(name));
  element.setAttribute("aria-label", `Mute or block ${name}`);
  return element;
}
