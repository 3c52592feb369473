"""The `--player` blocks of `battleship create`, whose order click would not keep."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

import click

from battleship.core.boardfile.builder import PlayerSpec, parse_ship
from battleship.core.boardfile.model import check_name, quote_name
from battleship.core.errors import Malformed
from battleship.core.ships import Ship

_BETWEEN_SHIPS = re.compile(r"[\s,\[\]]+")
# Loose enough that a mistyped ship is explained as one, but not a path such as C:\boards.txt.
_LOOKS_LIKE_SHIPS = re.compile(r"[\s,\[\]]+$|[\s\[]*([0-9]+:|[^-/\\:][^/\\:]*:[^/\\]*:)")


def split_players(args: Iterable[str]) -> tuple[list[PlayerSpec], list[str]]:
    """The players' blocks, and the other arguments."""
    specs: list[PlayerSpec] = []
    others: list[str] = []
    waiting = deque(args)
    while waiting:
        arg = waiting.popleft()
        option, equals, value = arg.partition("=")
        if arg == "--":
            return specs, [*others, arg, *waiting]
        if option not in ("--player", "--place") and arg != "--random":
            others.append(arg)
            continue
        if option != "--player" and not specs:
            raise click.UsageError(f"{option} belongs to a player: put --player NAME before it")
        if option == "--random":
            specs[-1].random = True
            continue
        if not equals:
            if not waiting:
                raise click.UsageError(f"{option} needs a value")
            value = waiting.popleft()
        if option == "--player":
            specs.append(PlayerSpec(_name(value)))
        else:
            specs[-1].ships += _ships([value, *_further_ships(waiting)])
    return specs, others


def _name(text: str) -> str:
    try:
        check_name(text)
    except Malformed as error:
        raise click.UsageError(f"--player {quote_name(text)}: {error}") from None
    return text


def _further_ships(waiting: deque[str]) -> Iterator[str]:
    while waiting and _LOOKS_LIKE_SHIPS.match(waiting[0]):
        yield waiting.popleft()


def _ships(args: Iterable[str]) -> list[Ship]:
    words = [word for arg in args for word in _BETWEEN_SHIPS.split(arg) if word]
    if not words:
        raise click.UsageError("--place needs a ship, such as 3:B2:H")
    try:
        return [parse_ship(word) for word in words]
    except Malformed as error:
        raise click.UsageError(f"--place: {error}") from None
