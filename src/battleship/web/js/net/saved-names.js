// The names whose tokens this browser keeps. The first is the one in use.

import { browserStorage } from "../storage.js";

/**
 * `own` is set if the token was made for this browser. Earlier releases shared one among devices.
 * @typedef {{name: string, token: string, own?: boolean}} Saved
 */

/** @type {() => Saved[]} */
export const all = () => browserStorage.get("names") ?? [];
/** @type {(one: string, other: string) => boolean} */
export const same = (one, other) => one.toLowerCase() === other.toLowerCase();
/** @param {string} name */
export const isGuest = (name) => name.startsWith("guest-");
export const current = () => all().at(0) ?? null;
/** @type {() => Saved[]} Those that have been signed out, until the server has revoked them. */
export const toRevoke = () => browserStorage.get("to-revoke") ?? [];
/** @type {(entries: Saved[], token: string) => Saved[]} */
const without = (entries, token) => entries.filter((entry) => entry.token !== token);

/** @param {Saved} entry */
export function save({ name, token }) {
  const { own } = all().find((entry) => entry.token === token) ?? { own: true };
  const others = all().filter(
    (entry) => !same(entry.name, name) && !isGuest(entry.name) && entry.token !== token,
  );
  browserStorage.set("names", [{ name, token, own }, ...others]);
}

/** @param {string} name what the player in use is called now */
export function rename(name) {
  const saved = current();
  if (saved && saved.name !== name) save({ ...saved, name });
}

/** @param {Saved} entry */
export function signOut(entry) {
  browserStorage.set("to-revoke", [...toRevoke(), entry]);
  browserStorage.set("names", without(all(), entry.token));
}

/** @param {Saved} entry */
export const revoked = ({ token }) => browserStorage.set("to-revoke", without(toRevoke(), token));

/** Whether the lobby should offer a recovery phrase. */
export const isPhraseDue = () => Boolean(browserStorage.get("link-due"));
/** @param {boolean} due */
export const setPhraseDue = (due) => browserStorage.set("link-due", due);
