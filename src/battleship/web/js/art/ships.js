// Ships from above, for any length. A cell is 100 units, and the bow points right.

/** @import { Child } from "../dom.js" */
/** @import { ShipKind } from "../model/rules.js" */
import { path, svg } from "../dom.js";

/** @typedef {(size: number) => Child} Drawing */

/** @type {(paint: string, x: number, width: number, height: number, ...more: number[]) => Child} */
const box = (paint, x, width, height, radius = 3, y = 50) =>
  svg(`rect.${paint}`, { x: x - width / 2, y: y - height / 2, width, height, rx: radius });
/** @type {(paint: string, cx: number, r: number, cy?: number) => Child} */
const disc = (paint, cx, r, cy = 50) => svg(`circle.${paint}`, { cx, cy, r });
/** @type {(count: number, from: number, step: number) => number[]} */
const spread = (count, from, step) => Array.from({ length: count }, (_, n) => from + n * step);

/** @type {(stern: number, bow: number, beam: number, taper: number) => string} */
function outline(stern, bow, beam, taper) {
  const [port, starboard, shoulder] = [50 - beam, 50 + beam, bow - taper];
  const curve = bow - taper * 0.4;
  return `M${stern + 26} ${port}H${shoulder}Q${curve} ${port} ${bow} 50
    Q${curve} ${starboard} ${shoulder} ${starboard}H${stern + 26}
    Q${stern} ${starboard} ${stern} 50Q${stern} ${port} ${stern + 26} ${port}Z`;
}

/** @type {(size: number, beam: number, taper: number, deck?: string) => Child} */
const hull = (size, beam, taper, deck = "deck") => [
  path("hull", outline(7, size - 4, beam, taper)),
  path(deck, outline(13, size - 15, beam - 6, taper - 10)),
];

/** @type {(x: number, facing: number, barrels?: number[], scale?: number) => Child} */
function turret(x, facing, barrels = [-7, 0, 7], scale = 1) {
  return svg(
    "g",
    { transform: `translate(${x} 50) scale(${facing * scale} ${scale})` },
    path("barrel", barrels.map((y) => `M8 ${y}H39`).join("")),
    path("house", "M-9-15H8L16-9V9L8 15H-9Q-17 15-17 0T-9-15Z"),
    box("roof", -2, 14, 14, 3, 0),
  );
}

/** @type {(x: number, beam: number) => Child} */
const bridge = (x, beam) => [
  box("house", x, 36, beam, 8),
  box("roof", x - 3, 20, beam - 14, 4),
  path("glass", `M${x + 12} ${57 - beam / 2}V${43 + beam / 2}`),
];
/** @param {number} x */
const funnel = (x, y = 50) => [box("house", x, 24, 19, 9, y), box("soot", x, 15, 10, 5, y)];
/** @type {(x: number, y: number, turn: number) => Child} */
const jet = (x, y, turn) =>
  svg("path.jet", {
    d: "M15 0 4-3-5-13H-9L-6-3-11-3-14-7H-16L-14 0-16 7H-14L-11 3H-6L-9 13H-5L4 3Z",
    transform: `translate(${x} ${y}) rotate(${turn})`,
  });

const boat = () => [hull(100, 22, 46, "planks"), bridge(44, 26), disc("buoy", 70, 4)];

/** @type {Drawing} */
const scout = (size) => [
  hull(size, 26, 84),
  box("house", size / 2 - 20, size - 130, 26, 6),
  funnel(size / 2 - 30),
  bridge(size / 2 + 2, 32),
  turret(size - 64, 1, [0], 0.78),
  [43, 57].map((y) => disc("buoy", 28, 4.5, y)),
];

/** @type {Drawing} */
const transport = (size) => [
  hull(size, 33, 66),
  funnel(30),
  bridge(62, 50),
  spread(Math.floor((size - 130) / 42), 108, 42).map((x, bay) =>
    [34, 50, 66].map((y, row) => box(`cargo-${(bay * 2 + row * (bay + 1)) % 4}`, x, 38, 14, 1, y)),
  ),
  disc("house", size - 36, 6),
];

/** @type {Drawing} */
const submarine = (size) => [
  path("dark", `M12 26H24L44 50 24 74H12L18 50Z M${size - 74} 19h13l6 31-6 31h-13Z`),
  path(
    "dark",
    `M6 50Q46 26 100 26H${size - 52}Q${size - 6} 26 ${size - 6} 50T${size - 52} 74H100Q46 74 6 50Z`,
  ),
  box("spine", size / 2 + 8, size - 76, 17, 8),
  spread(Math.floor((size * 0.58 - 100) / 17), 72, 17).map((x) => disc("soot", x, 4.5)),
  box("house", size * 0.6, 10, 42, 3),
  box("house", size * 0.6, 54, 22, 11),
  disc("soot", size * 0.6 + 11, 4),
  disc("buoy", size * 0.6 - 8, 3),
];

/** @type {Drawing} */
function battleship(size) {
  const extra = Math.max(0, Math.floor((size - 300) / 100));
  const [aft, fore] = [66 + Math.floor(extra / 2) * 52, size - 88 - Math.ceil(extra / 2) * 52];
  const [middle, waist] = [(aft + fore) / 2, fore - aft - 44];
  return [
    hull(size, 35, 110, "planks"),
    box("deck", middle, waist, 40, 10),
    spread(Math.floor(waist / 34), aft + 40, 34).map((x) =>
      [27, 73].map((y) => disc("house", x, 6, y)),
    ),
    spread(Math.floor((waist - 44) / 32), aft + 42, 32).map((x) => funnel(x)),
    bridge(fore - 42, 38),
    spread(Math.floor(extra / 2) + 1, 66, 52).map((x) => turret(x, -1)),
    spread(Math.ceil(extra / 2) + 1, size - 88, -52).map((x) => turret(x, 1)),
  ];
}

/** @type {Drawing} */
const carrier = (size) => [
  path("hull", outline(7, size - 4, 30, 70)),
  path(
    "dark",
    `M14 22H60L78 10H${size - 170}L${size - 130} 24L${size - 22} 30V70L${size - 120} 78
    L${size - 140} 90H70L54 78H14Z`,
  ),
  path("lane", `M22 33H${size - 32}M22 61H${size - 32}`),
  path("centreline", `M30 47H${size - 36}`),
  box("house", size * 0.6, 70, 19, 5, 78),
  box("roof", size * 0.6 + 14, 24, 11, 3, 78),
  disc("soot", size * 0.6 - 16, 5, 78),
  spread(Math.floor((size * 0.6 - 120) / 42), 96, 42).map((x) => jet(x, 75, -55)),
  jet(size - 110, 47, 0),
];

// A ship is drawn as its name suggests if it is long enough for that, and otherwise by length.
/** @type {[name: RegExp, shortest: number, draw: Drawing][]} */
const BY_NAME = [
  [/^(sub|u-?boat)/i, 2, submarine],
  [/carrier/i, 3, carrier],
  [/^(transport|cargo|freighter|tanker)/i, 2, transport],
  [/^(scout|destroyer|patrol|frigate)/i, 2, scout],
];

/** @param {ShipKind} ship */
export function shipArt({ name, length }) {
  const named = BY_NAME.find(([pattern, shortest]) => length >= shortest && pattern.test(name));
  const draw = named?.[2] ?? [boat, scout][length - 1] ?? battleship;
  const attributes = { viewBox: `0 0 ${length * 100} 100`, "aria-hidden": "true" };
  return svg("svg.ship-art", { ...attributes, "--length": length }, draw(length * 100));
}
