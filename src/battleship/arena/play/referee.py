"""Plays pairings, one at a time, by the server's own `Match`."""

import asyncio
import time
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Self

from battleship.arena.bots.builds import Build, build
from battleship.arena.bots.faults import FaultKind, Forfeit
from battleship.arena.bots.processes import ProcessTracker
from battleship.arena.bots.runners import Runner
from battleship.arena.bots.sockets import Listener, ManualRunner, SocketRunner
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Dummy
from battleship.arena.bots.stdio import StdioRunner
from battleship.arena.play.players import DummyPlayer, LevelPlayer, Player, Seat
from battleship.arena.play.raw_player import RawPlayer
from battleship.arena.play.records import GameResult, Pairing, SeatResult, Setup, with_clock
from battleship.core.finished import FinishedGame
from battleship.core.log import (
    Entry,
    Fired,
    Forfeited,
    Joined,
    Kind,
    Laid,
    Opened,
    Role,
    Started,
    write_entry,
)
from battleship.core.match import Match
from battleship.core.rules import Rules
from battleship.protocol import raw
from battleship.protocol.names import name_key
from battleship.store.filing import filing_for
from battleship.store.records import Ending, arena_key

_HOST = "arena"
_LONGEST_DETAIL = 200


class Referee:
    """Use it in an `async with`, at whose end no bot's process is left."""

    def __init__(self, setup: Setup) -> None:
        self._setup, self._rules = setup, setup.rules_as_played()
        self._runners: dict[str, Runner] = {}

    async def __aenter__(self) -> Self:
        self._tracker = ProcessTracker(self._setup.limits)
        for bot in self._setup.manual:
            listener = await Listener(self._rules).open(bot.port)
            self._runners[bot.name] = ManualRunner(listener, self._setup.waits)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._close_runners()

    async def _close_runners(self, but: Collection[str] = ()) -> None:
        if idle := [name for name in self._runners if name not in but]:
            await asyncio.gather(*(self._runners[name].close() for name in idle))
            for name in idle:
                del self._runners[name]

    async def build(self, bot: Command) -> Build:
        return await build(bot, self._tracker, self._setup.waits.build)

    async def play(self, pairing: Pairing) -> GameResult:
        if not self._setup.keep_idle_bots:
            await self._close_runners(but=[bot.name for bot in pairing.bots])
        joined = [self._joined(bot) for bot in pairing.bots]
        timed = any(seat.clock for seat in joined)
        game = _RefereedGame(joined, self._rules if timed else with_clock(self._rules, None))
        players = [self._player(pairing, seat) for seat in game.seats]
        table = {seat: each for seat, each in enumerate(players) if isinstance(each, RawPlayer)}
        for player in table.values():
            player.table = table
        await game.play_out(players)
        results = [seat.result for seat in game.seats]
        if pairing.has_learner:
            finished = FinishedGame.from_log(game.ending().log)
            for number, result in enumerate(results):
                result.conduct = finished.conduct(number)
        keep = pairing.keep or any(result.faults for result in results)
        return GameResult(pairing.number, results, game.ending() if keep else None)

    def _joined(self, bot: Bot | Dummy) -> Joined:
        if isinstance(bot, BuiltIn):
            return Joined(bot.name, Role.COMPUTER, _HOST, bot.level)
        seconds = self._setup.clock_of(bot)
        return Joined(
            bot.name, Role.ANONYMOUS, _HOST, None, round(seconds * 1000) if seconds else None
        )

    def _player(self, pairing: Pairing, seat: Seat) -> Player:
        bot = pairing.bots[seat.number]
        if isinstance(bot, Dummy):
            return DummyPlayer(seat, bot)
        if isinstance(bot, BuiltIn):
            rng = Random(f"{pairing.seed} {pairing.number} {bot.name}")
            return LevelPlayer(seat, bot.level, rng, pairing.past)
        if isinstance(bot, Command) and bot.name not in self._runners:
            runner = StdioRunner if bot.stdio else SocketRunner
            self._runners[bot.name] = runner(bot, self._rules, self._tracker, self._setup.waits)
        budget = self._setup.limits.seconds
        return RawPlayer(
            seat, self._runners[bot.name], budget, pairing.repeat, check_exit=pairing.check_exit
        )


class _RefereedGame:
    def __init__(self, joined: Sequence[Joined], rules: Rules) -> None:
        now = time.time_ns() // 1_000_000
        self._match = match = Match(Opened(Kind.PUBLIC, True, 0, None, rules), now)
        self._entries: list[Entry] = []
        for entry in joined:
            self._submit(entry)
        self._submit(Started(first=0))
        assert match.game is not None
        self._game = game = match.game
        self.seats = [
            Seat(
                number,
                game.public,
                game.view,
                self._submit,
                partial(self._clock, number),
                SeatResult(name),
                partial(self._ending_for, number),
            )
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
                assert public.turn is not None
                lost[public.turn.seat] = forfeit
        for number, loss in lost.items():
            self.seats[number].result.faults += filter(None, [loss.fault])
        self._sum_up(lost)
        await asyncio.gather(*(player.leave() for player in players))
        if lost:
            notes = [_note(seat.result) for seat in self.seats]
            self._submit(Forfeited(sorted(lost), lost[min(lost)].reason, " ".join(notes).strip()))

    def _sum_up(self, forfeited: Collection[int]) -> None:
        outcome, cols = self._game.public.outcome, self._match.rules.cols
        results = [seat.result for seat in self.seats]
        for number, result in enumerate(results):
            result.won = number == outcome.winner if outcome else number not in forfeited
        for entry in self._entries:
            if type(entry) is Fired:
                [(row, col)] = entry.cells
                results[entry.seat].shots.append(row * cols + col)
            elif type(entry) is Laid:
                results[entry.seat].fleet = str(entry.board)

    def _ending_for(self, seat: int) -> raw.Ending:
        own, other = self.seats[seat].result, self.seats[1 - seat].result
        left = [iter(each.result.shots) for each in self.seats]
        order = (entry.seat for entry in self._entries if type(entry) is Fired)
        return raw.Ending(
            0 if own.won else 1 if other.won else None,
            other.name,
            (own.fleet or None, other.fleet or None),
            [(int(shooter != seat), next(left[shooter])) for shooter in order],
        )

    def ending(self) -> Ending:
        match, cols = self._match, self._match.rules.cols
        log = write_entry(match.opened, match.at, cols)
        log += "".join(write_entry(entry, 0, cols) for entry in self._entries)
        ending = filing_for(match, log)
        assert isinstance(ending, Ending)
        standings = zip(match.names, ending.standings, strict=True)
        keyed = [replace(standing, key=arena_key(name_key(name))) for name, standing in standings]
        return replace(ending, standings=keyed)

    def _submit(self, entry: Entry) -> None:
        if type(entry) is Fired:  # to a shot, the match would add only the server's deadlines
            self._game.fire(entry.seat, entry.cells)
        else:
            self._match.apply(entry, self._match.at)  # a finished game's log keeps no delays
        self._entries.append(entry)

    def _clock(self, seat: int) -> float | None:
        allowed = self._match.seats[seat].own_clock and self._match.seats[seat].clock
        return allowed / 1000 if allowed else None


def _note(result: SeatResult) -> str:
    """How a bot failed, for the game's log."""
    if not (fault := result.forfeit):
        return ""
    last_words = fault.stderr.rpartition("\n")[2] if fault.kind is FaultKind.CRASH else ""
    detail = (last_words or fault.refusal or "").strip()[:_LONGEST_DETAIL]
    return f"{result.name} {fault.what}{f' ({detail})' if detail else ''}."
