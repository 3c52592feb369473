// The row of buttons that is always in sight. It has room for three on a small phone.

/** @import { IconName } from "../art/icons.js" */
import { icon } from "../art/icons.js";
import { showError } from "../components/messages.js";
import { ignorePressesBriefly } from "../components/presses.js";
import { h, show } from "../dom.js";

/**
 * A button if it has `run`, a link if it has `href`, and otherwise a few words in a button's place.
 * @typedef {object} Action
 * @property {string} id An action that keeps its id keeps its element, and so the focus.
 * @property {string} label
 * @property {() => unknown} [run] It is not run again while a promise that it gave is pending.
 * @property {string} [href]
 * @property {IconName} [icon]
 * @property {string} [key] The key that does the same, to be shown.
 * @property {boolean} [primary]
 * @property {boolean} [minor] Whether its icon will do, in a row that is short of room.
 * @property {boolean} [disabled] Only how it looks: `run` can then say what is missing.
 * @property {boolean} [harmless] Whether it may appear under a finger that is about to press.
 */

class Control {
  #shown = "";
  #running = false;

  /** @param {Action} action */
  constructor(action) {
    this.action = action;
    const { run, href } = action;
    /** @type {HTMLElement} */
    this.element = run
      ? h("button.button", { type: "button", onclick: () => this.#run() })
      : h(href ? "a.button" : "p.in-place-of-button");
  }

  /** @param {Action} action */
  update(action) {
    this.action = action;
    if (JSON.stringify(action) === this.#shown) return;
    this.#shown = JSON.stringify(action);
    const { element } = this;
    const { label, key, href, primary = false, disabled = false } = action;
    element.classList.toggle("primary", primary);
    element.classList.toggle("minor", Boolean(action.minor));
    if (action.run) element.setAttribute("aria-disabled", String(disabled));
    if (href) element.setAttribute("href", href);
    if (key) element.setAttribute("aria-keyshortcuts", key);
    const keyCap = key && h("kbd.keys", { "aria-hidden": "true" }, key);
    show(element, action.icon && icon(action.icon), h("span", label), keyCap);
  }

  async #run() {
    if (this.#running) return;
    this.#running = true;
    try {
      await this.action.run?.();
    } catch (error) {
      showError(error);
    } finally {
      this.#running = false;
    }
  }
}

/** @param {() => void} onFocusLost called when the button that had the focus has gone */
export function actionRow(onFocusLost) {
  const element = h("div.action-row");
  /** @type {Map<string, Control>} */
  const controls = new Map();
  return {
    element,
    focus: () => [...controls.values()].find(({ action }) => action.primary)?.element.focus(),
    /** @param {Action[]} actions */
    show(actions) {
      const hadFocus = element.contains(document.activeElement);
      for (const [id, control] of controls) {
        if (actions.some((action) => action.id === id)) continue;
        control.element.remove();
        controls.delete(id);
      }
      for (const [place, action] of actions.entries()) {
        const control = controls.get(action.id) ?? new Control(action);
        control.update(action);
        if (controls.has(action.id)) continue;
        controls.set(action.id, control);
        element.insertBefore(control.element, element.children[place] ?? null);
        if ((action.run || action.href) && !action.harmless) ignorePressesBriefly();
      }
      if (hadFocus && !element.contains(document.activeElement)) onFocusLost();
    },
  };
}
