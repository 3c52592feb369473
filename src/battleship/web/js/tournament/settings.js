// The fields for a tournament's settings: in the form that opens one, and for changing them later.

/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { rulesPicker } from "../components/rules-picker.js";
import { choices, field } from "../components/widgets.js";
import { h } from "../dom.js";
import { readSeconds, writeSeconds } from "../model/durations.js";
import { writeRules } from "../model/rules.js";
import { formatName } from "../model/tournament-wording.js";
import { Refusal } from "../net/connection.js";

/** @typedef {{element: HTMLElement, word(): string}} Setting `word` is empty until it is changed. */

const FORMATS = Object.entries({
  swiss: "Everybody plays each round, against somebody with a like score. Latecomers can enter.",
  "round-robin": "Everybody plays everybody. It suits up to about eight players.",
  knockout: "Whoever loses is out. The best-rated players are kept apart until the end.",
}).map(([word, about]) => ({ word, about, name: formatName(word) }));

/** @type {(label: string, key: string, placeholder: string, now?: number) => Setting} */
function timeField(label, key, placeholder, now) {
  const input = h("input", { placeholder, value: now === undefined ? "" : writeSeconds(now) });
  function word() {
    const seconds = readSeconds(input.value);
    if (seconds !== null) return seconds === now ? "" : `${key}=${seconds}`;
    if (!input.value.trim()) return "";
    input.focus();
    throw new Refusal("malformed", `${label}: write a time such as 90, 5m or 2h`);
  }
  return { element: field(label, input), word };
}

/** @type {(label: string, key: string, limits: object, now?: number) => Setting} */
function numberField(label, key, limits, now) {
  const input = h("input", { type: "number", ...limits, value: now });
  const word = () =>
    input.value && input.valueAsNumber !== now ? `${key}=${input.valueAsNumber}` : "";
  return { element: field(label, input), word };
}

/** @type {(label: string, key: string, now?: boolean, hint?: string) => Setting} */
function checkField(label, key, now = false, hint = "") {
  const input = h("input", { type: "checkbox", checked: now });
  return {
    element: h("label.check", input, label, hint && h("span.hint", `(${hint})`)),
    word: () => (input.checked === now ? "" : `${key}=${input.checked ? "yes" : "no"}`),
  };
}

/**
 * The picker shows this browser's last choice, so a tournament's rules change only if it is opened.
 * @type {(session: Session, changing: boolean) => Setting}
 */
function rulesField(session, changing) {
  const picker = rulesPicker(session);
  const word = () => writeRules(picker.chosen());
  if (!changing) return { element: picker.element, word };
  const element = h("details", h("summary", "Other rules"), picker.element);
  return { element, word: () => (element.open ? word() : "") };
}

/**
 * @param {Session} session
 * @param {Message} [about] the tournament to change
 * @param {string[]} [open] the settings that can still be changed
 */
export function settingsFields(session, about, open) {
  const hint = h("p.hint");
  let format = FORMATS.find(({ word }) => word === about?.format) ?? FORMATS[0];
  const fewest = Math.max(about?.round ?? 0, 1);
  const rounds = { min: fewest, max: 30, placeholder: "Automatic" };
  const formats = h("div.stack", choices("Format", FORMATS, format, choose), hint);
  /** @type {Record<string, Setting>} */
  const settings = {
    format: { element: formats, word: () => format.word },
    rules: rulesField(session, Boolean(about)),
    rounds: numberField(
      "Rounds",
      "rounds",
      rounds,
      about?.format === "swiss" ? about.rounds : undefined,
    ),
    games: numberField("Best of", "games", { min: 1, max: 99, step: 2 }, about?.gamesEach ?? 1),
    pause: timeField("Pause between rounds", "pause", "30 s", about?.pause),
    wait: timeField("Wait for a no-show", "wait", "2 min", about?.wait),
    limit: timeField("Longest game", "limit", "30 min", about?.limit),
    third: checkField("Play for third place", "third", about?.third),
    rated: checkField("Rated", "rated", about?.rated, "classic rules only"),
    private: checkField("Only for those who have the link or code", "private", about?.private),
  };

  /** @param {typeof format} chosen */
  function choose(chosen) {
    format = chosen;
    hint.textContent = format.about;
    for (const [key, { element }] of Object.entries(settings)) {
      const onlyFor = { rounds: "swiss", third: "knockout" }[key] ?? format.word;
      element.hidden = onlyFor !== format.word || !(open?.includes(key) ?? true);
    }
  }

  /** @param {string} keys */
  const elements = (keys) => keys.split(" ").map((key) => settings[key].element);
  choose(format);
  return {
    elements: [
      elements("format rules"),
      h("div.fields", elements("rounds games pause wait limit")),
      h("div", elements("third rated private")),
    ],
    /** For HOST or SET. */
    words: () =>
      Object.values(settings)
        .map(({ element, word }) => (element.hidden ? "" : word()))
        .filter(Boolean)
        .join(" "),
  };
}
