// The names that this browser has had, with their tokens. The first is the one in use.

import { browserStorage } from "../storage.js";

const all = () => browserStorage.get("names") ?? [];
const same = (one, other) => one.toLowerCase() === other.toLowerCase();

export const isGuest = (name) => name.startsWith("guest-");
export const current = () => all()[0] ?? null;
export const tokenOf = (name) => all().find((entry) => same(entry.name, name))?.token;

export function save({ name, token }) {
  const others = all().filter((entry) => !same(entry.name, name) && !isGuest(entry.name));
  browserStorage.set("names", [{ name, token }, ...others]);
}
