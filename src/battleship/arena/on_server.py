"""Whatever the arena can play, as the mover of a bot on a server."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import groupby
from random import Random

from battleship.ai import GAMES_STUDIED, LEVELS, Level
from battleship.arena.bots.faults import Forfeit
from battleship.arena.bots.processes import ProcessTracker
from battleship.arena.bots.runners import Runner
from battleship.arena.bots.sockets import HOST, Listener, ManualRunner, SocketRunner
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Limits, Manual, Waits
from battleship.arena.bots.stdio import StdioRunner
from battleship.arena.contests.failures import Failures
from battleship.arena.play import logs
from battleship.arena.play.players import Seat
from battleship.arena.play.pool import Pool
from battleship.arena.play.raw_player import RawPlayer
from battleship.arena.play.records import SeatResult, Setup
from battleship.arena.reports.faults import explain
from battleship.client.endings import GameEnd, ending_of
from battleship.client.server_bot import CannotMove, Mover
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BadRules, BattleshipError
from battleship.core.events import Reason
from battleship.core.finished import Conduct, FinishedGame, waters_of
from battleship.core.log import Entry, Fired, Laid
from battleship.core.match import PLACING_CLOCKS
from battleship.core.rules import Rules
from battleship.core.text import printable, printable_lines
from battleship.core.view import View
from battleship.protocol.raw import Ending, check_rules

_GAMES_REMEMBERED = 100 * GAMES_STUDIED
_LONGEST_TURN = 300
"""Seconds, after which a program counts as stuck even where the game's clock would wait."""


@contextmanager
def mover_for(bot: Bot) -> Iterator[Mover]:
    """No process of the bot is left at the end."""
    if isinstance(bot, BuiltIn):
        yield _LevelMover(LEVELS[bot.level])
    else:
        with closing(_ProgramMover(bot)) as mover:
            yield mover


class _LevelMover:
    def __init__(self, level: Level) -> None:
        self._level, self._rng, self.wants_endings = level, Random(), level.learns
        self._past: deque[tuple[object, Conduct]] = deque(maxlen=_GAMES_REMEMBERED)

    def prepare(self, rules: Rules) -> None:
        """A level plays under any."""

    def place(self, view: View, players: Sequence[str]) -> Board:
        return self._against(view, players).place(view.rules, self._rng)

    def turn(self, view: View, players: Sequence[str]) -> tuple[int, list[Cell]]:
        move = self._against(view, players).fire(view.copy(), self._rng)
        return move.target, list(move.cells)

    def end(self, end: GameEnd) -> None:
        turns = [list(shots) for _, shots in groupby(end.shots, lambda shot: shot.seat)]
        game = FinishedGame(end.rules, end.players, end.fleets, turns, end.winner)
        for seat, name in enumerate(end.players):
            if seat != end.seat and (conduct := game.conduct(seat)):
                self._past.append(((name, waters_of(end.rules)), conduct))

    def _against(self, view: View, players: Sequence[str]) -> Level:
        keys = {seat: (players[seat], waters_of(view.rules)) for seat in view.opponents}
        past = {seat: [one for of, one in self._past if of == key] for seat, key in keys.items()}
        return self._level.knowing(past)


