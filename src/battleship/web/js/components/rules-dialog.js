// The rules form. The server checks it as it is filled in, and names the unnamed ships.

/** @import { Attributes } from "../dom.js" */
/** @import { Rules, ShipKind } from "../model/rules.js" */
/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
import { icon } from "../art/icons.js";
import { shipArt } from "../art/ships.js";
import { button, h, show } from "../dom.js";
import { isShotCount, writeRules } from "../model/rules.js";
import { capitalise, describeRules } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { errorText } from "./messages.js";
import { closeButton, field, form, iconButton, openDialog } from "./widgets.js";

const TYPES = ["Dinghy", "Scoutship", "Transport", "Submarine", "Battleship", "Carrier"];
const CHECK_AFTER = 250;

/** @type {(value: unknown, min: number, max: number, more?: Attributes) => HTMLInputElement} */
const number = (value, min, max, more = {}) =>
  h("input", { type: "number", inputmode: "numeric", required: true, value, min, max, ...more });

/**
 * Its value is a rule's name, or empty for a fixed number.
 * @param {Message[]} shotRules
 * @param {string} chosen
 */
function shotRuleSelect(shotRules, chosen) {
  const labels = new Map([["", "A fixed number a turn"]]);
  for (const { name, description } of shotRules)
    labels.set(name, `${capitalise(name)}: ${description}`);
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
    const length = number(ship.length, 1, 26, { "aria-label": "Ship’s length" });
    // These characters would end the name, and the rest would be read as another rule.
    const read = () => ({
      name: name.value.trim().replace(/[\s,:=]+/g, "-"),
      length: Number(length.value),
    });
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
  const rows = number(rules.rows, 1, 26);
  const cols = number(rules.cols, 1, 26);
  const players = number(rules.players, 2, 8);
  const clock = number(rules.clock, 1, 86400, { required: false, placeholder: "No clock" });
  const count = number(fixed ? rules.shots : 1, 1, 676);
  const firing = shotRuleSelect(session.options.shotRules, fixed ? "" : rules.shots);
  const touch = h("input", { type: "checkbox", checked: rules.touch });
  const fleet = fleetEditor(rules.fleet, changed);
  const verdict = h("p.verdict", { role: "status" }, describeRules(rules, session.options));
  let timer = 0;

  function changed() {
    count.disabled = firing.value !== "";
    clearTimeout(timer);
    timer = setTimeout(check, CHECK_AFTER);
  }

  async function check() {
    clearTimeout(timer);
    const words = writeRules({
      rows: Number(rows.value),
      cols: Number(cols.value),
      fleet: fleet.read(),
      shots: count.disabled ? firing.value : String(Number(count.value)),
      touch: touch.checked,
      players: Number(players.value),
      clock: clock.value ? Number(clock.value) : null,
    });
    try {
      const checked = ofKind("RULES", await session.query(`RULES ${words}`, "RULES"))[0].rules;
      verdict.textContent = describeRules(checked, session.options);
      verdict.classList.remove("problem");
      return checked;
    } catch (error) {
      verdict.textContent = errorText(error);
      verdict.classList.add("problem");
      return null;
    }
  }

  async function save() {
    const checked = await check();
    if (!checked) return;
    dialog.close();
    onchoose(checked);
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
        field("Seconds a turn", clock),
        h("div.wide", field("Shot rule", firing)),
        field("Shots a turn", count),
      ),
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
