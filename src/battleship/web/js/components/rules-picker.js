// Choosing a preset, or the player's own rules. Both choices are remembered.

/** @import { Rules } from "../model/rules.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { button, h, show } from "../dom.js";
import { writeRules } from "../model/rules.js";
import { describeRules } from "../model/wording.js";
import { browserStorage } from "../storage.js";
import { openRulesDialog } from "./rules-dialog.js";
import { choices } from "./widgets.js";

/**
 * @param {Session} session
 * @param {(rules: Rules) => void} [onchange] is also called at once
 */
export function rulesPicker(session, onchange) {
  const { presets } = session.options;
  /** @type {Rules} */
  let rules = browserStorage.get("rules") ?? presets[0].rules;
  const [bar, summary, words] = [h("div"), h("div.summary"), h("p")];
  /** @param {Rules} played */
  const describe = (played) => show(words, describeRules(played, session.options));

  /** @param {{name?: string, rules: Rules}} option */
  function choose(option) {
    rules = option.rules;
    browserStorage.set("rules", rules);
    summarise();
  }

  function summarise() {
    onchange?.(rules);
    describe(rules);
    const fleet = rules.fleet.map((ship) => h("li", { title: ship.name }, shipArt(ship)));
    show(summary, words, h("ul.fleet", { "aria-hidden": "true" }, fleet));
  }

  function offer() {
    const preset = presets.find((each) => writeRules(each.rules) === writeRules(rules));
    if (!preset) browserStorage.set("own-rules", rules);
    const own = browserStorage.get("own-rules");
    const options = own ? [...presets, { name: "yours", rules: own }] : presets;
    show(bar, choices("Rules", options, preset ?? options.at(-1), choose));
  }

  const customise = () =>
    openRulesDialog(session, rules, (chosen) => {
      choose({ rules: chosen });
      offer();
    });
  offer();
  summarise();
  return {
    element: h("div.rules", bar, summary, button("", customise, icon("sliders"), "Customise")),
    chosen: () => rules,
    describe,
  };
}

/** @param {Session} session */
export function ratedBox(session) {
  const input = h("input", { type: "checkbox" });
  const hint = session.account.isNamed ? "classic rules only" : "classic rules, and no guests";
  return {
    element: h("label.check", input, "Rated", h("span.hint", `(${hint})`)),
    word: () => (input.checked ? "rated" : ""),
  };
}
