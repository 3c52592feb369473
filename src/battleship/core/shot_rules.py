"""The values of `shots=`. Rules, help, forms and descriptions all follow from this table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from battleship.core.text import counted


@dataclass(frozen=True, slots=True)
class ShotRule:
    description: str
    shots: Callable[[Sequence[int]], int]
    """How many shots a turn has, given the lengths of the shooter's ships afloat."""
    fires_again: Callable[[int, int], bool]
    """Whether the shooter keeps the turn, given how many shots hit and how many sank a ship."""


SHOT_RULES = {
    "salvo": ShotRule(
        "a shot for each ship afloat", shots=len, fires_again=lambda hits, sunk: False
    ),
    "chain": ShotRule(
        "fire again on a hit", shots=lambda afloat: 1, fires_again=lambda hits, sunk: hits > 0
    ),
}


@cache
def shot_rule(shots: int | str) -> ShotRule:
    """A rule by its name, or the rule of so many shots a turn."""
    if isinstance(shots, str):
        return SHOT_RULES[shots]
    description = f"{counted(shots, 'shot')} a turn"
    return ShotRule(description, shots=lambda afloat: shots, fires_again=lambda hits, sunk: False)
