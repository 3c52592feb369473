// A player's own part in a tournament: entering with only a name, who is next, and withdrawing.

/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { nameField } from "../components/name-field.js";
import { askFirst, field, serverForm } from "../components/widgets.js";
import { button, h, showOnChange } from "../dom.js";
import { canKeepAwake } from "../keep-awake.js";
import { isOver, told } from "../model/tournament-wording.js";
import { setPhraseDue } from "../net/saved-names.js";

/**
 * @param {Session} session
 * @param {string} code
 */
export function entryCard(session, code) {
  const { account } = session;
  const [words, controls] = [h("p.own-part"), h("div")];
  const awake = h("p.hint", "Keep this screen on: a sleeping phone cannot be called to its game.");
  const showControls = showOnChange(controls);
  const element = h(
    "section.card.stack",
    { hidden: true, "aria-label": "Your part" },
    words,
    awake,
    controls,
  );
  // It outlives each drawing of the form, so that others' entries do not wipe what is being typed.
  const name = nameField(session);

  /** @type {Tournament} */
  let latest;

  async function enter() {
    if (name.input.isConnected && (await name.take())) setPhraseDue(true);
    await session.command(`ENTER ${code}`);
  }

  function withdraw() {
    const why = told(latest, "withdraw");
    askFirst("Withdraw?", why, "Stay", "Withdraw", () => session.command(`WITHDRAW ${code}`));
  }

  /** @type {(hosts: boolean, returns: boolean) => HTMLElement} */
  const entryForm = (hosts, returns) =>
    serverForm(
      enter,
      !(account.isNamed || returns) && field("Your name", name.input),
      hosts && !returns
        ? h("button.button", "Play in it too")
        : h("button.button.primary", returns ? "I am back" : "Enter"),
    );

  return {
    element,
    /** @param {Tournament} tournament */
    render(tournament) {
      latest = tournament;
      const { about, standings, offers } = tournament;
      const own = standings.find(({ player }) => player === account.name);
      const enters = offers.verbs.includes("enter") && !account.banned;
      const withdraws = offers.verbs.includes("withdraw");
      const text = told(tournament, "you");
      if (words.textContent !== text) words.textContent = text;
      element.hidden = !text && !enters;
      awake.hidden = canKeepAwake || own?.state !== "in" || isOver(about);
      showControls([enters, withdraws, account.isNamed, Boolean(own)], () =>
        enters
          ? entryForm(about.you.includes("host"), Boolean(own))
          : withdraws && button(".small", withdraw, "Withdraw"),
      );
    },
  };
}
