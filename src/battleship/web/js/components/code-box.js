// Where a code from a friend or a projector is typed.

import { h } from "../dom.js";
import { routeOf, to } from "../routes.js";
import { toast } from "./messages.js";
import { form } from "./widgets.js";

const TOURNAMENT_CODE_LENGTHS = [5, 9];

export function codeBox() {
  const code = h("input.code", {
    required: true,
    placeholder: "Type a code",
    "aria-label": "Code to join or watch",
    autocomplete: "off",
    autocapitalize: "characters",
  });

  function go() {
    const typed = code.value.trim();
    const screen = TOURNAMENT_CODE_LENGTHS.includes(typed.length) ? "tournament" : "game";
    // A whole message from a friend may have been pasted.
    const route = routeOf(/#\/\S*\w/.exec(typed)?.[0] ?? to(screen, typed));
    if (route) location.assign(to(...route.filter(Boolean)));
    else toast("That is neither a code nor a link to a game or tournament.");
  }

  return form(".joined.code-box", go, code, h("button.button", "Go"));
}
