// The rules form. The server checks it as it is filled in, and names the unnamed ships.

/** @import { Attributes } from "../dom.js" */
/** @import { Rules, ShipKind } from "../model/rules.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { button, h, show } from "../dom.js";
import { DAY, readSeconds, writeSeconds } from "../model/durations.js";
import { isShotCount, writeRules } from "../model/rules.js";
import { capitalise, describeRules } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { errorText } from "./messages.js";
import { closeButton, field, form, iconButton, openDialog } from "./widgets.js";

const TYPES = ["Dinghy", "Scoutship", "Transport", "Submarine", "Battleship", "Carrier"];
const CHECK_AFTER = 250;
const LONGEST_TURN = 14 * DAY;

/**
 * An input that says `advice` whenever it is not valid.
 * @type {(attributes: Attributes, advice: string, isValid: (text: string) => unknown) =>
 *   HTMLInputElement}
 */
function checked(attributes, advice, isValid) {
  const input = h("input", attributes);
  input.addEventListener("input", () => {
    input.setCustomValidity(isValid(input.value) ? "" : advice);
    input.ariaInvalid = String(!input.validity.valid);
  });
  return input;
}

/** @type {(what: string, value: unknown, min: number, max: number) => HTMLInputElement} */
const number = (what, value, min, max) =>
  checked(
    { type: "number", inputmode: "numeric", value, min, max },
    `${what} must be a whole number from ${min} to ${max}.`,
    (text) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max,
  );

/** @param {number | null} seconds */
const turnTime = (seconds) =>
  checked(
    { value: seconds && writeSeconds(seconds), placeholder: "No clock" },
    "A turn lasts from 1 second to 14 days: write 45, 5m, 24h or 3d, or nothing for no clock.",
    (text) => {
      const given = readSeconds(text);
      return !text.trim() || (given && given <= LONGEST_TURN);
    },
  );

/**
 * A ship's name is one word. It is changed as it is typed, so that the change is seen.
 * @param {HTMLInputElement} input
 */
function keepToOneWord(input) {
  const { value, selectionStart } = input;
  const word = value.replace(/[\s,:=]/g, "-").replace(/[‘’]/g, "'");
  if (word === value) return;
  input.value = word;
  input.setSelectionRange(selectionStart, selectionStart);
}

/** @param {Message} rule */
const ruleLabel = ({ name, description }) => `${capitalise(name)}: ${description}`;

/**
 * Its value is a rule's name, or empty for the `usual` one.
 * @param {string} usual
 * @param {Message[]} others
 * @param {string} chosen
 */
function ruleSelect(usual, others, chosen) {
  const labels = new Map([["", usual]]);
  for (const rule of others) labels.set(rule.name, ruleLabel(rule));
  // Saved rules may name one that the server has dropped. It stays chosen, and the server says so.
  if (!labels.has(chosen)) labels.set(chosen, capitalise(chosen));
  /** @param {[string, string]} entry */
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", [...labels].map(option));
}

/**
 * @param {ShipKind[]} fleet
 * @param {() => void} changed
 */
function fleetEditor(fleet, changed) {
  const list = h("ul.fleet-editor");
  const ships = new Set();
  const addButton = button(".small", () => addAndFocus(), icon("plus"), "Add a ship");

  /** @param {ShipKind} ship */
  function add(ship) {
    const name = h("input", {
      value: ship.name,
      maxlength: 20,
      list: "ship-types",
      placeholder: "Any name",
      "aria-label": "Ship’s name",
    });
    name.addEventListener("input", () => keepToOneWord(name));
    const length = number("A ship’s length", ship.length, 1, 26);
    length.ariaLabel = "Ship’s length";
    const read = () => ({ name: name.value.replace(/^-+|-+$/g, ""), length: Number(length.value) });
    const picture = h("span.picture", shipArt(ship));
    const oninput = () => length.validity.valid && show(picture, shipArt(read()));
    const remove = iconButton("cross", "Remove this ship", () => {
      ships.delete(read);
      row.remove();
      addButton.focus();
      changed();
    });
    const row = h("li", { oninput }, picture, name, length, remove);
    ships.add(read);
    list.append(row);
    return name;
  }

  function addAndFocus() {
    add({ name: "", length: 3 }).focus();
    changed();
  }

  for (const ship of fleet) add(ship);
  const types = h(
    "datalist",
    { id: "ship-types" },
    TYPES.map((value) => h("option", { value })),
  );
  return {
    element: h(
      "fieldset",
      h("legend", "Fleet: each ship’s name and length"),
      list,
      addButton,
      types,
    ),
    read: () => [...ships].map((read) => read()),
  };
}

/**
 * @param {Session} session
 * @param {Rules} rules
 * @param {(rules: Rules) => void} onchoose
 */
export function openRulesDialog(session, rules, onchoose) {
  const fixed = isShotCount(rules.shots);
  const rows = number("Rows", rules.rows, 1, 26);
  const cols = number("Columns", rules.cols, 1, 26);
  const players = number("Players", rules.players, 2, 8);
  const clock = turnTime(rules.clock);
  const count = number("Shots a turn", fixed ? rules.shots : 1, 1, 676);
  const { shotRules, tellRules } = session.options;
  const firing = ruleSelect("A fixed number a turn", shotRules, fixed ? "" : rules.shots);
  const telling = ruleSelect(ruleLabel(tellRules[0]), tellRules.slice(1), rules.tell ?? "");
  const touch = h("input", { type: "checkbox", checked: rules.touch });
  const fleet = fleetEditor(rules.fleet, changed);
  const verdict = h("p.verdict", { role: "status" }, describeRules(rules, session.options));
  let timer = 0;

  function changed() {
    count.disabled = firing.value !== "";
    clearTimeout(timer);
    timer = setTimeout(check, CHECK_AFTER);
  }

  /** @param {string} text */
  function complain(text) {
    verdict.textContent = text;
    verdict.classList.add("problem");
    return null;
  }

  async function check() {
    clearTimeout(timer);
    /** @type {HTMLInputElement | null} */
    const wrong = dialog.querySelector("input:invalid");
    if (wrong) return complain(wrong.validationMessage);
    const ships = fleet.read();
    if (!ships.length) return complain("A fleet needs at least one ship.");
    const words = writeRules({
      rows: Number(rows.value),
      cols: Number(cols.value),
      fleet: ships,
      shots: count.disabled ? firing.value : String(Number(count.value)),
      touch: touch.checked,
      players: Number(players.value),
      clock: readSeconds(clock.value),
      tell: telling.value,
    });
    try {
      const full = ofKind("RULES", await session.command(`RULES ${words}`))[0].rules;
      verdict.textContent = describeRules(full, session.options);
      verdict.classList.remove("problem");
      return full;
    } catch (error) {
      return complain(errorText(error));
    }
  }

  async function save() {
    const full = await check();
    if (!full || !dialog.open) return;
    dialog.close();
    onchoose(full);
  }

  count.disabled = !fixed;
  const dialog = openDialog(
    "Your own rules",
    form(
      ".stack",
      save,
      h(
        "div.fields",
        field("Rows", rows),
        field("Columns", cols),
        field("Players", players),
        field("Time a turn", clock),
        h("div.wide", field("Shot rule", firing)),
        field("Shots a turn", count),
      ),
      field("What a shot tells", telling),
      h("label.check", touch, "Ships may touch"),
      fleet.element,
      h(
        "div.dialog-foot",
        verdict,
        h("div.actions", closeButton("Cancel"), h("button.button.primary", "Use these rules")),
      ),
    ),
  );
  dialog.addEventListener("input", changed);
}
