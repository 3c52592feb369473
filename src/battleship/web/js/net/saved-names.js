// The names that this browser has had, with their tokens. The first is the one in use.

import { browserStorage } from "../storage.js";

/** @type {() => {name: string, token: string}[]} */
const all = () => browserStorage.get("names") ?? [];
/** @type {(one: string, other: string) => boolean} */
const same = (one, other) => one.toLowerCase() === other.toLowerCase();

/** @param {string} name */
export const isGuest = (name) => name.startsWith("guest-");
export const current = () => all().at(0) ?? null;
/** @param {string} name */
export const tokenOf = (name) => all().find((entry) => same(entry.name, name))?.token;

/** @param {{name: string, token: string}} entry */
export function save({ name, token }) {
  const others = all().filter((entry) => !same(entry.name, name) && !isGuest(entry.name));
  browserStorage.set("names", [{ name, token }, ...others]);
}
