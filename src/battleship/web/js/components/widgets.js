// Small pieces that several screens use.

/** @import { IconName } from "../art/icons.js" */
/** @import { Child, Children } from "../dom.js" */
import { flag } from "../art/flags.js";
import { icon } from "../art/icons.js";
import { button, h } from "../dom.js";
import { capitalise } from "../model/wording.js";
import { absolute, to } from "../routes.js";
import { errorText, showError, toast } from "./messages.js";
import { showModal } from "./modal.js";
import { ignorePressesBriefly } from "./presses.js";

/** @param {string} name */
export const player = (name) => h("span.player", flag(name), h("bdi", { title: name }, name));
/** @param {string} name */
export const playerLink = (name) => h("a.player-link", { href: to("history", name) }, player(name));
/** @param {string[]} names */
export const players = (names) => h("span.players", names.map(player));
/** @type {(label: string, control: Child) => HTMLElement} */
export const field = (label, control) => h("label.field", h("span", label), control);
export const toLobby = (classes = "") =>
  h(`a.button${classes}`, { href: to() }, "Back to the lobby");

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 */
export function iconButton(name, label, onclick, classes = "") {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return h(`button.button.square${classes}`, attributes, icon(name));
}

/** @type {(title: string, text: Child, ...actions: Children) => HTMLElement} */
export const notice = (title, text, ...actions) =>
  h("section.card.notice", h("h1", title), h("p", text), h("div.actions", actions));

/**
 * Radio buttons drawn as one bar. Each option is shown by its `name`.
 * @template {{name: string}} Option
 * @param {string} name
 * @param {Option[]} options
 * @param {Option | undefined} chosen
 * @param {(option: Option) => void} onchoose
 */
export function choices(name, options, chosen, onchoose) {
  const radios = options.map((option) => {
    const onchange = () => onchoose(option);
    const radio = h("input", { type: "radio", name, checked: option === chosen, onchange });
    return h("label", radio, h("span", capitalise(option.name)));
  });
  return h("div.choices", { role: "radiogroup", "aria-label": name }, radios);
}

/**
 * A form that runs `action` in place of being sent anywhere.
 * @param {string} classes
 * @param {() => unknown} action
 * @param {Children} children
 */
export function form(classes, action, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return h(`form${classes}`, { onsubmit }, children);
}

/**
 * `action`, except while a promise that it gave is pending.
 * @param {() => Promise<unknown>} action
 * @param {(error: unknown) => void} onerror
 */
function oneAtATime(action, onerror) {
  let running = false;
  return async () => {
    if (running) return;
    running = true;
    await action().catch(onerror);
    running = false;
  };
}

/**
 * A button that asks the server for something, once however fast it is pressed.
 * @type {(classes: string, action: () => Promise<unknown>, ...children: Children) => HTMLElement}
 */
export const actionButton = (classes, action, ...children) =>
  button(classes, oneAtATime(action, showError), children);

/**
 * A form that asks the server for something, and shows a refusal above its buttons.
 * @type {(action: () => Promise<unknown>, fields: Child, buttons: Child) => HTMLElement}
 */
export function serverForm(action, fields, buttons) {
  const problem = h("p.problem", { role: "alert" });
  const submit = oneAtATime(
    () => {
      problem.textContent = "";
      return action();
    },
    (error) => problem.append(errorText(error)),
  );
  return form(".stack", submit, fields, problem, h("div.actions", buttons));
}

/**
 * A head that begins with `+` is left out on a phone, and one with `-` is only for screen readers.
 * @type {(heads: string[], rows: Child) => HTMLElement}
 */
export function table(heads, rows) {
  /** @param {string} text */
  function head(text) {
    const label =
      text[0] === "-" ? h("span.visually-hidden", text.slice(1)) : text.replace("+", "");
    return h(text[0] === "+" ? "th.extra" : "th", { scope: "col" }, label);
  }
  return h("table.ranking", h("thead", h("tr", heads.map(head))), h("tbody", rows));
}

/**
 * Open a modal dialog, which is thrown away once it is closed. A change of screen closes it.
 * @param {string} title
 * @param {Children} children
 */
export function openDialog(title, ...children) {
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog.card",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    children,
  );
  document.body.append(dialog);
  showModal(dialog);
  ignorePressesBriefly();
  dialog.addEventListener("close", ignorePressesBriefly);
  const closed = new AbortController();
  addEventListener("hashchange", () => dialog.close(), { signal: closed.signal });
  dialog.addEventListener("close", () => closed.abort());
  return dialog;
}

/** @param {string} label */
export const closeButton = (label) =>
  button("", ({ target }) => /** @type {Element} */ (target).closest("dialog")?.close(), label);

/**
 * Ask before something that cannot be undone.
 * @type {(title: string, text: string, no: string, yes: string, action: () => unknown) =>
 *   HTMLDialogElement}
 */
export function askFirst(title, text, no, yes, action) {
  async function agree() {
    dialog.close();
    await action();
  }
  const actions = h("div.actions", closeButton(no), actionButton(".primary", agree, yes));
  const dialog = openDialog(title, h("p", text), actions);
  return dialog;
}

/**
 * @param {string} text
 * @param {string} what
 */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP on a local network has no clipboard API.
    /** @param {ClipboardEvent} event */
    const write = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", write);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", write);
    if (!copied) return toast(`Copy this by hand: ${text}`);
  }
  toast(`${what} copied.`);
}

/** @type {(classes: string, label: string, fragment: () => string) => HTMLButtonElement} */
export const copyLink = (classes, label, fragment) =>
  button(classes, () => copy(absolute(fragment()), "Link"), icon("link"), label);
