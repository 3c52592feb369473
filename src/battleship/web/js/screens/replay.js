/** @import { Message } from "../net/protocol.js" */
/** @import { Session } from "../net/session.js" */
/** @import { Visit } from "../routes.js" */
import { icon } from "../art/icons.js";
import { errorText } from "../components/messages.js";
import { PlayerBoard } from "../components/player-board.js";
import { copyLink, iconButton, notice, toLobby } from "../components/widgets.js";
import { button, h, show } from "../dom.js";
import { Game } from "../model/game.js";
import { describeOutcome, describeRules, describeShots } from "../model/wording.js";
import { ofKind } from "../net/protocol.js";
import { to } from "../routes.js";

const STEP = 800;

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
  const [title, caption, counter] = [h("h1"), h("p", { "aria-live": "polite" }), h("span.counter")];
  const toggle = button(".primary.toggle", () => setPlaying(!timer));
  const position = () => Number(slider.value);
  let timer = 0;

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
  const boards = opening.sides.map(({ name }) => new PlayerBoard(opening, name));

  function render() {
    const game = gameAt(position());
    for (const board of boards) board.render(game);
    const last = position() ? describeShots(game, game.lastShots) : "";
    const outcome = game.outcome && describeOutcome(game);
    title.textContent = outcome?.title ?? "Replay";
    caption.textContent = outcome?.why ?? (last || describeRules(game.rules, session.options));
    counter.textContent = `${position()} / ${shots.length}`;
    slider.setAttribute("aria-valuetext", `Shot ${position()} of ${shots.length}`);
  }

  /** @param {number} by */
  function step(by) {
    const shot = by > 0 && shots[position()];
    slider.value = String(position() + by);
    render();
    if (shot) boards.find(({ name }) => name === shot.target)?.animateShot(shot);
    if (position() === shots.length) setPlaying(false);
  }

  /** @param {boolean} playing */
  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(() => step(1), STEP) : 0;
    show(toggle, icon(playing ? "pause" : "play"), playing ? "Pause" : "Play");
    if (playing) step(position() === shots.length ? -shots.length : 1);
  }

  /** @param {number} by */
  const stepManually = (by) => () => {
    setPlaying(false);
    step(by);
  };
  slider.addEventListener("input", stepManually(0));
  signal.addEventListener("abort", () => clearInterval(timer));
  stepManually(0)();
  return [
    h(
      "section.card.status",
      h("div.words", title, caption),
      h(
        "div.actions",
        h("label.check", reveal, "Show the fleets"),
        copyLink("", "Copy link", () => to("replay", code, ...(position() ? [position()] : []))),
      ),
    ),
    h(
      "div.boards.spectating",
      { "data-count": boards.length, "--cols": opening.rules.cols },
      boards.map((board) => board.element),
    ),
    h(
      "section.card.replay-controls",
      toggle,
      iconButton("back", "Previous shot", stepManually(-1)),
      iconButton("forward", "Next shot", stepManually(1)),
      slider,
      counter,
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {string} code
 */
export function replayScreen({ session, signal }, code, start = "0") {
  const screen = h("div.replay");
  session.query(`REPLAY ${code}`).then(
    (answer) => {
      // News of this tab's own game may have come before the replay began.
      const lines = answer.slice(answer.findIndex(({ kind }) => kind === "BEGIN"));
      if (!ofKind("GAME", lines).length)
        return show(screen, notice("No replay", "That game never began.", toLobby()));
      show(screen, replayViewer(session, code.toUpperCase(), lines, start, signal));
    },
    (error) => {
      const live = error.message.includes("not over");
      const watch = live && h("a.button.primary", { href: to("watch", code) }, "Watch it");
      show(screen, notice("No replay", errorText(error), toLobby(), watch));
    },
  );
  return screen;
}
