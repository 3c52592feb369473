// The lobby's picture: a warship with signal flags, on waves.

import { h, path, svg } from "../dom.js";
import { flagShapes } from "./flags.js";

/**
 * Flags that spell `word`, hung along a line.
 * @param {string} word
 * @param {number[]} from
 * @param {number[]} to
 */
function flagLine(word, [x1, y1], [x2, y2]) {
  const slope = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const flags = [...word].map((letter, index) => {
    const along = (index + 0.75) / (word.length + 1.5);
    const [x, y] = [x1 + (x2 - x1) * along, y1 + (y2 - y1) * along];
    const transform = `translate(${x} ${y}) rotate(${slope}) scale(.55)`;
    return svg("g", { transform }, flagShapes(letter));
  });
  return [path("rigging", `M${x1} ${y1}L${x2} ${y2}`), flags];
}

function warship() {
  return svg(
    "svg.warship",
    { viewBox: "0 0 560 230" },
    flagLine("BATTLE", [14, 140], [276, 12]),
    flagLine("SHIP", [276, 12], [540, 138]),
    path("rigging", "M14 140V170M540 138V184"),
    path("spar", "M276 10V84M258 40H294M264 26H288M378 96V140M366 108H390"),
    path("guns", "M122 162 70 152M172 146 118 133M432 166 484 157"),
    path("upper", "M304 142 309 92H333L337 142ZM344 142 348 104H368L372 142Z"),
    path("band", "M308 100H334L333 92H309ZM347 111H369L368 104H348Z"),
    path(
      "upper",
      `M112 180V166L122 156H152L158 164V180ZM160 180V160H164V149L173 140H201L207 148V160H214V134
      H228V112H222V98H246V80H240V68H290V80H286V112H298V138H392V156H398V182Z
      M402 184V168L408 160H434L443 169V184Z`,
    ),
    path("shade", "M214 160H398V182H214ZM246 80H286V86H246ZM228 112H298V118H228Z"),
    path("lights", "M246 74H284M228 105H268M224 147H380"),
    path("side", "M6 166Q110 180 240 180H548L540 214Q536 230 510 230H62Q36 204 6 166Z"),
    path("portholes", "M76 192H510"),
  );
}

/** @param {string} layer */
const wave = (layer) =>
  svg(
    `svg.wave.${layer}`,
    { viewBox: "0 0 2400 60", preserveAspectRatio: "none" },
    svg("path", { d: `M0 14q50-18 100 0${"t100 0".repeat(23)}V60H0Z` }),
  );

export const seascape = () =>
  h(
    "div.seascape",
    { "aria-hidden": "true" },
    h("div.sun"),
    wave("far"),
    warship(),
    wave("middle"),
    wave("near"),
  );

/** @param {string} word */
export const bunting = (word) =>
  h(
    "div.bunting",
    { "aria-hidden": "true" },
    [...word].map((letter, index) =>
      svg("svg.flag", { viewBox: "0 0 30 30", "--n": index }, flagShapes(letter)),
    ),
  );
