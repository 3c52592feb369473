"""Everybody meets everybody once, in rounds, by the circle method."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

Player = TypeVar("Player")


@dataclass(frozen=True, slots=True)
class Round(Generic[Player]):
    pairs: Sequence[tuple[Player, Player]]
    """The first of each pair fires first."""
    bye: Player | None = None


def rounds(players: Sequence[Player]) -> Iterator[Round[Player]]:
    """Each player fires first as often as second, give or take one game."""
    if len(players) >= 2:
        yield from (one_round(players, done) for done in range(_circle(players)))


def one_round(players: Sequence[Player], done: int) -> Round[Player]:
    """The one that follows so many.

    An odd number of players stand in a circle. In each round one of them is left over, and the
    others are paired across the circle. The one left over has a bye, or meets the last player.
    """
    size, pairs = _circle(players), []
    for step in range(1, size // 2 + 1):
        one, other = players[(done + step) % size], players[(done - step) % size]
        pairs.append((one, other) if step % 2 else (other, one))
    if size == len(players):
        return Round(pairs, bye=players[done])
    one, other = players[done], players[-1]
    return Round([(other, one) if done % 2 else (one, other), *pairs])


def opponents(players: Sequence[Player], player: Player) -> list[Player | None]:
    """Round by round, without making every round. None is the bye."""
    size, at = _circle(players), players.index(player)
    if at == size:
        return list(players[:size])
    last = players[-1] if size < len(players) else None
    return [last if done == at else players[(2 * done - at) % size] for done in range(size)]


def _circle(players: Sequence[Player]) -> int:
    return len(players) - 1 + len(players) % 2
