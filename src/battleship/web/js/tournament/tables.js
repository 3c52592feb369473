// The standings, the bracket and the podium, for the tournament's page and the projector.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { player, table } from "../components/widgets.js";
import { h } from "../dom.js";
import { roundName } from "../model/tournament-wording.js";
import { counted } from "../model/wording.js";

/**
 * @param {Message[]} standings
 * @param {{me?: string | null, action?: (standing: Message) => Child}} [options]
 */
export function standingsTable(standings, { me, action } = {}) {
  /** @param {Message} standing */
  function row(standing) {
    const { place, player: name, points, tieBreak, played, accuracy, state } = standing;
    const tag = state !== "in" && h("span.tag", state);
    return h(
      name === me ? "tr.own" : "tr",
      h("td", h("span.place", { "data-place": points > 0 && place }, place)),
      h("th", { scope: "row" }, h("div.entrant", player(name), tag)),
      h("td.rating", points),
      h("td.extra", tieBreak),
      h("td.extra", played),
      h("td.extra", accuracy === null ? "–" : `${Math.round(accuracy)}%`),
      action && h("td", action(standing)),
    );
  }
  const heads = ["#", "Player", "Points", "+Tie-break", "+Played", "+Hit rate"];
  return table(action ? [...heads, "-Remove"] : heads, standings.map(row));
}

/**
 * A knockout's rounds from left to right, those still to come included.
 * @param {Tournament} tournament
 * @param {number} [most] how many rounds there is room for
 */
export function bracket({ about, pairings }, most = about.rounds) {
  /** @type {(round: number, number: number) => Message | undefined} */
  const find = (round, number) => pairings.find((p) => p.round === round && p.number === number);

  /** @type {(round: number, number: number) => HTMLElement} */
  function match(round, number) {
    const pairing = find(round, number);
    const names = pairing
      ? [pairing.first, pairing.second]
      : [2 * number - 1, 2 * number].map((each) => find(round - 1, each)?.winner);
    const wins = [pairing?.firstWins, pairing?.secondWins];
    const sides = names.map((name, side) =>
      h(
        `div${name && pairing?.winner ? (name === pairing.winner ? ".won" : ".lost") : ""}`,
        name ? player(name) : h("span.hint", pairing ? "bye" : "…"),
        name && about.gamesEach > 1 && h("b", wins[side]),
        name && name === pairing?.winner && h("span.visually-hidden", "won"),
      ),
    );
    return h(pairing?.state === "playing" ? "li.playing" : "li", sides);
  }

  const rounds = Array.from({ length: about.rounds }, (_, at) => at + 1).slice(-most);
  /** @param {number} round */
  const column = (round) =>
    h(
      "section",
      h("h2", roundName(about, round)),
      h(
        "ul",
        Array.from({ length: 2 ** (about.rounds - round) }, (_, at) => match(round, at + 1)),
      ),
    );
  const attributes = { role: "group", "aria-label": "Bracket", tabindex: 0 };
  return h("div.bracket", attributes, rounds.map(column));
}

/** @param {Tournament} tournament */
export function podium({ about, standings }) {
  const best = standings.filter(({ state }) => state !== "removed").slice(0, 3);
  /** @type {(standing: Message, at: number) => HTMLElement} */
  const step = ({ player: name, points }, at) =>
    h(
      "li",
      player(name),
      h(
        "div",
        h("span.place", { "data-place": at + 1 }, at + 1),
        about.format !== "knockout" && h("small", counted(points, "point")),
      ),
    );
  return about.winner && h("ol.podium", { "aria-label": "Podium" }, best.map(step));
}
