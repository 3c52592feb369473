// The last turns, to be read back. The newest is first.

/** @import { Game } from "../model/game.js" */
/** @import { Message } from "../net/protocol.js" */
import { h, showOnChange } from "../dom.js";
import { describeTurn, lastTurns } from "../model/news.js";

const KEPT = 40;

/** @param {Game} game */
export function turnsPanel(game) {
  const list = h("ul.lines", { "aria-label": "Last turns", tabindex: 0 });
  const showTurns = showOnChange(list);

  /** @param {Message[]} turn */
  function item(turn) {
    const results = turn.map(({ kind, result }) => (kind === "OUT" ? "SUNK" : result));
    const worst = ["SUNK", "HIT"].find((result) => results.includes(result)) ?? "MISS";
    const cells = turn.length > 1 && h("small", turn.map(({ cell }) => cell).join(" "));
    return h("li", { "data-result": worst }, describeTurn(game, turn), cells);
  }

  return {
    element: h("section.panel.turns", h("h2", "Turns"), list),
    render: () => showTurns(game.log.length, () => lastTurns(game, KEPT).reverse().map(item)),
  };
}
