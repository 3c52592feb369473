// What a tournament's host, or a moderator, can do. The server says which of it would work.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import {
  actionButton,
  askFirst,
  closeButton,
  field,
  iconButton,
  openDialog,
  serverForm,
} from "../components/widgets.js";
import { button, h } from "../dom.js";
import { canKeepAwake } from "../keep-awake.js";
import { isOver, roundName, told } from "../model/tournament-wording.js";
import { counted } from "../model/wording.js";
import { to } from "../routes.js";
import { settingsFields } from "./settings.js";

/**
 * @param {Session} session
 * @param {() => Tournament} latest for the dialogs, which must not tell of an earlier moment
 * @returns {Child}
 */
export function hostButtons(session, latest) {
  const { about, offers, standIns } = latest();
  const { code, state, onHold, you, round, rounds } = about;
  /** @param {string} verb */
  const can = (verb) => offers.verbs.includes(verb);
  /** @type {(verb: string, rest?: string) => () => Promise<unknown>} */
  const command =
    (verb, rest = "") =>
    () =>
      session.command(`${verb} ${code} ${rest}`);
  const [open, hosts] = [state === "open", you.includes("host")];

  function start() {
    const title = `Start with ${counted(latest().about.entrants, "player")}?`;
    askFirst(title, told(latest(), "start"), "Wait", "Start", command("START"));
  }

  function end() {
    askFirst("End the tournament?", told(latest(), "finish"), "Go on", "End it", command("FINISH"));
  }

  const hasNext = latest().pairings.some((pairing) => pairing.state === "next");
  const goOn =
    state === "playing" ? "End the hold" : hasNext ? "Start the round now" : "Announce the result";
  const hold = round < rounds ? "Hold the next round" : "Hold the result";
  return [
    hosts &&
      standIns.map(({ round: from, player }) =>
        actionButton(
          ".primary",
          command("RESULT", `${from} ${player} wins`),
          "Put ",
          h("bdi", player),
          " through",
        ),
      ),
    can("start") && open && button(".primary", start, "Start the tournament"),
    can("start") &&
      !open &&
      actionButton(
        standIns.length || (onHold && !hasNext) ? "" : ".primary",
        command("START"),
        goOn,
      ),
    can("hold") && actionButton("", command("HOLD"), hold),
    can("set") && button("", () => changeSettings(session, latest()), "Settings"),
    can("apart") && button("", () => keepApart(session, latest()), "Keep two apart"),
    hosts && h("a.button", { href: to("projector", code), target: "_blank" }, "Projector"),
    can("finish") &&
      !(state === "pause" && !hasNext && hosts) &&
      button("", end, open ? "Cancel it" : "End early"),
    hosts && !isOver(about) && !canKeepAwake && projectorHint(code),
  ];
}

/**
 * Only a page from https or from localhost can keep its screen on.
 * @param {string} code
 */
function projectorHint(code) {
  const url = Object.assign(new URL(to("projector", code), location.href), {
    hostname: "localhost",
  });
  const link = h("a", { href: url.href, target: "_blank" }, "open the projector at localhost");
  return h("p.hint", "On the server’s own computer, ", link, ", so that its screen stays on.");
}

/** @type {(session: Session, tournament: Tournament) => void} */
function changeSettings(session, { about, offers }) {
  const settings = settingsFields(session, about, offers.settings);
  async function save() {
    const words = settings.words();
    if (words) await session.command(`SET ${about.code} ${words}`);
    dialog.close();
  }
  const buttons = [closeButton("Cancel"), h("button.button.primary", "Save")];
  const dialog = openDialog("Settings", serverForm(save, settings.elements, buttons));
}

/** @type {(session: Session, tournament: Tournament) => void} */
function keepApart(session, { about, standings, apart }) {
  const [one, other] = [0, 1].map((chosen) =>
    h(
      "select",
      standings.map(({ player }, at) => h("option", { selected: at === chosen }, player)),
    ),
  );
  /** @param {string} words */
  async function ask(words) {
    await session.command(`APART ${about.code} ${words}`);
    dialog.close();
  }
  const effect =
    about.format === "knockout"
      ? "They are put in opposite halves, so they can meet only in the final."
      : "They are not paired if there is any other way.";
  const rows = apart.map(({ first, second }) =>
    h(
      "li",
      h("div", h("bdi", first), " and ", h("bdi", second)),
      actionButton(".small", () => ask(`${first} ${second} off`), "Let them meet"),
    ),
  );
  const dialog = openDialog(
    "Keep two apart",
    h("p", `${effect} Only you see this.`),
    rows.length > 0 && h("ul.rows", rows),
    serverForm(
      () => ask(`${one.value} ${other.value}`),
      h("div.fields", field("One", one), field("The other", other)),
      [closeButton("Cancel"), h("button.button.primary", "Keep apart")],
    ),
  );
}

/** @type {(session: Session, about: Message, standing: Message) => Child} */
export function removeButton(session, about, { player, state }) {
  const remove = () => session.command(`REMOVE ${about.code} ${player}`);
  const stillIn = about.format === "knockout" && state === "in" && about.round > 0;
  const why = isOver(about)
    ? "They go to the foot of the table, and those below them move up."
    : [
        "They lose any game under way, and cannot enter this tournament again.",
        stillIn && "You can then put through anybody whom they have just beaten.",
      ]
        .filter(Boolean)
        .join(" ");
  const ask = () => askFirst(`Remove ${player}?`, why, "Keep", "Remove", remove);
  return state !== "removed" && iconButton("cross", `Remove ${player}`, ask, ".quiet");
}

/** @type {(session: Session, about: Message, pairing: Message) => Child} */
export function correctButton(session, about, { round, first, second, state, corrections }) {
  /** @type {Record<string, [string | null, string]>} */
  const results = {
    first: [first, `${first} wins`],
    second: [second, `${second} wins`],
    neither: ["Neither", `${first} void`],
  };
  function ask() {
    /** @param {string} result */
    const give = (result) => async () => {
      await session.command(`RESULT ${about.code} ${round} ${result}`);
      dialog.close();
    };
    const dialog = openDialog(
      `${roundName(about, round)}: give it to`,
      state === "playing" && h("p", "This also ends their game."),
      corrections.map((side) =>
        actionButton("", give(results[side][1]), h("bdi", results[side][0])),
      ),
      h("div.actions", closeButton("Leave it as it is")),
    );
  }
  const offered = about.you.includes("host") && corrections.length > 0;
  return offered && iconButton("pencil", `Correct ${first} v ${second}`, ask, ".quiet");
}
