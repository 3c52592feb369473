"""A finished game as lines, for `battleship replay` and line mode."""

from collections.abc import Iterator, Sequence

from battleship.client import Client, GameState, Refused, messages
from battleship.core import events
from battleship.core.errors import Malformed
from battleship.text import narration, wording
from battleship.text.grids import draw_view


def opening_of(lines: Sequence[messages.Message]) -> messages.Game:
    """`lines` are what `Client.replay` returns."""
    if not (lines and isinstance(opening := lines[0], messages.Game)):
        raise Malformed("that game never began, so it has no replay")
    return opening


def tell(lines: Sequence[messages.Message], *, boards: bool = False) -> Iterator[list[str]]:
    """In parts, each of which but the last ends with a shot."""
    opening = opening_of(lines)
    game = GameState(opening.game, opening.players, opening.rules, None)
    view, names = game.view, game.players
    part = [f"Game {game.code}: {' v '.join(names)}. {wording.describe_rules(game.rules)}."]
    # The fleets come first, so that every step shows what a shot just missed.
    for line in sorted(lines[1:], key=lambda line: not isinstance(line, messages.Fleet)):
        game.apply(line)
        if isinstance(line, messages.Shot):
            shot = f"{len(game.shots):>3}. {wording.describe_shot(game.shots[-1], view, names)}"
            yield [*part, shot, *([*draw_view(view, names), ""] if boards else ())]
            part = []
        elif isinstance(line, messages.Out):
            out = events.Out(names.index(line.player), line.reason)
            part.append(f"     {wording.describe_out(out, view, names)}")
    yield [*part, *(narration.narrate(view.outcome, view, names) if view.outcome else ())]


async def instead_of_joining(client: Client, code: str, refusal: Refused) -> list[messages.Message]:
    """The replay, if the game could not be joined because it is over. Raises the refusal if not."""
    if refusal.code != "not-found":
        raise refusal
    try:
        return await client.replay(code)
    except Refused:
        raise refusal from None
