// Every address is a fragment, so links work wherever the page is served from.

/** @import { Session } from "./net/session.js" */
// @ts-expect-error: the server writes this module
// biome-ignore lint/correctness/noUnresolvedImports: the server writes this module
import { publicUrl, terminal } from "./terminal.js";

/**
 * What a screen is given. `name` is its route's, and `signal` is aborted when it is left.
 * @typedef {{session: Session, name: string, signal: AbortSignal}} Visit
 */

export const SOCKET_URL = new URL("ws", location.href).href.replace(/^http/, "ws");

const ROUTES = [
  /^(game|watch|tournament|projector)\/([a-z0-9]{1,16})$/i,
  /^(replay|review)\/([a-z0-9]{1,16})(?:\/(\d+))?$/i,
  /^(history|moderate)(?:\/([^\s=/]{1,64}))?$/i,
  /^(sign-in)(?:\/([^\s=/]{1,64})\/([\w-]{1,128}))?$/i,
  /^(ranking|tournaments|host|)$/i,
];

/** @param {(string | number)[]} parts */
export const to = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
/** @param {string} fragment as a link for other people */
export const absolute = (fragment) => new URL(fragment, publicUrl ?? location.href).href;
export const isOnlyLocal = () => /^(localhost$|127\.|\[::1\])/.test(new URL(absolute("")).hostname);

/** What a friend with a terminal gives to `--server`, if the server has a port for them. */
export const terminalServer = () =>
  terminal.port &&
  `${terminal.tls ? "tls://" : ""}${new URL(absolute("")).hostname}:${terminal.port}`;

/**
 * The screen's name and its arguments, or null.
 * @param {string} link
 */
export function routeOf(link) {
  try {
    const path = decodeURIComponent(link.replace(/^[^#]*#/, "")).replace(/^\/|\/$/g, "");
    const match = ROUTES.map((route) => route.exec(path)).find(Boolean);
    if (!match) return null;
    const [, name, ...parts] = match;
    return [name.toLowerCase(), ...parts];
  } catch {
    return null;
  }
}

export const currentRoute = () => routeOf(location.hash);

/** The code of the game that the address names, or null. */
export function gameOnScreen() {
  const [name, code] = currentRoute() ?? [];
  return name === "game" || name === "watch" ? code.toUpperCase() : null;
}
