// A player's own part in a tournament: entering with only a name, who is next, and withdrawing.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { nameField } from "../components/name-field.js";
import { askFirst, field, serverForm } from "../components/widgets.js";
import { button, h, showOnChange } from "../dom.js";
import { describeOwnPart, isOver } from "../model/tournament-wording.js";
import { setPhraseDue } from "../net/saved-names.js";

/** @type {(about: Message, own: Message | undefined) => boolean} */
function canEnter(about, own) {
  if (isOver(about)) return false;
  if (own) return own.state === "withdrawn";
  return about.state === "open" || (about.format === "swiss" && about.round < about.rounds);
}

/**
 * @param {Session} session
 * @param {string} code
 */
export function entryCard(session, code) {
  const { account } = session;
  const [words, controls] = [h("p.own-part"), h("div")];
  const showControls = showOnChange(controls);
  const element = h(
    "section.card.stack",
    { hidden: true, "aria-label": "Your part" },
    words,
    controls,
  );
  // It outlives each drawing of the form, so that others' entries do not wipe what is being typed.
  const name = nameField(session);

  async function enter() {
    if (!account.isNamed && (await name.take())) setPhraseDue(true);
    await session.command(`ENTER ${code}`);
  }

  function withdraw() {
    const why = "You give up any game under way, and are not paired again unless you come back.";
    askFirst("Withdraw?", why, "Stay", "Withdraw", () => session.command(`WITHDRAW ${code}`));
  }

  /** @param {boolean} hosts */
  const entryForm = (hosts) =>
    serverForm(
      enter,
      !account.isNamed && field("Your name", name.input),
      hosts ? h("button.button", "Play in it too") : h("button.button.primary", "Enter"),
    );

  return {
    element,
    /** @param {Tournament} tournament */
    render(tournament) {
      const { about, standings } = tournament;
      const own = standings.find(({ player }) => player === account.name);
      const [enters, playing] = [canEnter(about, own), own?.state === "in" && !isOver(about)];
      const text = own ? describeOwnPart(tournament, own) : "";
      if (words.textContent !== text) words.textContent = text;
      element.hidden = !text && !enters;
      showControls([enters, playing, account.isNamed], () =>
        enters
          ? entryForm(about.you.includes("host"))
          : playing && button(".small", withdraw, "Withdraw"),
      );
    },
  };
}
