// The features that scripts use. TypeScript says whose member each name is. A name that is
// followed by `?.` may be missing, and so may one that its file asks for with `"name" in`.

import { relative } from "node:path";
import ts from "typescript";
import { styleUses } from "./styles.js";
import { named } from "./support.js";

const PATTERNS = [
  [/\(\?<[=!]/, "javascript.regular_expressions.lookbehind_assertion"],
  [/\(\?[ims-]+:/, "javascript.regular_expressions.modifier"],
  [/\/[a-z]*v[a-z]*$/, "javascript.builtins.RegExp.unicodeSets"],
];
const OWNERS = { ReadonlyArray: "Array", ReadonlySet: "Set", IteratorObject: "Iterator" };

export function scriptUses(files, options) {
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const isBuiltIn = (symbol) =>
    symbol?.declarations?.some((each) => program.isSourceFileDefaultLibrary(each.getSourceFile()));

  /** The data lists a mixin's members under each interface that has it, so bases count too. */
  function namesOf(type) {
    if (type.isUnionOrIntersection()) return type.types.flatMap(namesOf);
    const bases = (type.target ?? type).getBaseTypes() ?? [];
    return [type.symbol?.name, ...bases.flatMap(namesOf)];
  }

  function member(object, name) {
    const type = checker.getApparentType(checker.getTypeAtLocation(object).getNonNullableType());
    const symbol = type.getProperty(name);
    if (!isBuiltIn(symbol)) return [];
    const declarers = symbol.declarations.map(({ parent }) => parent.name?.text);
    const owners = [...namesOf(type), ...declarers]
      .filter(Boolean)
      .map((owner) => OWNERS[owner] ?? owner.replace(/Constructor$/, ""));
    return [
      `api.${object.getText()}.${name}_static`,
      `javascript.builtins.${object.getText()}.${name}`,
      ...owners.flatMap((owner) => [`api.${owner}.${name}`, `javascript.builtins.${owner}.${name}`]),
    ];
  }

  function featuresOf(node) {
    if (node.parent?.questionDotToken && node.parent.expression === node) return [];
    if (ts.isPropertyAccessExpression(node)) return member(node.expression, node.name.text);
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent)) {
      return member(node.parent, (node.propertyName ?? node.name).getText());
    }
    if (ts.isIdentifier(node) && node.parent.name !== node) {
      const scopes = isBuiltIn(checker.getSymbolAtLocation(node)) ? GLOBAL_SCOPES : [];
      return scopes.map((scope) => `${scope}.${node.text}`);
    }
    if (ts.isRegularExpressionLiteral(node)) {
      return PATTERNS.filter(([form]) => form.test(node.text)).map(([, feature]) => feature);
    }
    if (ts.isStringLiteral(node) && node.parent.expression?.getText() === "matchMedia") {
      return styleUses(`@media ${node.text} {}`).map(({ feature }) => feature);
    }
    if (ts.isStringLiteral(node)) {
      const selectors = [...node.text.matchAll(/:([a-z][a-z-]+)/g)];
      const isQuery = /(querySelector(All)?|matches|closest)$/.test(node.parent.expression?.getText());
      return isQuery ? selectors.flatMap(([, name]) => named("css.selectors", name)) : [];
    }
    if (ts.isClassStaticBlockDeclaration(node)) {
      return ["javascript.classes.static.initialization_blocks"];
    }
    return [];
  }

  const uses = [];
  for (const file of files.map((name) => program.getSourceFile(name))) {
    const asked = [...file.text.matchAll(/"(\w+)" in /g)].map(([, name]) => name.toLowerCase());
    const visit = (node) => {
      for (const feature of featuresOf(node)) {
        if (asked.some((name) => feature.toLowerCase().includes(`.${name}`))) continue;
        const { line } = file.getLineAndCharacterOfPosition(node.getStart());
        uses.push({ feature, where: `${relative(".", file.fileName)}:${line + 1}` });
      }
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  return uses;
}

const GLOBAL_SCOPES = ["api", "api.Window", "javascript.builtins"];
