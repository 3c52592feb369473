// Fails if the page uses anything that the oldest browsers lack. `make lint-js` runs it, with the
// style sheet, as the server sends it, on standard input.

import { deepEqual } from "node:assert";
import { readFileSync } from "node:fs";
import ts from "typescript";
import { scriptUses } from "./scripts.js";
import { styleUses } from "./styles.js";
import { lacking } from "./support.js";

const WEB = "src/battleship/web";
const ADVICE = `Write media queries with min-, max- and commas. Put what is optional inside @supports, ask
for it with ?. or "name" in, or list it in tests/web/compat/support.js.`;
const OPTIONS = { allowJs: true, checkJs: true, strict: true, target: ts.ScriptTarget.ESNext };

function markupUses(text) {
  return [...text.matchAll(/<([a-z][a-z0-9]*)([^>]*)>/g)].flatMap(([, tag, rest]) => {
    const element = `html.elements.${tag}`;
    const attributes = [...rest.matchAll(/([a-z-]+)(?:="([^"]*)")?/g)].flatMap(([, name, value]) => [
      `html.global_attributes.${name}`,
      `${element}.${name}`,
      `${element}.${name}.${value}`,
    ]);
    return [element, ...attributes].map((feature) => ({ feature, where: `<${tag}>` }));
  });
}

const tooNew = (uses) => uses.filter(({ feature, prefixed }) => lacking(feature, prefixed).length);
const usesOf = (scripts, styles, markup) => [
  ...scriptUses(scripts, OPTIONS),
  ...styleUses(styles),
  ...markupUses(markup),
];

// A change in the data's names must not make the check blind.
const samples = usesOf(
  ["tests/web/compat/too-new.js"],
  "a { & b { width: round(1lh, 1px); color: light-dark(red, color-mix(in srgb, red, tan)) } }" +
    "@media not (min-width: 1px) {}",
  "<div popover>",
);
deepEqual(
  [...new Set(tooNew(samples).map(({ feature }) => feature.split(".").at(-1)))].join(" "),
  "any_static groupBy togglePopover lookbehind_assertion union popover-open range_syntax" +
    " nesting round lh light-dark color-mix or_syntax popover",
);

const page = usesOf(
  ts.sys.readDirectory(WEB, [".js"]),
  readFileSync(0, "utf8"),
  readFileSync(`${WEB}/index.html`, "utf8"),
);
const faults = tooNew(page).map(
  ({ feature, where }) => `${where}: ${feature} is not in ${lacking(feature).join(", ")}`,
);
for (const fault of new Set(faults)) console.error(fault);
if (faults.length) console.error(ADVICE);
process.exitCode = faults.length ? 1 : 0;
