// A finished game as the coach tells it, and shot by shot with what its players could have known.

/** @import { Visit } from "../routes.js" */
import { HeatMap } from "../components/heat-map.js";
import { lineChart } from "../components/line-chart.js";
import { errorText } from "../components/messages.js";
import { addressKeeper, stepByKeys } from "../components/stepping.js";
import { iconButton, notice, toLobby } from "../components/widgets.js";
import { h, show } from "../dom.js";
import { cellName, cellsOf } from "../model/cells.js";
import { Review } from "../model/review.js";
import { to } from "../routes.js";
import { setTitle } from "../title.js";

/** @typedef {Review["stories"][number]} Story */

const NOTES = ["fired", "best", "ship", "miss", "hit", "sunk"];

/**
 * @param {Story} story
 * @param {string | null} me
 * @param {(shot: number) => void} onchoose
 */
function storyCard({ player, opening, lessons, closing, predictable }, me, onchoose) {
  const rows = lessons.map(({ shot, text }) => {
    const split = text.indexOf(". ") + 1;
    const words = [h("b", text.slice(0, split)), text.slice(split)];
    return h("li", h("button", { type: "button", onclick: () => onchoose(shot) }, words));
  });
  const habits = predictable && player === me;
  return [
    h("p.opening", opening),
    habits && h("a.button.small.primary", { href: to("history", player) }, "See your habits"),
    rows.length > 0 && h("ol.costly", { "aria-label": "The shots that cost most" }, rows),
    h("p.hint", closing),
  ];
}

/**
 * @param {Review} review
 * @param {string} code
 * @param {string | null} me
 * @param {number} start the number of a shot in the whole game
 * @param {AbortSignal} signal
 */
function viewer(review, code, me, start, signal) {
  const { shots, names, stories } = review;
  /** @param {string} name */
  const whose = (name) => (name === me ? "Your" : `${name}’s`);
  const options = stories.map(({ player }) =>
    h("option", { value: player }, `${whose(player)} game`),
  );
  const chooser = h("select", { "aria-label": "Whose game" }, options);
  const slider = h("input", { type: "range", min: 1, "aria-label": "Shot" });
  const [card, caption] = [h("section.card.story"), h("p.comment", { "aria-live": "polite" })];
  const map = new HeatMap(review.rules);
  const series = names.map((name) => ({
    name,
    values: review.gains(name),
    marked: shots.flatMap((shot, at) => (shot.costly && shot.player === name ? [at] : [])),
  }));
  const chart =
    shots.length > 1 && lineChart("Shots gained in the game", series, (at) => open(at + 1));
  const keepAddress = addressKeeper(signal);
  const story = () => stories[chooser.selectedIndex];

  /** @param {number} [number] the shot to show, among this player's own */
  function tell(number) {
    const { lessons, shots: own } = story();
    const look = (/** @type {number} */ shot) => {
      open(shot);
      board.scrollIntoView({ block: "nearest" });
    };
    show(card, storyCard(story(), me, look));
    board.hidden = !own.length;
    slider.max = String(own.length);
    if (own.length) draw(number ?? (lessons.length ? shots[lessons[0].shot - 1].number : 1));
  }

  /** @param {number} number among this player's own shots */
  function draw(number) {
    slider.value = String(number);
    const current = story().shots[Number(slider.value) - 1];
    const { shot, player, target, cell: fired, best, result, text } = current;
    const { side, chances } = review.position(shot - 1);
    const ships = new Set(side?.fleet?.flatMap(cellsOf).map(cellName));
    map.draw(`${whose(target)} waters`, chances, (cell) => {
      const mark = side?.marks.get(cell);
      const notes = { ship: ships.has(cell), best: cell === best, fired: cell === fired };
      return mark
        ? [mark]
        : Object.entries(notes).flatMap(([note, holds]) => (holds ? [note] : []));
    });
    const heading = ` shot ${slider.value} at ${fired}: ${result.toLowerCase()}. `;
    show(caption, h("b", h("bdi", whose(player)), heading), text);
    if (chart) chart.pointAt(shot - 1);
    slider.setAttribute("aria-valuetext", `Shot ${slider.value} of ${slider.max}`);
    return shot;
  }

  /** @param {number} by */
  function step(by) {
    const last = story().shots.length;
    const number = Math.max(1, Math.min(Number(slider.value) + by, last));
    if (last) keepAddress(to("review", code, draw(number)));
  }

  /** @param {number} shot its number in the whole game */
  function open(shot) {
    const { player, number } = shots[shot - 1];
    if (chooser.value === player && card.firstChild) draw(number);
    else {
      chooser.value = player;
      tell(number);
    }
    keepAddress(to("review", code, shot));
  }

  stepByKeys(step, signal);
  chooser.addEventListener("change", () => tell());
  slider.addEventListener("input", () => step(0));
  const board = h(
    "section.card.position",
    map.element,
    caption,
    h(
      "div.steps",
      iconButton("back", "Previous shot", () => step(-1)),
      slider,
      iconButton("forward", "Next shot", () => step(1)),
    ),
    h(
      "ul.heat-key",
      NOTES.map((note) => h("li", h(`span.is-${note}`), note)),
    ),
    h("p.hint", "Each cell shows its chance of a hit, in percent, as far as the shooter knew."),
  );
  if (shots[start - 1]) open(start);
  else tell();
  const replay = h("a.button.small", { href: to("replay", code) }, "Replay");
  return h(
    "div.page.review",
    h("header", h("h1", "Review"), chooser, replay),
    card,
    board,
    chart &&
      h(
        "section.card.course",
        h("h2", "Who was ahead"),
        chart.element,
        h("p.hint", "Shots gained on a strong player’s usual game. Dots are the costliest shots."),
      ),
  );
}

/**
 * @param {Visit} visit
 * @param {string} code
 * @param {string} [start]
 */
export function reviewScreen({ session, signal }, code, start) {
  setTitle("Review");
  const screen = h("div", notice("Review", "Going over the game…"));
  session.query(`REVIEW ${code}`, signal).then(
    (answer) => {
      if (signal.aborted) return;
      const [review, me] = [new Review(answer), session.account.name];
      show(screen, viewer(review, code.toUpperCase(), me, Number(start), signal));
    },
    (error) => show(screen, notice("No review", errorText(error), toLobby())),
  );
  return screen;
}
