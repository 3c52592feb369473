// The signal flags for A to Z, each a ground colour and shapes on a square of 30.

import { svg } from "../dom.js";

/** @type {Record<string, string>} */
const INKS = { w: "#fbf8f1", r: "#d8402f", b: "#1f5fb0", y: "#f6c432", k: "#1b2330" };
/** @type {(x: number, y: number, width: number, height: number) => string} */
const rect = (x, y, width, height) => `M${x} ${y}h${width}v${height}h${-width}Z`;
/** @param {number} inset */
const square = (inset) => rect(inset, inset, 30 - 2 * inset, 30 - 2 * inset);
const CROSS = rect(12, 0, 6, 30) + rect(0, 12, 30, 6);
const SALTIRE = "M0 0H4L30 26V30H26L0 4ZM30 0V4L4 30H0V26L26 0Z";
const QUARTERS = rect(15, 0, 15, 15) + rect(0, 15, 15, 15);
const CHECKS = Array.from({ length: 8 }, (_, n) =>
  rect(((n % 2) * 2 + ((n >> 1) % 2)) * 7.5, (n >> 1) * 7.5, 7.5, 7.5),
).join("");

const FLAGS = [
  { w: rect(0, 0, 15, 30), b: "M15 0H30L22 15 30 30H15Z" },
  { r: "M0 0H30L22 15 30 30H0Z" },
  { b: square(0), w: rect(0, 6, 30, 18), r: rect(0, 12, 30, 6) },
  { y: square(0), b: rect(0, 7, 30, 16) },
  { b: square(0), r: rect(0, 15, 30, 15) },
  { w: square(0), r: "M15 0 30 15 15 30 0 15Z" },
  { y: square(0), b: [5, 15, 25].map((x) => rect(x, 0, 5, 30)).join("") },
  { w: square(0), r: rect(15, 0, 15, 30) },
  { y: square(0), k: "M7 15a8 8 0 1 0 16 0 8 8 0 1 0-16 0" },
  { b: square(0), w: rect(0, 10, 30, 10) },
  { y: square(0), b: rect(15, 0, 15, 30) },
  { y: square(0), k: QUARTERS },
  { b: square(0), w: SALTIRE },
  { w: square(0), b: CHECKS },
  { y: square(0), r: "M0 0H30V30Z" },
  { b: square(0), w: square(9) },
  { y: square(0) },
  { r: square(0), y: CROSS },
  { w: square(0), b: square(9) },
  { r: square(0), w: rect(10, 0, 20, 30), b: rect(20, 0, 10, 30) },
  { r: square(0), w: QUARTERS },
  { w: square(0), r: SALTIRE },
  { b: square(0), w: square(5), r: square(10) },
  { w: square(0), b: CROSS },
  { y: square(0), r: "M7 0H15L0 15V7ZM23 0H30L0 30V23ZM30 7V15L15 30H7ZM30 23V30H23Z" },
  { k: square(0), y: "M0 0H30L15 15Z", b: "M30 0V30L15 15Z", r: "M0 30H30L15 15Z" },
];

/**
 * The shapes of the flag for a word's first letter. Other scripts get one by their number.
 * @param {string} word
 */
export function flagShapes(word) {
  const flag = FLAGS[((word.toUpperCase().codePointAt(0) ?? 0) + 13) % 26];
  return Object.entries(flag).map(([ink, d]) => svg("path", { d, fill: INKS[ink] }));
}

/** @param {string} name */
export function flag(name) {
  const word = name.replace(/^(guest-bot|guest|computer)-(?=.)/, "");
  return svg("svg.flag", { viewBox: "0 0 30 30", "aria-hidden": "true" }, flagShapes(word));
}
