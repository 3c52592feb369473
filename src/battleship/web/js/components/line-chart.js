// Lines that are told apart by their dashes, and not only by their colours.

import { h, svg } from "../dom.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [320, 110, 30, 8];

/**
 * @param {string} label what it shows, for a screen reader
 * @param {{name: string, values: number[], marked?: number[]}[]} series all of one length
 * @param {(index: number) => void} [onchoose]
 */
export function lineChart(label, series, onchoose) {
  const all = series.flatMap(({ values }) => values);
  const low = Math.floor(all.reduce((least, value) => Math.min(least, value)));
  const high = Math.ceil(all.reduce((most, value) => Math.max(most, value), low + 1));
  const last = series[0].values.length - 1;
  const span = WIDTH - LEFT - MARGIN;
  /** @param {number} index */
  const x = (index) => LEFT + span * (last ? index / last : 0.5);
  /** @param {number} value */
  const y = (value) => MARGIN + ((high - value) / (high - low)) * (HEIGHT - 2 * MARGIN);
  const clearOfEnds = y(0) > y(high) + 10 && y(0) < y(low) - 10;
  const scale = [low, high, ...(clearOfEnds ? [0] : [])].map((value) => [
    svg("line.rule", { x1: LEFT, x2: LEFT + span, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 5, y: y(value) + 3.5 }, value),
  ]);
  const lines = series.map(({ values, marked = [] }, number) =>
    svg(
      `g.series-${number}`,
      svg("polyline", { points: values.map((value, at) => `${x(at)},${y(value)}`).join(" ") }),
      marked.map((at) => svg("circle", { cx: x(at), cy: y(values[at]), r: 3.5 })),
    ),
  );
  const cursor = svg("line.cursor", { y1: 0, y2: HEIGHT });
  /** @param {MouseEvent} event */
  function onclick({ clientX }) {
    const { left, width } = picture.getBoundingClientRect();
    const share = (((clientX - left) / width) * WIDTH - LEFT) / span;
    onchoose?.(Math.round(Math.min(Math.max(share, 0), 1) * last));
  }
  const attributes = {
    viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
    role: "img",
    "aria-label": label,
    onclick,
  };
  const picture = svg("svg", attributes, scale, onchoose && cursor, lines);
  const keys = series.map(({ name }, number) =>
    h(
      "li",
      svg(`svg.series-${number}`, { viewBox: "0 0 28 8" }, svg("polyline", { points: "0,4 28,4" })),
      h("bdi", name),
    ),
  );
  return {
    element: h("div.line-chart", picture, series.length > 1 && h("ul", keys)),
    /** @param {number} index */
    pointAt(index) {
      for (const end of ["x1", "x2"]) cursor.setAttribute(end, String(x(index)));
    },
  };
}
