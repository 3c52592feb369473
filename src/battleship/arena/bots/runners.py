"""A runner keeps a raw bot running, supplies its connection for each game, and explains its end."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from battleship._defaults import RULES_VARIABLE
from battleship.arena.bots.connection import Connection
from battleship.arena.bots.faults import Fault, FaultKind, Forfeit
from battleship.arena.bots.output import Output
from battleship.arena.bots.processes import BotProcess, ProcessTracker, Reader
from battleship.arena.bots.specs import Command, Waits
from battleship.core.events import Reason
from battleship.core.rules import Rules
from battleship.core.text import printable


async def any_of(*futures: asyncio.Future[Any], seconds: float | None) -> bool:
    done, _ = await asyncio.wait(futures, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    return bool(done)


class Runner(ABC):
    def __init__(self, waits: Waits, output: Output) -> None:
        self.waits, self.output = waits, output

    @abstractmethod
    async def connection(self, seconds: float | None) -> Connection:
        """For the next game. Raises `Forfeit` if a new process does not start in that time."""

    @abstractmethod
    async def comes_back(self, attempts: int) -> bool:
        """After a connection that closed without a word: is there to be another for this game?"""

    @abstractmethod
    async def explain_disconnect(self) -> Fault: ...

    async def explain_silence(self) -> Fault | None:
        """Why a bot whose time is long up has not answered, unless it simply hangs."""
        return None

    def stray_output(self) -> Fault | None:
        """If, in this game, it has sent what cannot have been meant as an answer."""
        return None

    @abstractmethod
    async def check_exit(self) -> Fault | None:
        """What it does wrong after `GameOver`."""

    @abstractmethod
    async def stop(self, *, stuck: bool = False) -> None:
        """End the process, if there is one. Its `output` can still be read."""

    @abstractmethod
    async def close(self) -> None:
        """There are no more games. The bot gets a moment to notice, and to write its files."""


class CommandRunner(Runner):
    """For a bot that the arena starts."""

    _process: BotProcess

    def __init__(self, bot: Command, rules: Rules, tracker: ProcessTracker, waits: Waits) -> None:
        super().__init__(waits, Output(tracker.limits.output))
        self._bot, self._rules, self._tracker = bot, rules, tracker
        self._started = False

    async def _start(
        self,
        words: Sequence[str],
        variables: Mapping[str, str | None],
        stdout: Reader,
        pass_fds: Sequence[int] = (),
    ) -> None:
        bot, variables = self._bot, {RULES_VARIABLE: self._rules.words, **variables}
        try:
            self._process = BotProcess(
                words, bot.folder, variables, self._tracker, stdin=bot.stdio, pass_fds=pass_fds
            )
        except OSError as error:
            what = f"could not be started: cannot run {words[0]}: {error.strerror}"
            fault = Fault(
                FaultKind.CRASH, printable(f"{what}. If it is a script, check its #! line")
            )
            raise Forfeit(Reason.LEFT, fault) from None
        self._started = True
        await self._process.connect(stdout, self.output.add_stderr)

    def _exit_fault(self, when: str) -> Fault:
        if self._process.out_of_memory:
            kind = FaultKind.MEMORY
        else:
            kind = FaultKind.CRASH if self._process.status.result() else FaultKind.LEFT
        return Fault(kind, f"{self._process.describe_exit()} {when}")

    def _crash_after_game_over(self) -> Fault | None:
        status = self._process.status
        return self._exit_fault("after GameOver") if status.done() and status.result() else None

    async def stop(self, *, stuck: bool = False) -> None:
        if self._started:
            if stuck:
                await self._process.interrupt(patience=self.waits.stop)
            await self._process.stop()

    async def close(self) -> None:
        if self._started:
            self._hang_up()
            await any_of(self._process.status, seconds=self.waits.stop)
            await self._process.stop()

    @abstractmethod
    def _hang_up(self) -> None:
        """Let the bot know that there are no more games."""
