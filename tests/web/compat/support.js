// Which of the oldest browsers lack a feature, by MDN's browser-compatibility data.

import { createRequire } from "node:module";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

// The same as OLDEST_BROWSERS in server/ports/page.py.
const OLDEST = { safari_ios: 16, safari: 16, chrome: 110, chrome_android: 110, firefox: 121 };

/** Features that the page uses where they exist, and what happens where they do not. */
const OPTIONAL = {
  "api.PushSubscription": "there is then none to use",
  "api.Touch": "a Mac has no touch screen",
  "api.TouchEvent": "a Mac has no touch screen",
  "api.TouchList": "a Mac has no touch screen",
  "css.properties.cursor": "a phone has no pointer",
  "css.properties.mask-clip": "only its default is used",
  "css.properties.mask-origin": "only its default is used",
  "css.properties.mask-mode": "only its default is used",
  "css.properties.mask-composite": "Lightning CSS adds the -webkit- form",
  "css.properties.align-content.safe": "it works in a grid, and a flex box is still centred",
  "html.elements.meta.name": "it is for phones",
  "html.elements.link.rel": "icons and hints",
  "css.at-rules.property": "a board's cell size is worked out more often",
  "css.properties.scrollbar-width": "the usual scroll bar",
  "css.properties.forced-color-adjust": "such a browser forces no colours",
  "css.properties.-webkit-tap-highlight-color": "such a browser draws no highlight",
  "css.properties.text-wrap": "lines break as usual",
  "html.elements.script.blocking": "a chosen theme comes a moment late",
};

/** Nobody lacks what the data does not list. `prefixed` says if the -webkit- form is there too. */
export function lacking(feature, prefixed = false) {
  const support = feature.split(".").reduce((node, key) => node?.[key], data)?.__compat?.support;
  const isOptional = Object.keys(OPTIONAL).some((name) => `${feature}.`.startsWith(`${name}.`));
  if (!support || isOptional) return [];
  const works = (oldest) => (how) =>
    how.version_added &&
    version(how.version_added) <= oldest &&
    !(how.version_removed && version(how.version_removed) <= oldest) &&
    !(how.flags || how.alternative_name || (how.prefix && !prefixed));
  return Object.entries(OLDEST)
    .filter(([browser, oldest]) => ![support[browser]].flat().some(works(oldest)))
    .map(([browser, oldest]) => `${browser} ${oldest}`);
}

const version = (text) => Number.parseFloat(text.replace("≤", ""));

/** Every feature under `path` that has this name, at any depth. */
export function named(path, name) {
  const node = path.split(".").reduce((parent, key) => parent[key], data);
  return Object.keys(node)
    .filter((key) => key !== "__compat")
    .flatMap((key) => (key === name ? `${path}.${key}` : named(`${path}.${key}`, name)));
}
