"""Who fires first, as FIDE's Dutch system gives out the white pieces (C.04.3).

A player's `history` has, for each pairing that they played, whether they fired first in it.
"""

from collections.abc import Sequence
from typing import NamedTuple

NONE, MILD, STRONG, ABSOLUTE = range(4)


class Claim(NamedTuple):
    strength: int
    imbalance: int
    first: bool | None


def claim(history: Sequence[bool]) -> Claim:
    if not history:
        return Claim(NONE, 0, None)
    surplus = 2 * sum(history) - len(history)
    if abs(surplus) > 1:
        return Claim(ABSOLUTE, abs(surplus), surplus < 0)
    if len(history) > 1 and history[-1] == history[-2]:
        return Claim(ABSOLUTE, abs(surplus), not history[-1])
    return Claim(STRONG, 1, surplus < 0) if surplus else Claim(MILD, 0, not history[-1])


def goes_to_higher(higher: Sequence[bool], lower: Sequence[bool], *, by_lot: bool) -> bool:
    """Whether the higher ranked of two fires first. `by_lot` decides if neither has played."""
    own, other = claim(higher), claim(lower)
    if own.first is None:
        return by_lot if other.first is None else not other.first
    if own.first != other.first:
        return own.first
    if own != other:
        return own.first == (own > other)
    for mine, theirs in zip(reversed(higher), reversed(lower), strict=False):
        if mine != theirs:
            return theirs
    return own.first
