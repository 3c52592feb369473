// The form that opens a tournament.

/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { nameField } from "../components/name-field.js";
import { ratedBox, rulesPicker } from "../components/rules-picker.js";
import { choices, field, serverForm } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { readSeconds } from "../model/durations.js";
import { writeRules } from "../model/rules.js";
import { formatName } from "../model/tournament-wording.js";
import { Refusal } from "../net/connection.js";
import { ofKind } from "../net/protocol.js";
import { setPhraseDue } from "../net/saved-names.js";
import { to } from "../routes.js";

const FORMATS = Object.entries({
  swiss: "Everybody plays each round, against somebody with a like score. Latecomers can enter.",
  "round-robin": "Everybody plays everybody. It suits up to about eight players.",
  knockout: "Whoever loses is out. The best-rated players are kept apart until the end.",
}).map(([word, about]) => ({ word, about, name: formatName(word) }));

/** @type {(label: string, key: string, placeholder: string) => {element: HTMLElement, word(): string}} */
function timeField(label, key, placeholder) {
  const input = h("input", { placeholder });
  function word() {
    const seconds = readSeconds(input.value);
    if (seconds !== null) return `${key}=${seconds}`;
    if (!input.value.trim()) return "";
    input.focus();
    throw new Refusal("malformed", `${label}: write a time such as 90, 5m or 2h`);
  }
  return { element: field(label, input), word };
}

/** @param {Session} session */
function hostForm(session) {
  const { account } = session;
  const [name, rules, rated] = [nameField(session), rulesPicker(session), ratedBox(session)];
  const rounds = h("input", { type: "number", min: 1, max: 30, placeholder: "Automatic" });
  const games = h("input", { type: "number", min: 1, max: 99, step: 2, value: 1, required: true });
  const pause = timeField("Pause between rounds", "pause", "30 s");
  const wait = timeField("Wait for a no-show", "wait", "Two turns");
  const unlisted = h("input", { type: "checkbox" });
  const about = h("p.hint");
  let format = FORMATS[0];

  /** @param {typeof format} chosen */
  function choose(chosen) {
    format = chosen;
    about.textContent = format.about;
    rounds.disabled = format.word !== "swiss";
  }

  async function open() {
    const words = [
      format.word,
      !rounds.disabled && rounds.value && `rounds=${rounds.valueAsNumber}`,
      `games=${games.valueAsNumber}`,
      ...[pause, wait, rated].map((each) => each.word()),
      unlisted.checked && "private",
      writeRules(rules.chosen()),
    ];
    if (!account.isNamed && (await name.take())) setPhraseDue(true);
    const answer = await session.command(`HOST ${words.filter(Boolean).join(" ")}`);
    location.replace(to("tournament", ofKind("TOURNAMENT", answer)[0].code));
  }

  choose(format);
  const numbers = [field("Rounds", rounds), field("Best of", games), pause.element, wait.element];
  return serverForm(
    open,
    [
      !account.isNamed && field("Your name", name.input),
      choices("Format", FORMATS, format, choose),
      about,
      rules.element,
      h("div.fields", numbers),
      h(
        "div",
        rated.element,
        h("label.check", unlisted, "Only for those who have the link or code"),
      ),
    ],
    h("button.button.primary", "Open the tournament"),
  );
}

/** @param {Visit} visit */
export function hostScreen({ session }) {
  const card = h("section.card");
  session.online().then(() => show(card, hostForm(session)));
  return h("div.page", h("h1", "Host a tournament"), card);
}
