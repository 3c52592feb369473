// A player's rating over time and, on their own page, where they hide and where they shoot first.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { h, show } from "../dom.js";
import { parseMap } from "../model/review.js";
import { counted } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { HeatMap } from "./heat-map.js";
import { lineChart } from "./line-chart.js";
import { errorText } from "./messages.js";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {Message[]} trend */
function ratings(trend) {
  const values = trend.map(({ rating }) => rating ?? 0);
  const last = trend.length - 1;
  const days = DAY.formatRange(new Date(trend[0].when), new Date(trend[last].when));
  const label = `Rating from ${values[0]} to ${values[last]}`;
  return h(
    "section.card",
    h("h2", "Rating"),
    lineChart(label, [{ name: "Rating", values, marked: [last] }]).element,
    h("p.hint", `Game by game, ${days}`),
  );
}

/** @param {Message} habits */
function maps({ games, hides, shootsFirst, rules, alwaysHides, alwaysFirst }) {
  return h(
    "section.card.habits",
    h("h2", "Habits"),
    h(
      "p.hint",
      `In percent of your last ${counted(games, "game")} on this board. Only you see this.`,
    ),
    new HeatMap(rules).draw("Your waters: where your ships lay", parseMap(hides, alwaysHides)),
    new HeatMap(rules).draw(
      "Their waters: your first ten shots",
      parseMap(shootsFirst, alwaysFirst),
    ),
  );
}

/**
 * Empty until the server answers, and for a name that has no games.
 * @param {Session} session
 * @param {string} name
 */
export function profile(session, name) {
  const element = h("div.profile");
  session.query(`PROFILE ${name}`).then((lines) => {
    const trend = ofKind("TREND", lines);
    show(element, ofKind("HABITS", lines).map(maps), trend.length > 0 && ratings(trend));
  }, errorText);
  return element;
}
