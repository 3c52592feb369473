// The end of a game: a picture that passes, and each player's figures beside their fleet.

/** @import { PlayerBoard } from "../components/player-board.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Session } from "../net/session.js" */
import { bunting, seascape } from "../art/seascape.js";
import { h, show, showOnChange } from "../dom.js";
import { describeMargin, figuresOf } from "../model/figures.js";
import { describeOutcome, percent } from "../model/wording.js";

/**
 * @param {Session} session
 * @param {Game} game
 * @param {PlayerBoard[]} boards
 */
export function endingScene({ account }, game, boards) {
  const scene = h("div.ending", { "aria-hidden": "true" });
  const words = h("div.words");
  const showWords = showOnChange(words);
  // Whoever has seen the result already, or only watches, goes straight to the fleets.
  let isDue = Boolean(game.me && (!game.outcome || account.game(game.code)));
  const lists = boards.map(({ name, element }) => {
    const list = h("dl.figures", { hidden: true });
    element.append(list);
    return { name, list, showList: showOnChange(list) };
  });

  function play() {
    isDue = false;
    const won = game.outcome?.winner === game.viewer;
    scene.classList.add(won ? "won" : "lost");
    show(scene, seascape(), words, won && bunting("VICTORY"));
    const end = () => scene.remove();
    scene.addEventListener("click", end);
    scene.addEventListener("animationend", ({ target }) => target === scene && end());
  }

  return {
    element: scene,
    render() {
      if (!game.outcome) return;
      if (isDue && game.outcome.winner) play();
      const { title, why } = describeOutcome(game);
      const line = describeMargin(game) || why;
      showWords(line, () => [h("strong", title), h("span", line)]);
      for (const { name, list, showList } of lists) {
        const { shots, hits, streak, afloat } = figuresOf(game, game.side(name));
        const rows = [
          ["Shots fired", shots],
          ["On target", percent(hits, shots)],
          ["Hits in a row", streak],
          ["Ships left", `${afloat} of ${game.rules.fleet.length}`],
        ];
        list.hidden = false;
        showList(rows, () => rows.map(([what, value]) => h("div", h("dt", what), h("dd", value))));
      }
    },
  };
}
