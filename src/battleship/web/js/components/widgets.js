// Small pieces that several screens use.

import { flag } from "../art/flags.js";
import { icon } from "../art/icons.js";
import { button, h } from "../dom.js";
import { capitalise } from "../model/wording.js";
import { absolute, to } from "../routes.js";
import { toast } from "./messages.js";

export const player = (name) => h("span.player", flag(name), h("bdi", { title: name }, name));
export const players = (names) => h("span.players", names.map(player));
export const field = (label, control) => h("label.field", h("span", label), control);
export const toLobby = (classes = "") =>
  h(`a.button${classes}`, { href: to() }, "Back to the lobby");

export function iconButton(name, label, onclick, classes = "") {
  const attributes = { type: "button", "aria-label": label, title: label, onclick };
  return h(`button.button.square${classes}`, attributes, icon(name));
}

export const notice = (title, text, ...actions) =>
  h("section.card.notice", h("h1", title), h("p", text), h("div.actions", actions));

/** Radio buttons drawn as one bar. Each option is shown by its `name`. */
export function choices(name, options, chosen, onchoose) {
  const radios = options.map((option) => {
    const onchange = () => onchoose(option);
    const radio = h("input", { type: "radio", name, checked: option === chosen, onchange });
    return h("label", radio, h("span", capitalise(option.name)));
  });
  return h("div.choices", { role: "radiogroup", "aria-label": name }, radios);
}

/** A form that runs `action` in place of being sent anywhere. */
export function form(classes, action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  return h(`form${classes}`, { onsubmit }, children);
}

/** Open a modal dialog, which is thrown away once it is closed. */
export function openDialog(title, ...children) {
  const dialog = h(
    "dialog.card",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", title),
    children,
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export const closeButton = (label) =>
  button("", ({ target }) => target.closest("dialog").close(), label);

export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Plain HTTP on a local network has no clipboard API.
    const write = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", write);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", write);
    if (!copied) return toast(`Copy this by hand: ${text}`);
  }
  toast(`${what} copied.`);
}

export const copyLink = (classes, label, fragment) =>
  button(classes, () => copy(absolute(fragment()), "Link"), icon("link"), label);