class _ProgramMover:
    """The raw protocol, on an event loop that runs only while the program is to answer.

    A game that it comes to in the middle, as after a crash, begins for it like any other. Its
    fleet is then not used, and its first board has shots on it.
    """

    wants_endings = True

    def __init__(self, bot: Command | Manual) -> None:
        self._bot, self._loop = bot, asyncio.new_event_loop()
        self._run = self._loop.run_until_complete
        self._failures, self._hopeless = Failures(), ""
        self._runner: Runner | None = None
        self._rules: Rules | None = None
        self._game: tuple[Seat, RawPlayer] | None = None
        self._move: Entry | None = None
        self._ending: Ending | None = None

    def prepare(self, rules: Rules) -> None:
        """A program that cannot so much as place a fleet keeps no opponent waiting."""
        check_rules(rules)
        self._run(Pool(Setup(rules), 1, _warn).build_or_fail([self._bot]))
        self._run(self._runner_for(rules))
        if isinstance(self._bot, Command):
            try:
                self._ask(View(rules, 0))
            except Forfeit:
                raise BattleshipError(f"{self._bot.name} could not place a fleet") from None
            self._leave()

    def place(self, view: View, players: Sequence[str]) -> Board:
        move = self._choose(view)
        assert isinstance(move, Laid)
        return move.board

    def turn(self, view: View, players: Sequence[str]) -> tuple[int, list[Cell]]:
        move = self._choose(view)
        assert isinstance(move, Fired)
        return view.opponents[0], list(move.cells)

    def end(self, end: GameEnd) -> None:
        if self._hopeless:
            raise BattleshipError(f"{self._bot.name} was stopped: {self._hopeless}")
        if self._game and end.fleets.get(end.seat) is self._game[0].public.sides[end.seat].board:
            self._failures.count(None)
            self._leave(ending_of(end))

    def close(self) -> None:
        """Ctrl-C may have cut a request short."""
        for task in asyncio.all_tasks(self._loop):
            if task.get_name() == __name__:
                task.cancel()
        if self._runner:
            self._run(self._runner.close())
        self._loop.close()

    def _choose(self, view: View) -> Entry:
        """A program that fails is started once more, if there can be time for that."""
        try:
            check_rules(view.rules)
        except BadRules as error:  # a game that was the name's before this program had it
            _warn(f"{self._bot.name} cannot play this game: {error}.")
            raise CannotMove from None
        try:
            try:
                return self._ask(view)
            except Forfeit as forfeit:
                if forfeit.reason is Reason.TIMEOUT:
                    raise
                return self._ask(view)
        except Forfeit as forfeit:
            self._failures.count(forfeit.fault.kind if forfeit.fault else None)
            self._hopeless = self._failures.reason_to_give_up() or ""
            raise CannotMove from None

    def _ask(self, view: View) -> Entry:
        if self._game and self._game[0].public is not view:
            self._leave()
        try:
            self._run(self._loop.create_task(self._get_move(view), name=__name__))
        except Forfeit as forfeit:
            assert self._game is not None
            self._game[0].result.faults += filter(None, [forfeit.fault])
            self._leave()
            raise
        assert self._runner is not None
        assert self._move is not None
        _pass_on(self._runner.output.take())
        return self._move

    async def _get_move(self, view: View) -> None:
        if self._game is None:
            seat = self._seat(View(view.rules, view.seat))
            self._game = seat, RawPlayer(seat, await self._runner_for(view.rules))
            await self._game[1].place()
            seat.public = view
        if view.turn:
            await self._game[1].fire()

    def _seat(self, blank: View) -> Seat:
        def submit(move: Entry) -> None:
            if isinstance(move, Fired):
                seat.public.check_fire(move.seat, move.cells)
            self._move = move

        def clock() -> float | None:
            turn = min(blank.rules.clock or _LONGEST_TURN, _LONGEST_TURN)
            allowed = turn if seat.public.turn else turn * PLACING_CLOCKS
            return allowed if isinstance(self._bot, Command) else None

        assert blank.seat is not None
        result = SeatResult(self._bot.name)
        seat = Seat(blank.seat, blank, lambda _: blank, submit, clock, result, lambda: self._ending)
        return seat

    async def _runner_for(self, rules: Rules) -> Runner:
        """A process is told its rules when it starts."""
        if self._runner and rules != self._rules:
            await self._runner.close()
            self._runner = None
        if self._runner is None:
            bot, self._rules = self._bot, rules
            if isinstance(bot, Manual):
                self._runner = ManualRunner(await Listener(rules).open(bot.port), Waits())
                _warn(f"Waiting for a bot to connect to {HOST}:{bot.port}, once for each game.")
            else:
                tracker = ProcessTracker(Limits(output=logs.BYTES_A_GAME))
                self._runner = (StdioRunner if bot.stdio else SocketRunner)(
                    bot, rules, tracker, Waits()
                )
        return self._runner

    def _leave(self, ending: Ending | None = None) -> None:
        assert self._game is not None
        (seat, player), self._game, self._ending = self._game, None, ending
        self._run(player.leave())
        _pass_on(seat.result.output)
        for fault in seat.result.faults:
            for line in explain(
                asdict(fault) | {"bot": self._bot.name, "stderr": "", "replay": None}
            ):
                _warn(line)


def _warn(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _pass_on(output: str) -> None:
    """What the program has printed for its author."""
    if output:
        print(printable_lines(output.removesuffix("\n")), file=sys.stderr)
