"""`battleship check`: a game for each corner case of the raw protocol."""

import re
import sys
from collections.abc import Callable

from battleship.arena.bots.faults import FaultKind
from battleship.arena.bots.specs import Bot, BuiltIn, Command
from battleship.arena.contests.cases import Case, Checklist
from battleship.arena.contests.contest import Json
from battleship.arena.play.logs import write_logs
from battleship.arena.play.pool import Pool, is_interrupted
from battleship.arena.play.records import GameResult
from battleship.arena.play.saving import GameSaver
from battleship.arena.reports.diagnoses import DIAGNOSES, diagnose
from battleship.arena.reports.faults import describe_faults, explain, labelled
from battleship.arena.run import Options
from battleship.core.text import counted, printable


class Check:
    def __init__(self, bot: Bot, options: Options, say: Callable[[str], None]) -> None:
        if isinstance(bot, BuiltIn):  # put it behind a real connection, or nothing is checked
            words = (sys.executable, "-P", "-m", "battleship.arena.bots.level_bot", bot.level)
            bot = Command(bot.name, words)
        self._bot, self._logs, self._say = bot, options.logs, say
        self._list = Checklist(bot, options.rules)
        self._pool = Pool(options.setup([bot]), 1, say)
        self._saver = GameSaver(options.db)
        self._faults: dict[Case, list[Json]] = {}
        self._explained: set[object] = set()
        self._alike = 0

    async def run(self) -> Json:
        """The results, as `--json` prints them."""
        interrupted = await is_interrupted(self._build_and_play())
        cases, verdicts = self._list.cases, self._list.verdicts
        right = sum(verdicts.values())
        if self._saver.error:
            self._say(printable(f"Games were not saved: {self._saver.error}"))
        if self._alike:
            self._say(f"The same cause spoiled {counted(self._alike, 'more case')}.")
        if self._list.cannot_play:
            self._say("The other cases were not tried, since they need a whole game.")
        verdict = "Stopped" if interrupted else "Passed" if right == len(cases) else "Failed"
        self._say(f"{verdict}: {self._bot.name} got {right} of {len(cases)} right.")
        return {
            "name": self._bot.name,
            "passed": right == len(cases),
            "right": right,
            "interrupted": interrupted,
            "cases": [
                {"title": c.title, "passed": verdicts.get(c), "faults": self._faults.get(c, [])}
                for c in cases
            ],
        }

    async def _build_and_play(self) -> None:
        await self._pool.build_or_fail([self._bot])
        await self._pool.play([self._list.pairings()], self._judge)

    async def _judge(self, _: int, game: GameResult) -> None:
        case = self._list.count(game)
        if self._logs:
            write_logs(self._logs, game)
        codes: list[str] = []
        if game.ending:
            self._saver.add(game.ending, codes.append)
            await self._saver.flush()
        replay = self._saver.replay_command(next(iter(codes), None))
        self._faults[case] = [fault | {"replay": replay} for fault in describe_faults(game)]
        if self._faults[case]:
            self._explain(case, self._faults[case])
        elif case in self._list.verdicts:
            self._say(f"ok      {case.title}")

    def _explain(self, case: Case, faults: list[Json]) -> None:
        # Whatever else went wrong may follow from debug lines among the answers.
        shown = [fault for fault in faults if fault["kind"] == FaultKind.STDOUT] or faults
        new = {cause: fault for fault in shown if (cause := _cause(fault)) not in self._explained}
        self._explained |= new.keys()
        self._alike += not new
        for fault in new.values():
            diagnosis = diagnose(fault, case)
            lines = [
                f"FAILED  {diagnosis.title}",
                *explain(fault),
                *labelled("remember", diagnosis.advice),
            ]
            self._say("\n".join(map(printable, lines)))


def _cause(fault: Json) -> object:
    """Equal for faults that are likely to have one cause."""
    if fault["kind"] in DIAGNOSES:
        return fault["kind"]
    if fault["sent"] == "GameOver":
        return "GameOver"
    if fault["kind"] == FaultKind.CRASH and not fault["mistake"]:
        return fault["kind"], re.sub(r"\d+", "", fault["stderr"].rpartition("\n")[2])
    return fault["mistake"] or fault["kind"]
