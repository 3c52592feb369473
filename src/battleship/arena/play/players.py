"""A seat in an arena game, and the players that need no connection."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Protocol

from battleship.ai import LEVELS, Past
from battleship.arena.bots.faults import Forfeit
from battleship.arena.bots.specs import Dummy
from battleship.arena.play.records import SeatResult
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.events import Reason
from battleship.core.game import Game
from battleship.core.log import Entry, Fired, Laid
from battleship.core.rules import Rules
from battleship.core.view import View
from battleship.protocol.raw import Ending


@dataclass(slots=True)
class Seat:
    number: int
    public: View
    """Always up to date."""
    view_of: Callable[[int], View]
    submit: Callable[[Entry], None]
    """Raises `BattleshipError` if the rules forbid it."""
    clock: Callable[[], float | None]
    """The seconds allowed for what the seat must do now."""
    result: SeatResult
    ending: Callable[[], Ending | None]
    """Once the game is over."""

    def enemy_board(self) -> Board:
        """For the arena's own scripts. No bot or level is shown it."""
        other = 1 - self.number
        board = self.view_of(other).sides[other].board
        assert board is not None
        return board


class Player(Protocol):
    """Plays one game. `place` and `fire` submit a move, or raise `Forfeit`.

    `fire` may go on to later turns. A `Forfeit` is that of the seat whose turn it then is.
    """

    async def place(self) -> None: ...

    async def fire(self) -> None: ...

    async def leave(self) -> None: ...


class LevelPlayer:
    def __init__(self, seat: Seat, level: str, rng: Random, past: Past) -> None:
        opponents = {number: games for number, games in past.items() if number != seat.number}
        self._seat, self._level, self._rng = seat, LEVELS[level].knowing(opponents), rng
        _warm_up(level, seat.public.rules)

    async def place(self) -> None:
        self._seat.submit(
            Laid(self._seat.number, self._level.place(self._seat.public.rules, self._rng))
        )

    async def fire(self) -> None:
        seat, began = self._seat, time.perf_counter()
        move = self._level.fire(seat.view_of(seat.number), self._rng)
        seat.result.timing.count(time.perf_counter() - began)
        seat.submit(Fired(seat.number, None, move.cells))

    async def leave(self) -> None:
        """A level keeps nothing from game to game."""


@cache
def _warm_up(level: str, rules: Rules) -> None:
    """So that loading its tables is not counted as the time of its first shot."""
    game, rng = Game(rules), Random(0)
    for seat in (0, 1):
        game.place(seat, Board.random(rules, rng))
    LEVELS[level].knowing({}).fire(game.view(0), rng)


class DummyPlayer:
    """It can spend a shot on every cell but one, and so outlasts any bot that fires first."""

    def __init__(self, seat: Seat, dummy: Dummy) -> None:
        self._seat, self._dummy = seat, dummy
        self._plan: list[Cell] = []

    async def place(self) -> None:
        self._seat.submit(Laid(self._seat.number, self._dummy.fleet))

    async def fire(self) -> None:
        seat, dummy = self._seat, self._dummy
        fired = seat.public.sides[seat.number].shots_fired
        if not fired:
            ship_at = dict(zip(seat.public.rules.cells, seat.enemy_board().grid(), strict=True))
            self._plan = sorted(ship_at, key=ship_at.__getitem__, reverse=dummy.never_misses)
            await asyncio.sleep(dummy.pause)
        if fired == dummy.resigns_after:
            raise Forfeit(Reason.RESIGNED)
        seat.submit(Fired(seat.number, None, [self._plan[fired]]))

    async def leave(self) -> None:
        """A dummy keeps nothing from game to game."""
