/** @import { Game } from "../model/game.js" */
import { player } from "../components/widgets.js";
import { h, showOnChange } from "../dom.js";

/**
 * The seats of a game that has not begun.
 * @param {Game} game
 */
export function seatList(game) {
  const element = h("ul.seats");
  const showSeats = showOnChange(element);
  return {
    element,
    /** @param {string | null} [invited] for whom the first empty seat is kept */
    render(invited) {
      const names = game.sides.map((side) => side.name);
      /** @param {number} seat */
      const empty = (seat) =>
        invited && seat === names.length ? `Kept for ${invited}` : "Free seat";
      showSeats([names, invited], () =>
        Array.from({ length: game.rules.players }, (_, seat) =>
          names[seat] ? h("li", player(names[seat])) : h("li.free", empty(seat)),
        ),
      );
    },
  };
}
