import { icon } from "../art/icons.js";
import { seascape } from "../art/seascape.js";
import { shipArt } from "../art/ships.js";
import { button, h, show } from "../dom.js";
import { writeRules } from "../model/rules.js";
import { capital, describeRules } from "../model/wording.js";
import { complain } from "../parts/messages.js";
import { openRulesDialog } from "../parts/rules-dialog.js";
import { choices } from "../parts/widgets.js";
import { to } from "../routes.js";
import { forBrowser } from "../storage.js";
import { liveGames } from "./live-games.js";

function rulesPicker(session) {
  const { presets } = session.options;
  let rules = forBrowser.get("rules") ?? presets[0].rules;
  const [bar, summary] = [h("div"), h("div.summary")];

  function choose(chosen) {
    rules = chosen;
    forBrowser.set("rules", rules);
    summarise();
  }

  function summarise() {
    const fleet = rules.fleet.map((ship) => h("li", { title: ship.name }, shipArt(ship)));
    show(
      summary,
      h("p", describeRules(rules, session.options)),
      h("ul.roster", { "aria-hidden": "true" }, fleet),
    );
  }

  function offer() {
    const options = presets.map((preset) => [preset.rules, capital(preset.name)]);
    const same = options.find(([each]) => writeRules(each) === writeRules(rules));
    if (!same) options.push([rules, "Yours"]);
    show(bar, choices("Rules", options, same?.[0] ?? rules, choose));
  }

  const customise = () =>
    openRulesDialog(session, rules, (chosen) => {
      choose(chosen);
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

function waysIn(session) {
  const { levels } = session.options;
  const rules = rulesPicker(session);
  const named = (name) => levels.find((each) => each.name === name);
  let level = named(forBrowser.get("level")) ?? named("medium") ?? levels[0];
  let starting = false;
  const about = h("p");
  const listed = h("input", { type: "checkbox" });

  function chooseLevel(chosen) {
    level = chosen;
    forBrowser.set("level", level.name);
    about.textContent = `${capital(level.name)} ${level.description}.`;
  }

  async function start(command) {
    if (starting) return;
    starting = true;
    try {
      await session.start(command);
      if (session.game) location.hash = to("game", session.game.code);
    } catch (error) {
      complain(error);
    } finally {
      starting = false;
    }
  }

  const way = (picture, title, ...children) =>
    h("section.card.way", h("h2", icon(picture), title), children);
  chooseLevel(level);
  return [
    way(
      "target",
      "The computer",
      about,
      choices(
        "Level",
        levels.map((each) => [each, capital(each.name)]),
        level,
        chooseLevel,
      ),
      button(
        ".primary",
        () => start(`PLAY vs=${level.name} ${rules.words()}`),
        "Play the computer",
      ),
    ),
    way(
      "link",
      "A friend",
      h("p", "Get a link to send. Whoever opens it takes the seat."),
      h("label.check", listed, "List it for anybody to join"),
      button(
        ".strong",
        () => start(`CREATE ${rules.words()}${listed.checked ? "" : " private"}`),
        "Create a game",
      ),
    ),
    way(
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

export function lobbyScreen({ session, signal }) {
  const ways = h("div.ways");
  session.online().then(() => show(ways, waysIn(session)));
  return h(
    "div.lobby",
    h(
      "section.hero",
      seascape(),
      h("div.words", h("h1", "Battleship"), h("p", "Hide your fleet. Find theirs. No sign-up.")),
    ),
    ways,
    liveGames(session, signal),
  );
}
