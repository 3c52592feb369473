// Light or dark: the system's choice until the player makes one. Loaded before the first paint.

import { browserStorage } from "./storage.js";

export const SYSTEM_DARK = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

export const isDark = () =>
  root.dataset.theme ? root.dataset.theme === "dark" : SYSTEM_DARK.matches;

export function toggleTheme() {
  root.dataset.theme = isDark() ? "light" : "dark";
  browserStorage.set("theme", root.dataset.theme);
}

root.dataset.theme = browserStorage.get("theme") ?? "";
