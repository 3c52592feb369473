// Whether the game that one invites somebody to is live or slow.

/** @import { Rules } from "../model/rules.js" */
import { h, show } from "../dom.js";
import { DAY, writeSeconds } from "../model/durations.js";
import { isSlow } from "../model/rules.js";
import { counted } from "../model/wording.js";
import { choices, field } from "./widgets.js";

const DAYS = [1, 2, 3, 7, 14];
const USUAL_LIVE_CLOCK = 60;
const [LIVE, SLOW] = [{ name: "live" }, { name: "a day or more a move" }];

/** @param {number | null} clock */
function describe(clock) {
  if (clock === null) return "No clock";
  return clock % DAY ? writeSeconds(clock) : counted(clock / DAY, "day");
}

/** @param {string} group tells its radio buttons from those of another on the page */
export function pacePicker(group) {
  const [bar, select] = [h("div"), h("select")];
  const time = field("Time a move", select);
  let pace = LIVE;

  /** @param {typeof LIVE} chosen */
  function choose(chosen) {
    pace = chosen;
    time.hidden = pace === LIVE;
  }

  return {
    element: h("div.pace", bar, time),
    /** @param {Rules} rules as chosen elsewhere: a slow clock of theirs is the one offered */
    follow(rules) {
      if (!isSlow(rules) && select.length) return;
      const own = isSlow(rules) ? rules.clock : DAY;
      const clocks = new Set([...DAYS.map((days) => days * DAY), null, own]);
      /** @param {number | null} clock */
      const option = (clock) =>
        h("option", { value: clock ?? "", selected: clock === own }, describe(clock));
      show(select, [...clocks].map(option));
      choose(isSlow(rules) ? SLOW : LIVE);
      show(bar, choices(group, [LIVE, SLOW], pace, choose));
    },
    /** @type {(rules: Rules) => Rules} */
    applyTo(rules) {
      if (pace === SLOW) return { ...rules, clock: Number(select.value) || null };
      return isSlow(rules) ? { ...rules, clock: USUAL_LIVE_CLOCK } : rules;
    },
  };
}
