"""Gives a level that learns the earlier games of its match.

The games of such a match are played one at a time, in the order in which they were asked for. So
what the level knows in each is the same for any number of jobs.
"""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from battleship.ai import GAMES_STUDIED
from battleship.arena.bots.specs import Command
from battleship.arena.play.records import GameResult, Pairing
from battleship.core.finished import Conduct

Ask = Callable[[Pairing | Command], Awaitable[Any]]


@dataclass(slots=True)
class _Match:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    past: defaultdict[str, deque[Conduct]] = field(
        default_factory=lambda: defaultdict(lambda: deque(maxlen=GAMES_STUDIED))
    )

    async def play(self, pairing: Pairing, ask: Ask) -> GameResult:
        if not self.past:  # it may go on from an earlier run
            for number, games in pairing.past.items():
                self.past[pairing.bots[number].name] += games
        past = {seat: tuple(self.past[bot.name]) for seat, bot in enumerate(pairing.bots)}
        game: GameResult = await ask(replace(pairing, past=past))
        for seat in game.seats:
            self.past[seat.name] += filter(None, [seat.conduct])
        return game


class Matches:
    def __init__(self) -> None:
        self._by_names: defaultdict[frozenset[str], _Match] = defaultdict(_Match)

    async def run_batch(
        self,
        batch: Iterable[Pairing | Command],
        ask: Ask,
        on_answer: Callable[[Any], Awaitable[None]],
    ) -> None:
        """A batch keeps a match's turn until it ends, so its games must be those of one pair."""
        match = None
        async with AsyncExitStack() as turn:
            for request in batch:
                if not (isinstance(request, Pairing) and request.has_learner):
                    await on_answer(await ask(request))
                    continue
                if match is None:
                    match = self._by_names[frozenset(bot.name for bot in request.bots)]
                    await turn.enter_async_context(match.turn)
                await on_answer(await match.play(request, ask))
