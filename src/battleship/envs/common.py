"""What both environments do alike."""

from collections.abc import Sequence

from battleship.core.cells import Cell
from battleship.core.errors import BadRules, Malformed
from battleship.core.game import Game
from battleship.core.rules import Rules
from battleship.core.view import View
from battleship.text.grids import draw_view

RENDERING = {"render_modes": ["ansi", "human"], "render_fps": 4}


def rules_for_two(rules: Rules | str) -> Rules:
    rules = rules if isinstance(rules, Rules) else Rules.parse(rules)
    if rules.players != 2:
        raise BadRules(f"an environment is for two players, not {rules.players}")
    return rules


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi", "human"):
        raise Malformed(f"render_mode is ansi or human, not {mode!r}")
    return mode


def aim(game: Game, seat: int, aimed: list[Cell], cell: Cell) -> int:
    """An action is one cell. The turn is fired once it is full, and gives its number of hits."""
    aimed.append(cell)
    if len(aimed) < game.public.shots_at(1 - seat):
        return 0
    side = game.public.sides[seat]
    before = side.hits_scored
    game.fire(seat, aimed)
    aimed.clear()
    return side.hits_scored - before


def render(mode: str | None, view: View, names: Sequence[str], seats: Sequence[int]) -> str | None:
    text = "\n".join(draw_view(view, names, seats)) if mode else None
    if mode == "human":
        print(text, end="\n\n")
        return None
    return text
