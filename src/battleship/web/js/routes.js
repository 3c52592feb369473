// Every address is a fragment, so links work wherever the page is served from.

const ROUTES = [
  /^(game|watch)\/([a-z0-9]{1,16})$/i,
  /^(replay)\/([a-z0-9]{1,16})(?:\/(\d+))?$/i,
  /^(history)(?:\/([^\s=/]{1,64}))?$/i,
  /^(ranking|)$/i,
];

export const to = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;
export const absolute = (fragment) => new URL(fragment, location.href).href;

/** The screen's name and its arguments, or null. */
export function currentRoute() {
  try {
    const path = decodeURIComponent(location.hash).replace(/^#\/?|\/$/g, "");
    const [, name, ...parts] = ROUTES.map((route) => route.exec(path)).find(Boolean);
    return [name.toLowerCase(), ...parts];
  } catch {
    return null;
  }
}
