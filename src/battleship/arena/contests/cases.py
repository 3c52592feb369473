"""The corner cases of the raw protocol, which `check` and a league try a bot on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import combinations
from random import Random
from typing import Literal

from battleship.arena.bots.specs import Bot, Dummy, Manual
from battleship.arena.play.records import GameResult, Pairing, with_clock
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.rules import CLASSIC, Rules

_APART = Board.parse("1:I9:H 2:A0:V 3:D3:H 4:J1:V 5:B7:H", CLASSIC)
# Whichever ship sinks first, another lies against it.
_TOUCHING = Board.parse("1:F3:H 2:C3:H 3:B3:V 4:C5:H 5:C4:H", CLASSIC)
_FLEETS_TO_CHOOSE_FROM = 50
_SECONDS_TO_THINK = 1


@dataclass(frozen=True, slots=True, eq=False)
class Case:
    title: str
    advice: str
    dummies: tuple[Dummy, ...]
    """A game is played against each."""
    goes_first: bool = True
    repeat: Literal["board", "shot"] | None = None
    checks_exit: bool = True


def cases_for(rules: Rules) -> list[Case]:
    apart, touching = _fleets(rules)
    cases = [
        Case(
            "goes first, and sinks a fleet",
            "Answer Board request with a fleet, and each board with the index of a 0 in it.",
            (Dummy(apart),),
        ),
        Case(
            "goes second, waits for its turn, and loses",
            "Nothing is sent while the opponent thinks. Wait, and answer only when asked.",
            (Dummy(apart, never_misses=True, pause=_SECONDS_TO_THINK),),
            goes_first=False,
        ),
        Case(
            "answers a repeated Board request",
            "A refused fleet brings Board request again. "
            "Go by what a message says, not by its place.",
            (Dummy(apart, resigns_after=3),),
            repeat="board",
        ),
        Case(
            "answers a repeated board",
            "A refused shot brings the same board again, with that cell unchanged. "
            "Answer it again.",
            (Dummy(apart),),
            repeat="shot",
        ),
        Case(
            "stops at GameOver before its first shot",
            "GameOver can come in place of any board, as when the opponent leaves.",
            (Dummy(apart, resigns_after=0),),
            goes_first=False,
        ),
    ]
    if _contacts(touching):
        advice = (
            "Ships may touch: a cell beside an S can hold a ship, and a row of X can be two ships."
        )
        cases.insert(-1, Case("sinks ships that touch", advice, (Dummy(touching),)))
    advice = "A cell on an edge has fewer than four neighbours. Check the row and the column first."
    dummies = tuple(map(Dummy, _on_the_edges(rules)))
    return [*cases, Case("sinks ships on the edges", advice, dummies, checks_exit=False)]


def _fleets(rules: Rules) -> tuple[Board, Board]:
    """One whose ships touch as little as they can, and one whose ships touch much."""
    if with_clock(rules, CLASSIC.clock) == CLASSIC:
        return _APART, _TOUCHING
    fleets = [Board.random(rules, Random(seed)) for seed in range(_FLEETS_TO_CHOOSE_FROM)]
    return min(fleets, key=_contacts), max(fleets, key=_contacts)


def _contacts(fleet: Board) -> int:
    return sum(
        not set(one.surroundings(fleet.rows, fleet.cols)).isdisjoint(other.cells)
        for one, other in combinations(fleet.ships, 2)
    )


@cache
def _on_the_edges(rules: Rules) -> tuple[Board, ...]:
    """With ships along each edge, end on to it, and in each corner.

    It takes many, since whether a bot looks past an edge depends on where it hits first.
    """
    fleets = [Board.random(rules, Random(seed)) for seed in range(8 * _FLEETS_TO_CHOOSE_FROM)]
    rows = [{cell for cell in rules.cells if cell.row == row} for row in (rules.rows - 1, 0)]
    cols = [{cell for cell in rules.cells if cell.col == col} for col in (rules.cols - 1, 0)]

    def best(cells: set[Cell], count: int, most_a_ship: int) -> list[Board]:
        def share(fleet: Board) -> int:
            return sum(min(len(cells.intersection(s.cells)), most_a_ship) for s in fleet.ships)

        return nlargest(count, fleets, key=share)

    chosen = [
        fleet for edge in rows + cols for fleet in best(edge, 2, len(edge)) + best(edge, 2, 1)
    ]
    return (*chosen, *(fleet for row in rows for col in cols for fleet in best(row & col, 1, 1)))


class Checklist:
    """One bot's way through the cases. Count each game before taking the next pairing."""

    def __init__(self, bot: Bot, rules: Rules) -> None:
        self._bot, self.cases = bot, cases_for(rules)
        self._games = [
            (case, dummy)
            for case in self.cases
            # Whoever starts a bot by hand has to do so for each game.
            for dummy in case.dummies[: 1 if isinstance(bot, Manual) else None]
        ]
        self.verdicts: dict[Case, bool] = {}
        """Whether it passed each case that it has got through."""
        self.cannot_play = False

    def pairings(self) -> Iterator[Pairing]:
        for number, (case, dummy) in enumerate(self._games, 1):
            if case not in self.verdicts and not self.cannot_play:
                bots = (self._bot, dummy) if case.goes_first else (dummy, self._bot)
                yield Pairing(number, 0, bots, repeat=case.repeat, check_exit=case.checks_exit)

    def count(self, game: GameResult) -> Case:
        case, _ = self._games[game.number - 1]
        failed = any(seat.faults for seat in game.seats)
        if failed or all(later is not case for later, _ in self._games[game.number :]):
            self.verdicts[case] = not failed
        self.cannot_play = game.number == 1 and any(seat.forfeit for seat in game.seats)
        return case

    @property
    def is_over(self) -> bool:
        return self.cannot_play or len(self.verdicts) == len(self.cases)
