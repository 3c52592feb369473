// The features that a style sheet uses, outside @supports.

import { generate, parse, walk } from "css-tree";
import { named } from "./support.js";

const UNITS = [
  [/^cq/, "container_query_length_units"],
  [/^dv/, "viewport_percentage_units_dynamic"],
  [/^sv/, "viewport_percentage_units_small"],
  [/^lv/, "viewport_percentage_units_large"],
];

function featuresOf(node, { declaration, atrule }) {
  switch (node.type) {
    case "Atrule":
      return [`css.at-rules.${node.name}`];
    case "Feature":
      return [`css.at-rules.${atrule.name}.${node.name}`];
    case "FeatureRange":
      return [`css.at-rules.${atrule.name}.range_syntax`];
    case "Condition": {
      // `not (…)` came with `or`. Lightning CSS writes `width < 1px` that way.
      const isNew = node.children.some(({ name }) => name === "or" || name === "not");
      return isNew ? [`css.at-rules.${atrule.name}.or_syntax`] : [];
    }
    case "NestingSelector":
      return ["css.selectors.nesting"];
    case "PseudoClassSelector":
    case "PseudoElementSelector":
      return [`css.selectors.${node.name}`];
    case "Nth":
      return node.selector ? ["css.selectors.nth-child.of_syntax"] : [];
    case "Declaration":
      return [`css.properties.${node.property}`];
    case "Identifier":
      return declaration ? [`css.properties.${declaration.property}.${node.name}`] : [];
    case "Function": {
      const relative = node.children.first?.name === "from";
      const [type] = named("css.types", node.name).sort((a, b) => a.length - b.length);
      return type ? [relative ? `${type}.relative_syntax` : type] : [];
    }
    case "Dimension":
      return [`css.types.length.${UNITS.find(([is]) => is.test(node.unit))?.[1] ?? node.unit}`];
    default:
      return [];
  }
}

export function styleUses(text) {
  const uses = [];
  walk(parse(text, { parseCustomProperty: true }), function (node) {
    if (node.type === "Atrule" && node.name === "supports") return walk.skip;
    const property = node.property ?? this.declaration?.property;
    if (property?.startsWith("-webkit-")) return walk.skip;
    const twin = `-webkit-${property}`;
    const prefixed = this.block?.children.some((other) => other.property === twin);
    const { prelude } = this.rule ?? this.atrule ?? {};
    const where = prelude ? generate(prelude) : "the style sheet";
    for (const feature of featuresOf(node, this)) uses.push({ feature, where, prefixed });
  });
  return uses;
}
