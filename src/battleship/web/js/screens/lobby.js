/** @import { IconName } from "../art/icons.js" */
/** @import { Children } from "../dom.js" */
/** @import { Rules } from "../model/rules.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */

import { icon } from "../art/icons.js";
import { seascape } from "../art/seascape.js";
import { codeBox } from "../components/code-box.js";
import { pacePicker } from "../components/pace-picker.js";
import { ratedBox, rulesPicker } from "../components/rules-picker.js";
import { actionButton, choices } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { writeRules } from "../model/rules.js";
import { capitalise } from "../model/wording.js";
import { quickVerb } from "../net/session.js";
import { to } from "../routes.js";
import { browserStorage } from "../storage.js";
import { liveGames } from "./live-games.js";
import { whoIsOnline } from "./online.js";
import { currentTournaments } from "./tournaments.js";

/** @param {Session} session */
function startCards(session) {
  const { levels } = session.options;
  const pace = pacePicker("Pace");
  const picker = rulesPicker(session, pace.follow);
  /** @param {string} name */
  const named = (name) => levels.find((each) => each.name === name);
  let level = named(browserStorage.get("level")) ?? named("medium") ?? levels[0];
  const rated = ratedBox(session);
  const about = h("p");
  const listed = h("input", { type: "checkbox" });
  const noBots = h("input", { type: "checkbox", checked: Boolean(browserStorage.get("noBots")) });
  noBots.onchange = () => browserStorage.set("noBots", noBots.checked);

  /** @param {Message} chosen */
  function chooseLevel(chosen) {
    level = chosen;
    browserStorage.set("level", level.name);
    about.textContent = `${capitalise(level.name)} ${level.description}.`;
  }

  /** @type {(verb: string, rules: Rules, more?: string) => Promise<void>} */
  async function start(verb, rules, more = "") {
    location.hash = to("game", await session.sit(`${verb} ${writeRules(rules)} ${more}`, rules));
  }

  const playComputer = () => start(`PLAY vs=${level.name}`, picker.chosen());
  const create = () =>
    start(
      "CREATE",
      pace.applyTo(picker.chosen()),
      `${listed.checked ? "" : "private"} ${rated.word()}`,
    );
  /** @type {(picture: IconName, title: string, ...children: Children) => HTMLElement} */
  const card = (picture, title, ...children) =>
    h("section.card.start-card", h("h2", icon(picture), title), children);
  chooseLevel(level);
  return [
    h("section.card.rules-card", h("h2", "Rules"), picker.element),
    card(
      "target",
      "The computer",
      about,
      choices("Level", levels, level, chooseLevel),
      actionButton(".primary", playComputer, "Play the computer"),
    ),
    card(
      "link",
      "A friend",
      h("p", "Whoever opens your link takes the seat."),
      pace.element,
      h("div", h("label.check", listed, "List it for anybody to join"), rated.element),
      actionButton(".strong", create, "Create a game"),
    ),
    card(
      "radar",
      "Anybody",
      h(
        "p",
        "Meet the next player who wants the same rules, be it in a browser, at a terminal or a bot.",
      ),
      h("div", h("label.check", noBots, "People only, no bots")),
      actionButton(".strong", () => start(quickVerb(), picker.chosen()), "Quick match"),
    ),
  ];
}

/** @param {Visit} visit */
export function lobbyScreen({ session, signal }) {
  const cards = h("div.start-cards");
  session.online().then(() => show(cards, startCards(session)));
  return h(
    "div.lobby",
    h(
      "section.hero",
      seascape(),
      h("div.words", h("h1", "Battleship"), h("p", "Hide your fleet. Find theirs. No sign-up.")),
      codeBox(),
    ),
    cards,
    h(
      "div.lists",
      h("div.stack", currentTournaments(session, signal), liveGames(session, signal)),
      whoIsOnline(session, signal),
    ),
  );
}
