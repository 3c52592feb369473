// A round's pairings, with ways to watch them.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { showError } from "../components/messages.js";
import { liveRows } from "../components/polling.js";
import { iconButton, player } from "../components/widgets.js";
import { h } from "../dom.js";
import { isForThird, isIn, roundName } from "../model/tournament-wording.js";
import { timeless } from "../net/tournament-feed.js";
import { to } from "../routes.js";
import { correctButton } from "./host-controls.js";
import { rememberTournament } from "./origin.js";

/** @param {Message} pairing */
const versus = ({ first, second }) =>
  h("span.versus", first && player(first), second && [h("span.hint", "v"), player(second)]);

/** @type {(session: Session, about: Message, pairing: Message) => Child} */
function row(session, about, pairing) {
  const { first, second, state, codes } = pairing;
  const [code, mine] = [codes.at(-1), isIn(pairing, session.account.name)];
  const [label, screen] =
    state !== "playing" ? ["Replay", "replay"] : mine ? ["Play", "game"] : ["Watch", "watch"];
  const link = code && {
    href: to(screen, code),
    "aria-label": `${label} ${first} v ${second}`,
    onclick: () => rememberTournament(code, about.code),
  };
  const words = [isForThird(about, pairing) && "for third place", pairing.text].filter(Boolean);
  return h(
    mine ? "li.own" : "li",
    h("div", versus(pairing), h("p.hint", words.join(" · "))),
    link && h(`a.button.small${state === "playing" ? ".strong" : ""}`, link, label),
    correctButton(session, about, pairing),
  );
}

/**
 * It follows the latest round, unless an earlier one has been chosen.
 * @param {Session} session
 */
export function pairingsCard(session) {
  const rows = liveRows("Nobody has been paired.");
  const title = h("h2");
  const earlier = iconButton("back", "Earlier round", () => turn(-1), ".quiet");
  const later = iconButton("forward", "Later round", () => turn(1), ".quiet");
  const header = h("header", title, h("div.actions", earlier, later));
  const element = h("section.card.live.pairings", { hidden: true }, header, rows.element);
  /** @type {Tournament} */
  let tournament;
  /** @type {number | null} */
  let chosen = null;

  const latest = () => tournament.pairings.findLast(({ state }) => state !== "later")?.round ?? 0;

  /** @param {number} by */
  function turn(by) {
    const round = Math.max(1, (chosen ?? latest()) + by);
    chosen = round < latest() ? round : null;
    draw().catch(showError);
  }

  async function draw() {
    const { about, pairings } = tournament;
    const round = chosen ?? latest();
    element.hidden = !round;
    if (!round) return;
    let lines = pairings.filter((pairing) => pairing.round === round);
    if (!lines.length)
      lines = await session.list(`PAIRINGS ${about.code} round=${round}`, "PAIRING");
    if (round !== (chosen ?? latest())) return;
    const me = session.account.name;
    const shown = lines
      .filter(({ first }) => first)
      .sort((one, other) => Number(isIn(other, me)) - Number(isIn(one, me)));
    title.textContent = `${lines[0]?.state === "next" ? "Next: " : ""}${roundName(about, round)}`;
    earlier.ariaDisabled = String(round === 1);
    later.ariaDisabled = String(chosen === null);
    rows.show([timeless(shown), about.you, me], () =>
      shown.map((line) => row(session, about, line)),
    );
  }

  return {
    element,
    /** @param {Tournament} now */
    render(now) {
      tournament = now;
      draw().catch(showError);
    },
  };
}
