/** @import { IconName } from "../art/icons.js" */
/** @import { Children } from "../dom.js" */
/** @import { Rules } from "../model/rules.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { seascape } from "../art/seascape.js";
import { shipArt } from "../art/ships.js";
import { showError } from "../components/messages.js";
import { openRulesDialog } from "../components/rules-dialog.js";
import { choices } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { writeRules } from "../model/rules.js";
import { capitalise, describeRules } from "../model/wording.js";
import { to } from "../routes.js";
import { browserStorage } from "../storage.js";
import { liveGames } from "./live-games.js";

/** @param {Session} session */
function rulesPicker(session) {
  const { presets } = session.options;
  /** @type {Rules} */
  let rules = browserStorage.get("rules") ?? presets[0].rules;
  const [bar, summary] = [h("div"), h("div.summary")];

  /** @param {{name?: string, rules: Rules}} option */
  function choose(option) {
    rules = option.rules;
    browserStorage.set("rules", rules);
    summarise();
  }

  function summarise() {
    const fleet = rules.fleet.map((ship) => h("li", { title: ship.name }, shipArt(ship)));
    show(
      summary,
      h("p", describeRules(rules, session.options)),
      h("ul.fleet", { "aria-hidden": "true" }, fleet),
    );
  }

  function offer() {
    const same = presets.find((preset) => writeRules(preset.rules) === writeRules(rules));
    const options = same ? presets : [...presets, { name: "yours", rules }];
    show(bar, choices("Rules", options, same ?? options.at(-1), choose));
  }

  const customise = () =>
    openRulesDialog(session, rules, (chosen) => {
      choose({ rules: chosen });
      offer();
    });
  offer();
  summarise();
  return {
    element: h(
      "section.card.rules",
      h("h2", "Rules"),
      bar,
      summary,
      button("", customise, icon("sliders"), "Customise"),
    ),
    words: () => writeRules(rules),
  };
}

/** @param {Session} session */
function startCards(session) {
  const { levels } = session.options;
  const rules = rulesPicker(session);
  /** @param {string} name */
  const named = (name) => levels.find((each) => each.name === name);
  let level = named(browserStorage.get("level")) ?? named("medium") ?? levels[0];
  let starting = false;
  const about = h("p");
  const listed = h("input", { type: "checkbox" });

  /** @param {Message} chosen */
  function chooseLevel(chosen) {
    level = chosen;
    browserStorage.set("level", level.name);
    about.textContent = `${capitalise(level.name)} ${level.description}.`;
  }

  /** @param {string} command */
  async function start(command) {
    if (starting) return;
    starting = true;
    try {
      await session.start(command);
      if (session.game) location.hash = to("game", session.game.code);
    } catch (error) {
      showError(error);
    } finally {
      starting = false;
    }
  }

  const playComputer = () => start(`PLAY vs=${level.name} ${rules.words()}`);
  const create = () => start(`CREATE ${rules.words()}${listed.checked ? "" : " private"}`);
  /** @type {(picture: IconName, title: string, ...children: Children) => HTMLElement} */
  const card = (picture, title, ...children) =>
    h("section.card.start-card", h("h2", icon(picture), title), children);
  chooseLevel(level);
  return [
    card(
      "target",
      "The computer",
      about,
      choices("Level", levels, level, chooseLevel),
      button(".primary", playComputer, "Play the computer"),
    ),
    card(
      "link",
      "A friend",
      h("p", "Get a link to send. Whoever opens it takes the seat."),
      h("label.check", listed, "List it for anybody to join"),
      button(".strong", create, "Create a game"),
    ),
    card(
      "radar",
      "Anybody",
      h(
        "p",
        "Meet the next player who wants the same rules, be it in a browser, at a terminal or a bot.",
      ),
      button(".strong", () => start(`PLAY ${rules.words()}`), "Quick match"),
    ),
    rules.element,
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
    ),
    cards,
    liveGames(session, signal),
  );
}
