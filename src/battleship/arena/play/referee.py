"""Plays pairings, one at a time, by the server's own `Match`."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Self

from battleship.arena.bots.connections import Listener
from battleship.arena.bots.faults import Forfeit
from battleship.arena.bots.processes import ProcessTracker
from battleship.arena.bots.runners import CommandRunner, ManualRunner, Runner
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Dummy, Manual, Waits
from battleship.arena.play.players import DummyPlayer, LevelPlayer, Player, Seat
from battleship.arena.play.raw_player import RawPlayer
from battleship.arena.play.records import GameResult, Pairing, SeatResult
from battleship.core.log import Entry, Forfeited, Joined, Kind, Opened, Role, Started, write_entry
from battleship.core.match import Match
from battleship.core.rules import CLASSIC
from battleship.store.filing import filing_for
from battleship.store.records import Ending

_HOST = "arena"


class Referee:
    """Use it in an `async with`, at whose end no bot's process is left."""

    def __init__(self, bots: Sequence[Bot], clocks: dict[str, float], waits: Waits) -> None:
        """`clocks` has the seconds a turn, by name, of the bots whose time is limited."""
        self._bots, self._clocks, self._waits = bots, clocks, waits
        self._runners: dict[str, Runner] = {}

    async def __aenter__(self) -> Self:
        tracker = ProcessTracker()
        for bot in self._bots:
            if isinstance(bot, Command):
                self._runners[bot.name] = CommandRunner(bot, tracker, self._waits)
            elif isinstance(bot, Manual):
                self._runners[bot.name] = ManualRunner(await Listener().open(bot.port), self._waits)
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.gather(*(runner.close() for runner in self._runners.values()))

    async def play(self, pairing: Pairing) -> GameResult:
        game = _RefereedGame([self._joined(bot) for bot in pairing.bots])
        players = [self._player(pairing, seat) for seat in game.seats]
        await game.play_out(players)
        await asyncio.gather(*(player.leave() for player in players))
        results = [seat.result for seat in game.seats]
        keep = pairing.keep or any(result.faults for result in results)
        return GameResult(pairing.number, results, game.ending() if keep else None)

    def _joined(self, bot: Bot | Dummy) -> Joined:
        if isinstance(bot, BuiltIn):
            return Joined(bot.name, Role.COMPUTER, _HOST, bot.level)
        seconds = self._clocks.get(bot.name)
        return Joined(
            bot.name, Role.ANONYMOUS, _HOST, None, round(seconds * 1000) if seconds else None
        )

    def _player(self, pairing: Pairing, seat: Seat) -> Player:
        bot = pairing.bots[seat.number]
        if isinstance(bot, Dummy):
            return DummyPlayer(seat, bot)
        if isinstance(bot, BuiltIn):
            rng = Random(f"{pairing.seed} {pairing.number} {bot.name}")
            return LevelPlayer(seat, bot.level, rng)
        return RawPlayer(seat, self._runners[bot.name], pairing)


class _RefereedGame:
    def __init__(self, joined: Sequence[Joined]) -> None:
        now = time.time_ns() // 1_000_000
        self._match = match = Match(Opened(Kind.PRIVATE, False, 0, None, CLASSIC), now)
        self._entries: list[Entry] = []
        for entry in joined:
            self._submit(entry)
        self._submit(Started(first=0))
        assert match.game is not None
        self._game = match.game
        self.seats = [
            Seat(number, match.game, self._submit, partial(self._clock, number), SeatResult(name))
            for number, name in enumerate(match.names)
        ]

    async def play_out(self, players: Sequence[Player]) -> None:
        lost: dict[int, Forfeit] = {}

        async def place(seat: int) -> None:
            try:
                await players[seat].place()
            except Forfeit as forfeit:
                lost[seat] = forfeit

        await asyncio.gather(place(0), place(1))
        public = self._game.public
        while not lost and (turn := public.turn):
            try:
                await players[turn.seat].fire()
            except Forfeit as forfeit:
                lost[turn.seat] = forfeit
        if lost:
            self._submit(Forfeited(sorted(lost), lost[min(lost)].reason))
        assert public.outcome is not None
        for seat in self.seats:
            seat.result.won = seat.number == public.outcome.winner
            if seat.number in lost and (fault := lost[seat.number].fault):
                seat.result.faults.append(fault)

    def ending(self) -> Ending:
        match = self._match
        log = write_entry(match.opened, match.at, CLASSIC.cols)
        log += "".join(write_entry(entry, 0, CLASSIC.cols) for entry in self._entries)
        ending = filing_for(match, (), log, daily_cap=0)
        assert isinstance(ending, Ending)
        return ending

    def _submit(self, entry: Entry) -> None:
        self._match.apply(entry, self._match.at)  # a finished game's log keeps no delays
        self._entries.append(entry)

    def _clock(self, seat: int) -> float | None:
        allowed = self._match.seats[seat].clock and self._match.clocks[seat]
        return allowed / 1000 if allowed else None
