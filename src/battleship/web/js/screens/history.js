/** @import { Message } from "../net/protocol.js" */
/** @import { Options } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { errorText } from "../components/messages.js";
import { form, players } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { counted, describeRules, percent } from "../model/wording.js";
import * as savedNames from "../net/saved-names.js";
import { to } from "../routes.js";

const PAGE = 20;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const HOW = new Map([
  ["resigned", " by resignation"],
  ["timeout", " on time"],
  ["left", " by forfeit"],
  ["refusals", " by forfeit"],
]);

/**
 * @param {Message} past
 * @param {Options} options
 */
function row({ code, ended, players: names, winner, reason, shots, rated, rules }, options) {
  const result = winner ? `${winner} won${HOW.get(reason) ?? ""}` : "Nobody won";
  const facts = [
    WHEN.format(new Date(ended)),
    describeRules(rules, options),
    rated === "yes" && "rated",
  ];
  return h(
    "li",
    h(
      "div",
      players(names),
      h("p", `${result} after ${counted(shots, "shot")}`),
      h("p.hint", facts.filter(Boolean).join(" · ")),
    ),
    h(
      "a.button.small",
      { href: to("replay", code), "aria-label": `Replay ${names.join(", ")}` },
      icon("play"),
      "Replay",
    ),
  );
}

/** @param {Message} rank */
function figures({ place, rating, games, wins, shots, hits }) {
  const all = {
    Place: place ?? "–",
    Rating: rating?.toFixed(1) ?? "–",
    Games: games,
    Wins: wins,
    "Hit rate": percent(hits, shots),
  };
  return h(
    "dl.card.figures",
    Object.entries(all).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** @param {Visit} visit */
export function historyScreen({ session }, name = "") {
  const [record, list] = [h("div"), h("ul.rows")];
  const more = button(".more", load, "Older games");
  const search = h("input", {
    type: "search",
    value: name,
    placeholder: "Player",
    "aria-label": "Player",
    pattern: "\\s*[^\\s=\\/]*\\s*",
    maxlength: 32,
  });
  const me = savedNames.current()?.name;
  let before = "";

  async function load() {
    more.hidden = true;
    try {
      const games = await session.list(`HISTORY ${name} limit=${PAGE} ${before}`, "PAST");
      list.append(...games.map((game) => row(game, session.options)));
      if (!list.firstChild) list.append(h("li.empty", "No finished games yet."));
      more.hidden = games.length < PAGE;
      before = `before=${games.at(-1)?.code}`;
    } catch (error) {
      list.append(h("li.empty", errorText(error)));
    }
  }

  load();
  // The computer has games and no record, and the list says so if there is no such player.
  if (name)
    session
      .query(`RECORD ${name}`, "RANK")
      .then((lines) => show(record, figures(lines[lines.length - 1])), errorText);
  const find = () => location.assign(to("history", search.value.trim()));
  return h(
    "div.page",
    h(
      "header",
      h("h1", name ? ["Games of ", h("bdi", name)] : "History"),
      h(
        "div.actions",
        name
          ? h("a.button", { href: to("history") }, "All games")
          : me && h("a.button", { href: to("history", me) }, "My games"),
        form(".joined", find, search, h("button.button", "Find")),
      ),
    ),
    record,
    h("section.card", list, more),
  );
}
