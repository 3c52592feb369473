"""`battleship check`: a game for each corner case of the raw protocol."""

import re
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import Literal

from battleship.arena.bots.faults import FaultKind
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Dummy
from battleship.arena.contests.contest import Json
from battleship.arena.play.logs import write_logs
from battleship.arena.play.pool import Pool, is_interrupted
from battleship.arena.play.records import GameResult, Pairing, with_clock
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.diagnoses import DIAGNOSES, Diagnosis
from battleship.arena.reports.faults import describe_faults, explain, labelled
from battleship.arena.run import Options
from battleship.core.board import Board
from battleship.core.rules import CLASSIC, Rules
from battleship.core.text import counted, printable

_APART = Board.parse("1:I9:H 2:A0:V 3:D3:H 4:J1:V 5:B7:H", CLASSIC)
# Whichever ship sinks first, another lies against it.
_TOUCHING = Board.parse("1:F3:H 2:C3:H 3:B3:V 4:C5:H 5:C4:H", CLASSIC)
_FLEETS_TO_CHOOSE_FROM = 50
_SECONDS_TO_THINK = 1


_AFTER_GAME_OVER = Diagnosis(
    "stops at GameOver", "GameOver needs no answer. Exit, or be ready for another game."
)


@dataclass(frozen=True, slots=True)
class Case:
    title: str
    advice: str
    dummy: Dummy
    goes_first: bool = True
    repeat: Literal["board", "shot"] | None = None

    def pairing(self, number: int, bot: Bot) -> Pairing:
        bots = (bot, self.dummy) if self.goes_first else (self.dummy, bot)
        return Pairing(number, 0, bots, repeat=self.repeat, check_exit=True)


def cases_for(rules: Rules) -> list[Case]:
    apart, touching = _fleets(rules)
    cases = [
        Case(
            "goes first, and sinks a fleet",
            "Answer Board request with a fleet, and each board with the index of a 0 in it.",
            Dummy(apart),
        ),
        Case(
            "goes second, waits for its turn, and loses",
            "Nothing is sent while the opponent thinks. Wait, and answer only when asked.",
            Dummy(apart, never_misses=True, pause=_SECONDS_TO_THINK),
            goes_first=False,
        ),
        Case(
            "answers a repeated Board request",
            "A refused fleet brings Board request again. "
            "Go by what a message says, not by its place.",
            Dummy(apart, resigns_after=3),
            repeat="board",
        ),
        Case(
            "answers a repeated board",
            "A refused shot brings the same board again, with that cell unchanged. "
            "Answer it again.",
            Dummy(apart),
            repeat="shot",
        ),
        Case(
            "stops at GameOver before its first shot",
            "GameOver can come in place of any board, as when the opponent leaves.",
            Dummy(apart, resigns_after=0),
            goes_first=False,
        ),
    ]
    if _contacts(touching):
        advice = (
            "Ships may touch: a cell beside an S can hold a ship, and a row of X can be two ships."
        )
        cases.insert(-1, Case("sinks ships that touch", advice, Dummy(touching)))
    return cases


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


class _NothingMore(Exception):
    pass


class Check:
    def __init__(self, bot: Bot, options: Options, say: Callable[[str], None]) -> None:
        if isinstance(bot, BuiltIn):  # put it behind a real connection, or nothing is checked
            words = (sys.executable, "-P", "-m", "battleship.arena.bots.level_bot", bot.level)
            bot = Command(bot.name, words)
        self._bot, self._logs, self._say = bot, options.logs, say
        self._cases = cases_for(options.rules)
        self._pool = Pool(options.setup([bot]), 1, say)
        self._saver = GameSaver(options.db)
        self._explained: set[object] = set()
        self._right = self._tried = self._alike = 0
        self.interrupted = False

    @property
    def passed(self) -> bool:
        return self._right == len(self._cases)

    async def run(self) -> None:
        self.interrupted = await is_interrupted(self._build_and_play())
        if self._saver.error:
            self._say(printable(f"Games were not saved: {self._saver.error}"))
        if self._alike:
            self._say(f"The same cause spoiled {counted(self._alike, 'more case')}.")
        if self._tried < len(self._cases) and not self.interrupted:
            self._say("The other cases were not tried, since they need a whole game.")
        verdict = "Stopped" if self.interrupted else "Passed" if self.passed else "Failed"
        self._say(f"{verdict}: {self._bot.name} got {self._right} of {len(self._cases)} right.")

    async def _build_and_play(self) -> None:
        await self._pool.build_or_fail([self._bot])
        pairings = [case.pairing(number, self._bot) for number, case in enumerate(self._cases, 1)]
        with suppress(_NothingMore):
            await self._pool.play([pairings], self._judge)

    async def _judge(self, _: int, game: GameResult) -> None:
        if await self._explain(game):
            raise _NothingMore

    async def _explain(self, game: GameResult) -> bool:
        """True if the cases that are left would show nothing."""
        case, faults = self._cases[game.number - 1], describe_faults(game)
        self._tried += 1
        if self._logs:
            write_logs(self._logs, game)
        codes: list[str] = []
        if game.ending:
            self._saver.add(game.ending, codes.append)
            await self._saver.flush()
        if not faults:
            self._right += 1
            self._say(f"ok      {case.title}")
            return False
        # Whatever else went wrong may follow from debug lines among the answers.
        shown = [fault for fault in faults if fault["kind"] == FaultKind.STDOUT] or faults
        new = {cause: fault for fault in shown if (cause := _cause(fault)) not in self._explained}
        self._explained |= new.keys()
        self._alike += not new
        for fault in new.values():
            diagnosis = _diagnose(fault, case)
            lines = [
                f"FAILED  {diagnosis.title}",
                *explain(fault | {"replay": self._saver.replay_command(next(iter(codes), None))}),
                *labelled("remember", diagnosis.advice),
            ]
            self._say("\n".join(map(printable, lines)))
        return game.number == 1 and any(fault["forfeit"] for fault in faults)


def _diagnose(fault: Json, case: Case) -> Diagnosis:
    if fault["sent"] == "GameOver":
        return _AFTER_GAME_OVER
    if fault["kind"] in DIAGNOSES:
        return DIAGNOSES[fault["kind"]]
    if fault["sent"] is None and fault["forfeit"]:
        return Diagnosis("starts, and connects")
    if fault["mistake"] and case.repeat != "board":  # there, it has lost its place
        return DIAGNOSES[fault["mistake"]]
    return Diagnosis(case.title, case.advice)


def _cause(fault: Json) -> object:
    """Equal for faults that are likely to have one cause."""
    if fault["kind"] in DIAGNOSES:
        return fault["kind"]
    if fault["sent"] == "GameOver":
        return "GameOver"
    if fault["kind"] == FaultKind.CRASH and not fault["mistake"]:
        return fault["kind"], re.sub(r"\d+", "", fault["stderr"].rpartition("\n")[2])
    return fault["mistake"] or fault["kind"]
