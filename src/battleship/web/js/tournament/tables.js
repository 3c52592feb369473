// The standings, the bracket and the podium, for the tournament's page and the projector.

/** @import { Child } from "../dom.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Tournament } from "../net/tournament-feed.js" */
import { player, table } from "../components/widgets.js";
import { h } from "../dom.js";
import { isForThird, roundName, stateName } from "../model/tournament-wording.js";
import { counted } from "../model/wording.js";

/** @type {Record<string, string>} */
const MARKS = { forfeit: "forfeit", corrected: "awarded" };
const ruler = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));

/** @type {(lines: Message[], keyOf: (line: Message) => number) => [number, Message[]][]} */
const groups = (lines, keyOf) =>
  [...new Set(lines.map(keyOf))].map((key) => [key, lines.filter((line) => keyOf(line) === key)]);

/**
 * A name whose type shrinks until the whole of it fits.
 * @param {string} name
 */
export function wholeName(name) {
  ruler.font = `600 100px ${getComputedStyle(document.body).fontFamily}`;
  return h("div.whole", { "--ems": ruler.measureText(name).width / 100 }, player(name));
}

/**
 * @param {Message} about
 * @param {Message[]} standings
 * @param {{me?: string | null, action?: (standing: Message) => Child}} [options]
 */
export function standingsTable(about, standings, { me, action } = {}) {
  const [begun, byPoints] = [about.round > 0, about.format !== "knockout"];
  const medals = about.winner !== null;
  /** @param {Message} standing */
  function row({ place, player: name, points, tieBreak, played, accuracy, state, text }, at = 0) {
    const tag = state !== "in" && h("span.tag", stateName(state));
    const medal = state !== "removed" && (medals || (byPoints && points > 0));
    return h(
      name === me ? "tr.own" : "tr",
      h("td", h("span.place", { "data-place": medal && place }, place)),
      h("th", { scope: "row" }, h("div.entrant", wholeName(name), tag), text && h("p.hint", text)),
      begun && [
        h("td.rating", points),
        byPoints && h("td.extra", tieBreak),
        h("td.extra", played),
        h("td.extra", accuracy === null ? "–" : `${Math.round(accuracy)}%`),
      ],
      action && h("td", action(standings[at])),
    );
  }
  const scores = byPoints ? ["Points", "+Tie-break"] : ["Wins"];
  const heads = ["#", "Player", ...(begun ? [...scores, "+Played", "+Hit rate"] : [])];
  return table(action ? [...heads, "-Remove"] : heads, standings.map(row));
}

/**
 * A knockout's rounds from left to right, those still to come included.
 * @param {Tournament} tournament
 * @param {number} [from] the first round that there is room for
 * @param {number} [until] and the last
 */
export function bracket({ about, pairings, standings }, from = 1, until = about.rounds) {
  const states = new Map(standings.map((row) => [row.player, stateName(row.state)]));

  /** @param {Message} pairing */
  function match({ first, second, firstWins, secondWins, winner, state, gone, text, round }) {
    const scored = about.gamesEach > 1 && (state === "playing" || state === "won");
    const sides = [first, second].map((name, side) => {
      if (!name)
        return h("div", h("span.hint", state === "later" ? "…" : round > 1 ? "nobody" : "bye"));
      const won = name === winner;
      const left = gone.includes(name) && (!won || round === about.rounds) && state !== "won";
      const mark = left ? states.get(name) : won && MARKS[state];
      return h(
        won ? "div.won" : winner || left || state === "void" ? "div.lost" : "div",
        wholeName(name),
        mark && h("small", mark),
        scored && h("b", [firstWins, secondWins][side]),
        won && h("span.visually-hidden", "won"),
      );
    });
    return h(`div.match.${state}`, { title: text }, sides);
  }

  const third = pairings.find((pairing) => isForThird(about, pairing));
  const shown = pairings.filter(
    (line) => line.round >= from && line.round <= until && line !== third,
  );
  const columns = groups(shown, ({ round }) => round).map(([round, lines]) =>
    h(
      "section",
      h("h2", roundName(about, round)),
      h(
        "ul",
        lines.map((line) => h("li", match(line))),
      ),
      round === about.rounds && third && h("div.third", h("h2", "Third place"), match(third)),
    ),
  );
  const matches = Math.max(2 ** (about.rounds - from), third && until === about.rounds ? 4.5 : 1);
  const attributes = {
    role: "group",
    "aria-label": "Bracket",
    tabindex: 0,
    "--matches": matches,
    "--columns": columns.length,
  };
  return h("div.bracket", attributes, columns);
}

/** @param {Tournament} tournament */
export function podium({ about, standings }) {
  const best = standings.filter(({ state, place }) => state !== "removed" && (place ?? 0) <= 3);
  const steps = groups(best, ({ place }) => place ?? 0).map(([place, rows]) =>
    h(
      "li",
      rows.slice(0, 4).map((row) => wholeName(row.player)),
      h(
        "div.step",
        h("span.place", { "data-place": place }, place),
        about.format !== "knockout" && h("small", counted(rows[0].points, "point")),
        rows[0].text && h("small.why", rows[0].text),
      ),
    ),
  );
  return about.winner && h("ol.podium", { "aria-label": "Podium" }, steps);
}
