// What a tournament's host can do. A moderator can also remove an entrant and end it.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import {
  actionButton,
  askFirst,
  closeButton,
  iconButton,
  openDialog,
} from "../components/widgets.js";
import { button, h } from "../dom.js";
import { isOver } from "../model/tournament-wording.js";
import { counted } from "../model/wording.js";
import { to } from "../routes.js";

/** @type {(session: Session, about: Message) => boolean} */
export const keepsOrder = ({ account }, { you }) => you.includes("host") || account.moderator;

/** @type {(session: Session, about: Message) => Child} */
export function hostButtons(session, about) {
  const { code, state, onHold, you, entrants, format, round, rounds } = about;
  if (isOver(about) || !keepsOrder(session, about)) return null;
  /** @param {string} verb */
  const command = (verb) => () => session.command(`${verb} ${code}`);
  const open = state === "open";
  const result = open ? "Nothing has been played." : "Games under way are called off.";
  const end = button(
    "",
    () =>
      askFirst(
        "End the tournament?",
        `${result} It cannot go on afterwards.`,
        "Go on",
        "End it",
        command("FINISH"),
      ),
    open ? "Cancel it" : "End early",
  );
  if (!you.includes("host")) return end;
  const late = format === "swiss" ? "Latecomers can still enter." : "Nobody can enter afterwards.";
  const start = () =>
    askFirst(`Start with ${counted(entrants, "player")}?`, late, "Wait", "Start", command("START"));
  return [
    open && button(".primary", start, "Start the tournament"),
    state === "pause" && actionButton(".primary", command("START"), "Start the round now"),
    state === "playing" && onHold && actionButton("", command("START"), "End the hold"),
    !open && !onHold && round < rounds && actionButton("", command("HOLD"), "Hold the next round"),
    h("a.button", { href: to("projector", code), target: "_blank" }, "Projector"),
    end,
  ];
}

/** @type {(session: Session, about: Message, standing: Message) => Child} */
export function removeButton(session, { code }, { player, state }) {
  const remove = () => session.command(`REMOVE ${code} ${player}`);
  const why = "They lose any game under way, and cannot enter this tournament again.";
  const ask = () => askFirst(`Remove ${player}?`, why, "Keep", "Remove", remove);
  return state !== "removed" && iconButton("cross", `Remove ${player}`, ask, ".quiet");
}

/** @type {(session: Session, about: Message, pairing: Message) => Child} */
export function correctButton(session, { code }, { round, first, second, state }) {
  function ask() {
    /** @param {string} result */
    const give = (result) => async () => {
      await session.command(`RESULT ${code} ${round} ${result}`);
      dialog.close();
    };
    const dialog = openDialog(
      `Who gets round ${round}?`,
      state === "playing" && h("p", "This also ends their game."),
      [first, second].map((name) => actionButton("", give(`${name} wins`), h("bdi", name))),
      actionButton("", give(`${first} void`), "Neither"),
      h("div.actions", closeButton("Leave it as it is")),
    );
  }
  return iconButton("pencil", `Correct ${first} v ${second}`, ask, ".quiet");
}
