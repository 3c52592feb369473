// The names whose tokens this browser keeps. The first is the one in use.

import { browserStorage } from "../storage.js";

/** @typedef {{name: string, token: string}} Saved */

/** @type {() => Saved[]} */
export const all = () => browserStorage.get("names") ?? [];
/** @type {(one: string, other: string) => boolean} */
export const same = (one, other) => one.toLowerCase() === other.toLowerCase();
/** @param {string} name */
export const isGuest = (name) => name.startsWith("guest-");
export const current = () => all().at(0) ?? null;
export const forgetAll = () => browserStorage.set("names", []);

/** @param {Saved} entry */
export function save({ name, token }) {
  const others = all().filter(
    (entry) => !same(entry.name, name) && !isGuest(entry.name) && entry.token !== token,
  );
  browserStorage.set("names", [{ name, token }, ...others]);
}

/** @param {string} name what the player in use is called now */
export function rename(name) {
  const saved = current();
  if (saved && saved.name !== name) save({ ...saved, name });
}

/** @param {Saved} entry */
export function forget({ token }) {
  browserStorage.set(
    "names",
    all().filter((entry) => entry.token !== token),
  );
}
