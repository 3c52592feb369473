/** @import { Message } from "../net/protocol.js" */
/** @import { Options } from "../net/client.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { errorText } from "../components/messages.js";
import { pagedList } from "../components/paged-list.js";
import { challengeButton, isOtherPerson, openPlayerDialog } from "../components/player-dialog.js";
import { profile } from "../components/profile.js";
import { form, players } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { counted, describeDate, describeRating, describeRules, percent } from "../model/wording.js";
import { to } from "../routes.js";

const PAGE = 20;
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
  const facts = [describeDate(ended), describeRules(rules, options), rated ? "rated" : "not rated"];
  return h(
    "li",
    h(
      "div",
      players(names),
      h("p", `${result} after ${counted(shots, "shot")}`),
      h("p.hint", facts.join(" · ")),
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
function figures(rank) {
  const { place, games, wins, ratedGames, ratedWins, shots, hits } = rank;
  const all = {
    Place: place ?? "–",
    Rating: describeRating(rank),
    "Rated wins": `${ratedWins}/${ratedGames}`,
    "All wins": `${wins}/${games}`,
    "Hit rate": percent(hits, shots),
  };
  return h(
    "dl.card.figures",
    Object.entries(all).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

/** @param {Visit} visit */
export function historyScreen({ session }, name = "") {
  const record = h("div.record");
  const search = h("input", {
    type: "search",
    value: name,
    placeholder: "Player",
    "aria-label": "Player",
    pattern: "\\s*[^\\s=\\/]*\\s*",
    maxlength: 32,
  });
  const me = session.account.name;
  const list = pagedList({
    size: PAGE,
    label: "Older games",
    next(games) {
      const before = games.length ? `before=${games.at(-1)?.code}` : "";
      return session.list(`HISTORY ${name} limit=${PAGE} ${before}`, "PAST");
    },
    draw: (games) =>
      h(
        "ul.rows",
        games.map((game) => row(game, session.options)),
        !games.length && h("li.empty", "No finished games yet."),
      ),
  });

  /** @param {Message} rank */
  function showRecord(rank) {
    const other = isOtherPerson(session, rank.player);
    const ignore = button("", () => openPlayerDialog(session, rank.player), "Mute or block");
    const actions = h("div.actions", challengeButton(session, rank.player, ".primary"), ignore);
    show(record, figures(rank), other && actions);
  }

  // The computer has games and no record, and the list says so if there is no such player.
  if (name) session.list(`RECORD ${name}`, "RANK").then(([rank]) => showRecord(rank), errorText);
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
    name && profile(session, name),
    list,
  );
}
