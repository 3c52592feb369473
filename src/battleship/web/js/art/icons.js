import { svg } from "../dom.js";

const SPEAKER = "M4 9.5h3.5L12 5.5v13l-4.5-4H4Z";
const LENS = "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 1 0-13 0M15.5 15.5 20 20M7.5 10.5h6";
const STROKES = {
  sound: `${SPEAKER}M15.5 9a4 4 0 0 1 0 6M18 6a8 8 0 0 1 0 12`,
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  moon: "M19.5 14.5A8 8 0 0 1 9.5 4.5a8 8 0 1 0 10 10Z",
  sun: "M8 12a4 4 0 1 0 8 0 4 4 0 1 0-8 0M12 3v2M12 19v2M3 12h2M19 12h2M5.6 5.6 7 7M17 17l1.4 1.4M5.6 18.4 7 17M17 7l1.4-1.4",
  person: "M8.5 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 1 0-7 0M5 20a7 6 0 0 1 14 0",
  target: "M5 12a7 7 0 1 0 14 0 7 7 0 1 0-14 0M12 2v6M12 16v6M2 12h6M16 12h6",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.5 4.5 0 0 1 6.5 6.5L17.5 13M13 17.5 11.5 19A4.5 4.5 0 0 1 5 12.5L6.5 11",
  radar: "M20.5 12A8.5 8.5 0 1 1 18 6l-6 6M16 12a4 4 0 1 1-4-4",
  rotate: "M19.5 13a7.5 7.5 0 1 1-2-6L20 9.5M20 4.5v5h-5",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3ZM8.5 8.5h.1M15.5 8.5h.1M12 12h.1M8.5 15.5h.1M15.5 15.5h.1",
  cross: "M6 6l12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  flag: "M6 21V4c5-2 7 3 13 1v9c-6 2-8-3-13-1",
  send: "M5 12h14M13 6l6 6-6 6",
  play: "M8 5v14l11-7Z",
  pause: "M8.5 5v14M15.5 5v14",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  undo: "M9 5 4.5 9.5 9 14M4.5 9.5H14a5 5 0 0 1 0 10h-3",
  zoomIn: `${LENS}M10.5 7.5v6`,
  zoomOut: LENS,
  chat: "M6 4.5h12a2.5 2.5 0 0 1 2.5 2.5v7a2.5 2.5 0 0 1-2.5 2.5h-7l-4.5 4v-4H6A2.5 2.5 0 0 1 3.5 14V7A2.5 2.5 0 0 1 6 4.5Z",
  menu: "M4 7h16M4 12h16M4 17h16",
  home: "M4 11.5 12 4l8 7.5M6.5 10v10h11V10",
  hurry: "M5 6l6 6-6 6M13 6l6 6-6 6",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  bulb: "M9.5 17v-2a6 6 0 1 1 5 0v2ZM10 20.5h4",
  across: "M4 12h16M15 7l5 5-5 5",
  down: "M12 4v16M7 15l5 5 5-5",
  pencil: "M5 19l1-4L16.5 4.5l3 3L9 18ZM14.5 6.5l3 3",
  sliders: "M4 7h8M16 7h4M4 17h4M12 17h8M14 4v6M10 14v6",
};

/** @typedef {keyof typeof STROKES} IconName */
/** @param {IconName} name */
export const icon = (name) =>
  svg(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: STROKES[name] }),
  );
