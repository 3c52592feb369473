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
    """Each player fires first as often as second, give or take one game.

    An odd number of players stand in a circle. In each round one of them is left over, and the
    others are paired across the circle. The one left over has a bye, or meets the last player.
    """
    if len(players) < 2:
        return
    size = len(players) if len(players) % 2 else len(players) - 1
    for left_over in range(size):
        pairs = []
        for step in range(1, size // 2 + 1):
            one, other = players[(left_over + step) % size], players[(left_over - step) % size]
            pairs.append((one, other) if step % 2 else (other, one))
        if size == len(players):
            yield Round(pairs, bye=players[left_over])
        else:
            one, other = players[left_over], players[-1]
            yield Round([(other, one) if left_over % 2 else (one, other), *pairs])
