/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { challengeButton } from "../components/player-dialog.js";
import { liveRows, poll } from "../components/polling.js";
import { playerLink } from "../components/widgets.js";
import { h } from "../dom.js";

/**
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function whoIsOnline(session, signal) {
  const rows = liveRows("Nobody else with a name is here.");
  /** @param {Message} online */
  const row = ({ player, playing, rating, bot }) =>
    h(
      "li",
      h("div", playerLink(player), rating !== null && h("p.hint", `rating ${rating.toFixed(1)}`)),
      bot && h("span.tag", "bot"),
      playing && h("span.tag", "playing"),
      challengeButton(session, player),
    );

  poll(async () => {
    const all = await session.list("WHO", "ONLINE");
    const others = all.filter(({ player }) => player !== session.account.name);
    const shown = others.map(({ player, playing, rating }) => [player, playing, rating]);
    rows.show(shown, () => others.map(row));
  }, signal);
  return h("section.card.live.online", h("header", h("h2", "Online")), rows.element);
}
