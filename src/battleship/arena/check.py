"""`battleship check`: a game for each corner case of the raw protocol."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from battleship.arena.bots.faults import FaultKind
from battleship.arena.bots.specs import Bot, BuiltIn, Command, Dummy
from battleship.arena.contests.contest import Json
from battleship.arena.play.pool import Pool, is_interrupted
from battleship.arena.play.records import GameResult, Pairing
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.faults import describe_faults, explain, labelled
from battleship.core.board import Board
from battleship.core.rules import CLASSIC
from battleship.core.text import printable

_APART = Board.parse("1:I9:H 2:A0:V 3:D3:H 4:J1:V 5:B7:H", CLASSIC)
# Whichever ship sinks first, another lies against it.
_TOUCHING = Board.parse("1:F3:H 2:C3:H 3:B3:V 4:C5:H 5:C4:H", CLASSIC)
_ABOUT_GAME_OVER = "GameOver needs no answer, and ends the connection. Exit, or connect again."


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


CASES = (
    Case(
        "goes first, and sinks a fleet",
        "Answer Board request with a fleet, and each board with the index of a 0 in it.",
        Dummy(_APART),
    ),
    Case(
        "goes second, waits for its turn, and loses",
        "Nothing is sent while the opponent thinks. Wait, and answer only when asked.",
        Dummy(_APART, never_misses=True, pause=1),
        goes_first=False,
    ),
    Case(
        "answers a repeated Board request",
        "A refused fleet brings Board request again. Go by what a message says, not by its place.",
        Dummy(_APART, resigns_after=3),
        repeat="board",
    ),
    Case(
        "answers a repeated board",
        "A refused shot brings the same board again, with that cell unchanged. Answer it again.",
        Dummy(_APART),
        repeat="shot",
    ),
    Case(
        "sinks ships that touch",
        "Ships may touch: a cell beside an S can hold a ship, and a row of X can be two ships.",
        Dummy(_TOUCHING),
    ),
    Case(
        "stops at GameOver before its first shot",
        "GameOver can come in place of any board, as when the opponent leaves.",
        Dummy(_APART, resigns_after=0),
        goes_first=False,
    ),
)


class Check:
    def __init__(
        self, bot: Bot, clock: float | None, db: Path | None, say: Callable[[str], None]
    ) -> None:
        if isinstance(bot, BuiltIn):  # put it behind a real connection, or nothing is checked
            words = (sys.executable, "-P", "-m", "battleship.arena.bots.level_bot", bot.level)
            bot = Command(bot.name, words)
        self._bot, self._say = bot, say
        self._pool = Pool([bot], clock, 1, say)
        self._saver = GameSaver(db)
        self._explained: set[object] = set()
        self.passed = 0
        self.interrupted = False

    async def run(self) -> None:
        pairings = [case.pairing(number, self._bot) for number, case in enumerate(CASES)]
        self.interrupted = await is_interrupted(self._pool.play(pairings, self._judge))
        if self._saver.error:
            self._say(printable(f"Games were not saved: {self._saver.error}"))
        verdict = "Passed" if self.passed == len(CASES) else "Failed"
        self._say(
            f"{'Stopped' if self.interrupted else verdict}: {self._bot.name} "
            f"got {self.passed} of {len(CASES)} right."
        )

    async def _judge(self, game: GameResult) -> bool:
        case, faults = CASES[game.number], describe_faults(game)
        self.passed += not faults
        if game.ending:
            self._saver.add(game.number, game.ending)
            await self._saver.flush()
        lines = [f"{'FAILED' if faults else 'ok':<8}{case.title}"]
        never_connected = any(fault["forfeit"] and fault["sent"] is None for fault in faults)
        for fault in faults:
            if (mistake := _mistake(fault)) not in self._explained:  # one can spoil every game
                self._explained.add(mistake)
                lines += explain(fault | {"replay": self._saver.replay_command(game.number)})
                advice = _ABOUT_GAME_OVER if fault["sent"] == "GameOver" else case.advice
                lines += labelled("remember", None if never_connected else advice)
        if faults and not lines[1:]:
            lines[0] += ": as above"
        self._say("\n".join(map(printable, lines)))
        return never_connected  # so the other cases would show nothing


def _mistake(fault: Json) -> object:
    """Equal for faults that are likely to have one cause."""
    last_line = fault["stderr"].rpartition("\n")[2] if fault["kind"] == FaultKind.CRASH else None
    sent = fault["sent"] or ""
    return fault["kind"], last_line, "a board" if len(sent) == len(CLASSIC.cells) else sent
