// The buttons for sound and theme.

/** @import { IconName } from "../art/icons.js" */
/** @import { Child } from "../dom.js" */
import { icon } from "../art/icons.js";
import { show } from "../dom.js";
import { isMuted, toggleMute } from "../sound.js";
import { isDark, SYSTEM_DARK, toggleTheme } from "../theme.js";
import { iconButton } from "./widgets.js";

/** @param {AbortSignal} [signal] */
export function preferenceButtons(signal) {
  /** @type {(label: string, isOn: () => boolean, flip: () => void, icons: IconName[]) => Child} */
  function toggle(label, isOn, flip, [off, on]) {
    const element = iconButton(off, label, flip, ".quiet");
    const render = () => {
      const pressed = String(isOn());
      if (element.getAttribute("aria-pressed") === pressed) return;
      element.setAttribute("aria-pressed", pressed);
      show(element, icon(isOn() ? on : off));
    };
    // Any click, since the header and a game's sheet each have these buttons.
    for (const type of ["click", "storage"]) addEventListener(type, render, { signal });
    SYSTEM_DARK.addEventListener("change", render, { signal });
    render();
    return element;
  }
  return [
    toggle("Mute", isMuted, toggleMute, ["sound", "muted"]),
    toggle("Dark theme", isDark, toggleTheme, ["moon", "sun"]),
  ];
}
