"""`battleship check`: a game for each corner of the raw protocol."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from battleship.arena.archive import Archive
from battleship.arena.bots import Bot, BuiltIn, Command, Dummy
from battleship.arena.contest import Json
from battleship.arena.pool import Pool
from battleship.arena.records import Fixture, Kind, Record
from battleship.arena.report import explain, labelled
from battleship.arena.run import describe_faults, is_interrupted
from battleship.core.board import Board
from battleship.core.rules import CLASSIC
from battleship.core.text import printable

_APART = Board.parse("1:I9:H 2:A0:V 3:D3:H 4:J1:V 5:B7:H", CLASSIC)
# Whichever ship sinks first, another lies against it.
_TOUCHING = Board.parse("1:F3:H 2:C3:H 3:B3:V 4:C5:H 5:C4:H", CLASSIC)
_ABOUT_GAME_OVER = "GameOver needs no answer, and ends the connection. Exit, or connect again."


@dataclass(frozen=True, slots=True)
class Corner:
    title: str
    advice: str
    dummy: Dummy
    goes_first: bool = True
    repeat: Literal["board", "shot"] | None = None

    def fixture(self, number: int, bot: Bot) -> Fixture:
        bots = (bot, self.dummy) if self.goes_first else (self.dummy, bot)
        return Fixture(number, 0, bots, repeat=self.repeat, see_off=True)


CORNERS = (
    Corner(
        "goes first, and sinks a fleet",
        "Answer Board request with a fleet, and each board with the index of a 0 in it.",
        Dummy(_APART),
    ),
    Corner(
        "goes second, waits for its turn, and loses",
        "Nothing is sent while the opponent thinks. Wait, and answer only when asked.",
        Dummy(_APART, never_misses=True, pause=1),
        goes_first=False,
    ),
    Corner(
        "answers a repeated Board request",
        "A refused fleet brings Board request again. Go by what a message says, not by its place.",
        Dummy(_APART, resigns_after=3),
        repeat="board",
    ),
    Corner(
        "answers a repeated board",
        "A refused shot brings the same board again, with that cell unchanged. Answer it again.",
        Dummy(_APART),
        repeat="shot",
    ),
    Corner(
        "sinks ships that touch",
        "Ships may touch: a cell beside an S can hold a ship, and a row of X can be two ships.",
        Dummy(_TOUCHING),
    ),
    Corner(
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
            words = (sys.executable, "-P", "-m", "battleship.arena.level_bot", bot.level)
            bot = Command(bot.name, words)
        self._bot, self._say = bot, say
        self._pool = Pool([bot], clock, 1, say)
        self._archive = Archive(db)
        self._explained: set[object] = set()
        self.passed = 0
        self.interrupted = False

    async def run(self) -> None:
        fixtures = [corner.fixture(number, self._bot) for number, corner in enumerate(CORNERS)]
        self.interrupted = await is_interrupted(self._pool.play(fixtures, self._judge))
        if self._archive.trouble:
            self._say(printable(f"Games were not saved: {self._archive.trouble}"))
        verdict = "Passed" if self.passed == len(CORNERS) else "Failed"
        self._say(
            f"{'Stopped' if self.interrupted else verdict}: {self._bot.name} "
            f"got {self.passed} of {len(CORNERS)} right."
        )

    async def _judge(self, record: Record) -> bool:
        corner, faults = CORNERS[record.number], describe_faults(record)
        self.passed += not faults
        if record.ending:
            self._archive.add(record.number, record.ending)
            await self._archive.flush()
        lines = [f"{'FAILED' if faults else 'ok':<8}{corner.title}"]
        hopeless = any(fault["forfeit"] and fault["sent"] is None for fault in faults)
        for fault in faults:
            if (mistake := _mistake(fault)) not in self._explained:  # one can spoil every game
                self._explained.add(mistake)
                lines += explain(fault | {"replay": self._archive.replay_command(record.number)})
                advice = _ABOUT_GAME_OVER if fault["sent"] == "GameOver" else corner.advice
                lines += labelled("remember", None if hopeless else advice)
        if faults and not lines[1:]:
            lines[0] += ": as above"
        self._say("\n".join(map(printable, lines)))
        return hopeless  # it never connected, so the other corners would show nothing


def _mistake(fault: Json) -> object:
    """Equal for faults that are likely to have one cause."""
    last_words = fault["stderr"].rpartition("\n")[2] if fault["kind"] == Kind.CRASH else None
    sent = fault["sent"] or ""
    return fault["kind"], last_words, "a board" if len(sent) == len(CLASSIC.cells) else sent
