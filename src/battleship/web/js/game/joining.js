// What a link or an invitation leads to: the terms, a chance to give a name, and a button to join.

import { nameField } from "../components/name-field.js";
import { actionButton, field, serverForm, toLobby } from "../components/widgets.js";
import { h, showOnChange } from "../dom.js";
import { describeRated } from "../model/lobby-wording.js";
/** @import { View } from "./view.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { isSlow } from "../model/rules.js";
import { setPhraseDue } from "../net/saved-names.js";
import { to } from "../routes.js";
import { seatList } from "./seats.js";

/** @type {(session: Session, game: Game) => View} */
export function joiningView(session, game) {
  const { account } = session;
  const name = nameField(session, { required: false });
  const naming = field("Your name, or nothing to play as a guest", name.input);
  const seats = seatList(game);
  const rated = h("p.hint");
  const busy = h("p.problem");
  const other = h("span");
  const showOther = showOnChange(other);
  const joinButton = h("button.button.primary", "Join");

  async function join() {
    if (!account.isNamed && (await name.take())) setPhraseDue(true);
    await session.sit(`JOIN ${game.code}`, game.rules);
  }

  const decline = () => session.cancel(game.code).then(() => location.replace(to()));
  return {
    element: h(
      "section.card.waiting",
      h("h2", "A seat is free"),
      seats.element,
      rated,
      serverForm(join, [naming, busy], [other, joinButton]),
    ),
    focus: () => joinButton.focus({ preventScroll: true }),
    render() {
      const invited = account.game(game.code)?.state === "invited";
      const spoils = game.rated?.rated && !account.isNamed;
      seats.render();
      rated.textContent = spoils
        ? "This game is rated, if you give a name."
        : describeRated(game.rated);
      naming.hidden = account.isNamed;
      joinButton.disabled = Boolean(account.live) && !isSlow(game.rules);
      busy.textContent = joinButton.disabled
        ? "You are in a live game already. Finish it first, and then you can join this one."
        : "";
      showOther(invited, () => (invited ? actionButton("", decline, "Decline") : toLobby()));
    },
  };
}
