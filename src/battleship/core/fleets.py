"""A list of fleets, one to a line."""

from collections.abc import Iterable

from battleship.core.board import Board
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.rules import Rules


def read_fleets(lines: Iterable[str], rules: Rules, most: int) -> list[Board]:
    """Board strings or positions. Blank lines, and what follows a `#`, are passed over."""
    fleets: list[Board] = []
    for number, line in enumerate(lines, 1):
        if text := line.partition("#")[0].strip():
            if len(fleets) == most:
                raise Malformed(f"it has more than {most:,} fleets")
            try:
                fleets.append(Board.parse(text, rules))
            except BattleshipError as error:
                raise Malformed(f"line {number}: {error}") from None
    if not fleets:
        raise Malformed("it has no fleets: write a board string on each line")
    return fleets
