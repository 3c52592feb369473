/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { BoardGroup } from "../components/board-group.js";
import { fittedText } from "../components/fitted-text.js";
import { errorText } from "../components/messages.js";
import { addressKeeper, stepByKeys } from "../components/stepping.js";
import { copy, iconButton, notice, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { Game } from "../model/game.js";
import { describeOut, describeOutcome, describeRules, describeShots } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { absolute, to } from "../routes.js";

const STEP = 800;

/**
 * The last shot, and whoever has gone out since.
 * @param {Game} game
 * @param {boolean} brief whether several who went out are counted, and not named
 */
function news(game, brief) {
  const since = game.log.slice(game.log.findLastIndex(({ kind }) => kind === "SHOT") + 1);
  const out = ofKind("OUT", since).map((line) => describeOut(game, line));
  return [
    game.lastShots.length > 0 && describeShots(game, game.lastShots),
    ...(brief && out.length > 1 ? [`${out.length} players are out.`] : out),
    game.outcome && describeOutcome(game).why,
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Session} session
 * @param {string} code
 * @param {Message[]} lines
 * @param {string} start
 * @param {AbortSignal} signal
 */
function replayViewer(session, code, lines, start, signal) {
  const shots = ofKind("SHOT", lines);
  const fleets = ofKind("FLEET", lines);
  const events = lines.filter(({ kind }) => kind !== "FLEET");
  const slider = h("input", {
    type: "range",
    max: shots.length,
    value: start,
    "aria-label": "Shot",
  });
  const reveal = h("input", { type: "checkbox", checked: true, onchange: render });
  const [title, caption] = [h("h1"), h("p.news", { "aria-live": "polite" })];
  const [showTitle, showCaption] = [fittedText(title), fittedText(caption)];
  const counter = h("span.counter");
  const toggle = button(".primary.toggle", () => setPlaying(!timer));
  const position = () => Number(slider.value);
  const address = () => to("replay", code, ...(position() ? [position()] : []));
  let timer = 0;
  const keepAddress = addressKeeper(signal);

  /**
   * The game just before shot number `count` + 1.
   * @param {number} count
   */
  function gameAt(count) {
    const game = new Game(code);
    const end = count < shots.length ? events.indexOf(shots[count]) : events.length;
    for (const line of [...events.slice(0, end), ...(reveal.checked ? fleets : [])])
      game.apply(line);
    if (!game.outcome) game.phase = "firing";
    return game;
  }

  const opening = gameAt(0);
  const names = opening.sides.map(({ name }) => name);
  let front = shots[position() - 1]?.target ?? names[0];
  const boards = new BoardGroup(opening, {
    onchoose(name) {
      front = name;
      render();
    },
  });

  function render() {
    const game = gameAt(position());
    for (const board of boards.all) board.render(game);
    boards.show(names, front);
    showTitle(game.outcome ? describeOutcome(game).title : "Replay");
    const rules = describeRules(game.rules, session.options);
    showCaption(news(game, false) || rules, news(game, true) || rules);
    counter.textContent = `${position()} / ${shots.length}`;
    slider.setAttribute("aria-valuetext", `Shot ${position()} of ${shots.length}`);
  }

  /** @param {number} by */
  function step(by) {
    const shot = by === 1 && shots[position()];
    slider.value = String(Math.max(0, Math.min(position() + by, shots.length)));
    front = shots[position() - 1]?.target ?? front;
    render();
    if (shot) boards.get(shot.target).animateShot(shot);
    keepAddress(address());
    if (position() === shots.length) setPlaying(false);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => step(1), STEP) : 0;
    show(toggle, icon(playing ? "pause" : "play"), h("span", playing ? "Pause" : "Play"));
    if (playing) step(position() === shots.length ? -shots.length : 1);
  }

  /** @param {number} by */
  const stepManually = (by) => () => {
    setPlaying(false);
    step(by);
  };
  slider.addEventListener("input", stepManually(0));
  stepByKeys((by) => stepManually(by)(), signal);
  signal.addEventListener("abort", () => clearInterval(timer));
  const element = h(
    "div.app.replay",
    { "--rows": opening.rules.rows, "--cols": opening.rules.cols },
    h(
      "section.status",
      title,
      caption,
      h(
        "div.sheet-buttons",
        h(
          "a.button.square.quiet",
          { href: to("review", code), "aria-label": "Review", title: "Review" },
          icon("chart"),
        ),
        iconButton("link", "Copy link", () => copy(absolute(address()), "Link"), ".quiet"),
        h(
          "a.button.square.quiet.in-place-of-header",
          { href: to(), "aria-label": "Go to the lobby" },
          icon("home"),
        ),
      ),
    ),
    h("div.notice-line", h("label.check", reveal, "Show the fleets"), counter),
    boards.elements,
    h(
      "div.action-row.replay-controls",
      toggle,
      iconButton("back", "Previous shot", stepManually(-1)),
      slider,
      iconButton("forward", "Next shot", stepManually(1)),
    ),
  );
  return { element, start: stepManually(0) };
}

/**
 * @param {Visit} visit
 * @param {string} code
 */
export function replayScreen({ session, signal }, code, start = "0") {
  const screen = h("div");
  session.query(`REPLAY ${code}`).then(
    (answer) => {
      // News of this tab's own game may have come before the replay began.
      const lines = answer.slice(answer.findIndex(({ kind }) => kind === "BEGIN"));
      if (!ofKind("GAME", lines).length)
        return show(screen, notice("No replay", "That game never began.", toLobby()));
      const viewer = replayViewer(session, code.toUpperCase(), lines, start, signal);
      show(screen, viewer.element);
      viewer.start();
    },
    (error) => {
      const live = error.message.includes("not over");
      const watch = live && h("a.button.primary", { href: to("watch", code) }, "Watch it");
      show(screen, notice("No replay", errorText(error), toLobby(), watch));
    },
  );
  return screen;
}
