"""The values of `tell=`. The referee, help, forms and computer players follow from this table.

What a rule hides is never put into an event, so there is nothing for a viewer to be kept from.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from battleship.core.shot_rules import ShotRule


class Result(StrEnum):
    MISS = "MISS"
    HIT = "HIT"
    SUNK = "SUNK"


@dataclass(frozen=True, slots=True)
class Answer:
    result: Result
    name: bool = False
    cells: bool = False


@dataclass(frozen=True, slots=True)
class TellRule:
    description: str
    hit: Answer
    sinking: Answer

    @property
    def hides_sinkings(self) -> bool:
        return self.sinking == self.hit

    def is_betrayed_by(self, shots: ShotRule, lengths: Sequence[int]) -> bool:
        """Whether the turns of a game with this fleet would show a sinking that the rule hides."""
        fleets = (lengths[:left] for left in range(1, len(lengths) + 1))
        counts_ships = len(set(map(shots.shots, fleets))) > 1
        rewards_sinking = shots.fires_again(1, 1) != shots.fires_again(1, 0)
        return self.hides_sinkings and (counts_ships or rewards_sinking)


_HIT = Answer(Result.HIT)
_SUNK = Answer(Result.SUNK, name=True)

USUAL_TELL = "cells"
TELL_RULES = {
    "cells": TellRule(
        "a sinking shows the whole ship", _HIT, Answer(Result.SUNK, name=True, cells=True)
    ),
    "sunk": TellRule("a sinking only names the ship", _HIT, _SUNK),
    "ship": TellRule("every hit names the ship", Answer(Result.HIT, name=True), _SUNK),
    "hit": TellRule("sinkings are not announced", _HIT, _HIT),
}
