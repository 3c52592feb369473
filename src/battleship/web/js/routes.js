// Every address is a fragment, so links work wherever the page is served from.

/** @import { Session } from "./net/session.js" */

/**
 * What a screen is given. `name` is its route's, and `signal` is aborted when it is left.
 * @typedef {{session: Session, name: string, signal: AbortSignal}} Visit
 */

const ROUTES = [
  /^(game|watch)\/([a-z0-9]{1,16})$/i,
  /^(replay)\/([a-z0-9]{1,16})(?:\/(\d+))?$/i,
  /^(history)(?:\/([^\s=/]{1,64}))?$/i,
  /^(ranking|)$/i,
];

/** @param {(string | number)[]} parts */
export const to = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
/** @param {string} fragment */
export const absolute = (fragment) => new URL(fragment, location.href).href;

/** The screen's name and its arguments, or null. */
export function currentRoute() {
  try {
    const path = decodeURIComponent(location.hash).replace(/^#\/?|\/$/g, "");
    const match = ROUTES.map((route) => route.exec(path)).find(Boolean);
    if (!match) return null;
    const [, name, ...parts] = match;
    return [name.toLowerCase(), ...parts];
  } catch {
    return null;
  }
}
