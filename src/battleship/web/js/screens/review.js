// A finished game shot by shot, with what its players could have known.

/** @import { Message } from "../net/protocol.js" */
/** @import { Visit } from "../routes.js" */
import { heatMap } from "../components/heat-map.js";
import { lineChart } from "../components/line-chart.js";
import { errorText } from "../components/messages.js";
import { iconButton, notice, player, toLobby } from "../components/widgets.js";
import { h, hasModifier, show } from "../dom.js";
import { cellName, cellsOf } from "../model/cells.js";
import { Review } from "../model/review.js";
import { percent } from "../model/wording.js";
import { to } from "../routes.js";
import { setTitle } from "../title.js";

/** @typedef {Review["shots"][number]} Shot */

const NOTES = ["fired", "best", "ship", "miss", "hit", "sunk"];

/** @param {Shot} shot */
const heading = ({ shot, player: name, cell, result, costly }) => [
  costly && h("span.costly-mark", { role: "img", "aria-label": "Costly" }, "!"),
  h("b", `${shot}. `, h("bdi", name), ` at ${cell}: ${result.toLowerCase()}. `),
];

/** @type {(review: Review, index: number) => HTMLElement} */
function mapOf(review, index) {
  const { cell: fired, best, target } = review.shots[index];
  const { side, chances } = review.position(index);
  const ships = new Set(side?.fleet?.flatMap(cellsOf).map(cellName));
  return heatMap(`${target}'s waters`, review.rules, chances, (cell) => {
    const mark = side?.marks.get(cell);
    const notes = { ship: ships.has(cell), best: cell === best, fired: cell === fired };
    return mark ? [mark] : Object.entries(notes).flatMap(([note, holds]) => (holds ? [note] : []));
  });
}

/** @param {Message[]} verdicts */
function figures(verdicts) {
  const heads = ["Player", "Skill", "Given away", "Luck", "Hidden"];
  const rows = verdicts.map(({ player: name, skill, cost, luck, hidden }) =>
    h(
      "tr",
      h("th", { scope: "row" }, player(name)),
      h("td", skill === null ? "–" : percent(skill, 100)),
      h("td", cost.toFixed(1)),
      h("td", `${luck > 0 ? "+" : ""}${luck.toFixed(1)}`),
      h("td", hidden === null ? "–" : percent(hidden, 1)),
    ),
  );
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  return h(
    "section.card",
    h("table.verdicts", h("thead", h("tr", head)), h("tbody", rows)),
    h(
      "p.hint",
      "Skill is 100% if every shot was as good as the hard computer's. Given away and luck are in ",
      "shots. Hidden is the share of random fleets that are easier to find.",
    ),
  );
}

/**
 * @param {Review} review
 * @param {string} code
 * @param {string | null} me
 * @param {number | null} start the number of a shot
 * @param {AbortSignal} signal
 */
function viewer(review, code, me, start, signal) {
  const { shots, names } = review;
  const own = shots.filter((shot) => shot.player === me);
  const onlyMine = h("input", { type: "checkbox", checked: own.length > 0 });
  const slider = h("input", { type: "range", min: 1, max: shots.length, "aria-label": "Shot" });
  const [map, caption] = [h("div"), h("p.comment", { "aria-live": "polite" })];
  const series = names.map((name) => ({
    name,
    values: review.gains(name),
    marked: shots.flatMap((shot, at) => (shot.costly && shot.player === name ? [at] : [])),
  }));
  const chart = lineChart("Shots gained in the course of the game", series, (at) => go(at + 1));
  let addressTimer = 0;

  /** @param {number} number */
  function go(number) {
    slider.value = String(number);
    const index = Number(slider.value) - 1;
    show(map, mapOf(review, index));
    show(caption, heading(shots[index]), shots[index].text);
    chart.pointAt(index);
    slider.setAttribute("aria-valuetext", `Shot ${index + 1} of ${shots.length}`);
    // Not at once: Safari refuses a page that changes its address as fast as a slider moves.
    clearTimeout(addressTimer);
    const address = to("review", code, index + 1);
    const remember = () => signal.aborted || history.replaceState(history.state, "", address);
    addressTimer = setTimeout(remember, 150);
  }

  /** @param {number} by */
  function step(by) {
    const among = onlyMine.checked ? own : shots;
    const ahead = among.filter(({ shot }) => (shot - Number(slider.value)) * by > 0);
    const next = ahead.at(by > 0 ? 0 : -1);
    if (next) go(next.shot);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (by && !hasModifier(event) && !(event.target instanceof HTMLInputElement)) step(by);
  }

  /** @param {Shot} shot */
  function costlyRow(shot) {
    const onclick = () => {
      go(shot.shot);
      board.scrollIntoView({ block: "nearest" });
    };
    return h("li", h("button", { type: "button", onclick }, heading(shot), shot.text));
  }

  addEventListener("keydown", onKey, { signal });
  slider.addEventListener("input", () => go(Number(slider.value)));
  const costly = shots.filter((shot) => shot.costly);
  costly.sort((one, other) => Number(other.player === me) - Number(one.player === me));
  const board = h(
    "section.card.position",
    map,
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
    own.length > 0 && h("label.check", onlyMine, "Step through my shots only"),
  );
  go(start ?? (costly.find((shot) => shot.player === me) ?? own[0] ?? costly[0] ?? shots[0]).shot);
  return [
    board,
    h(
      "div.findings",
      h(
        "section.card",
        h("h2", "The game"),
        chart.element,
        h("p.hint", "Shots gained by luck, less those given away. Dots are the costly shots."),
      ),
      figures(review.verdicts),
      h(
        "section.card",
        h("h2", "The shots that cost most"),
        costly.length ? h("ul.costly", costly.map(costlyRow)) : h("p", "No shot cost much."),
      ),
    ),
  ];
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
      const review = new Review(answer);
      const replay = h("a.button.small", { href: to("replay", code) }, "Replay");
      const first = start ? Number(start) : null;
      show(
        screen,
        h(
          "div.page.review",
          h("header", h("h1", "Review"), replay),
          h("p.result", review.shots.length ? review.result : "No shot was fired."),
          review.shots.length
            ? viewer(review, code.toUpperCase(), session.account.name, first, signal)
            : figures(review.verdicts),
        ),
      );
    },
    (error) => show(screen, notice("No review", errorText(error), toLobby())),
  );
  return screen;
}
