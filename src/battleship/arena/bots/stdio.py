"""Bots that read requests on standard input and answer on standard output, a line a message.

One process plays game after game. Nothing shows that it is about to exit after `GameOver`, so it
is asked for its next fleet regardless, and is started again if it exits without having answered.
"""

import re

from battleship._defaults import PORT_VARIABLE
from battleship.arena.bots.connection import UNASKED_BYTES, Connection, as_text
from battleship.arena.bots.faults import Fault, FaultKind
from battleship.arena.bots.runners import CommandRunner, any_of
from battleship.core.rules import MAX_SIDE, Rules
from battleship.protocol.raw import BOARD_REQUEST, WANTS_ENDING

_LONGEST_LINE = 1024
# Good answers, and the usual bad ones: -1, 4.0, B4, None, a short board, a list of positions.
_MEANT_AS_A_SHOT = re.compile(rb"[-A-Za-z]?\d[\d.]{0,5}|None|null|undefined|NaN")
_MEANT_AS_A_FLEET = re.compile(rb"[\w.~-]*\d[\w.~-]*|\w+:\w+:[HVhv].*")
_PLAIN_SHOTS = {b"%d\n" % index: b"%d" % index for index in range(MAX_SIDE**2)}
_HOW_TO_FLUSH = (
    "Flush after each answer: print(answer, flush=True), fflush(stdout), std::endl or out.flush()"
)
_USE_STDERR = "Standard output is for answers only: print debug lines to standard error"


class StdioConnection(Connection):
    """A line that cannot have been meant as an answer is passed over, and not refused.

    To refuse it would send the request twice, and every later answer would be one behind.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.stray = b""
        """The first line that was passed over."""
        self.last_stray = b""
        """The last one, if there has been no answer since."""

    def receive(self, line: bytes) -> bytes | None:
        """The reply, if the line is taken as one."""
        if self.raw.listening and self.looks_like_an_answer(line):
            self.has_sent, self.last_stray = True, b""
            return self.raw.receive(line + b"\n")
        self.last_stray = line[:UNASKED_BYTES]
        self.stray = self.stray or self.last_stray
        if not self.raw.request:  # the game is over
            self.unasked = self.unasked or self.last_stray
        return None

    def looks_like_an_answer(self, line: bytes) -> bool:
        if self.raw.request is not BOARD_REQUEST:
            return _MEANT_AS_A_SHOT.fullmatch(line) is not None
        line, cells = line.removesuffix(WANTS_ENDING), len(self.raw.rules.cells)
        if len(line) == cells and line.isalnum():
            return True
        is_long = len(line) > cells // 2 or b":" in line
        return is_long and _MEANT_AS_A_FLEET.fullmatch(line) is not None

    def reply_so_far(self) -> bytes | None:
        return None if self.late.empty() else self.late.get_nowait()


class StdioRunner(CommandRunner):
    _connection: StdioConnection
    _reused = False
    """Whether the process has played a game before this one."""
    _unfinished = b""
    """Output since its last line break."""

    async def connection(self, seconds: float | None) -> Connection:
        self.output.forget_stderr()
        self._reused = self._started and not self._process.status.done()
        self._connection = StdioConnection(self._rules)
        if not self._reused:
            self._unfinished, self._connection.start_up = b"", self.waits.start
            # Whether a bot has to flush must not depend on whose machine it is on.
            variables = {PORT_VARIABLE: None, "PYTHONUNBUFFERED": None}
            await self._start(self._bot.words, variables, self._read)
            self._process.status.add_done_callback(self._exited)
        self._connection.write = self._process.write
        return self._connection

    def _exited(self, status: object) -> None:
        if status is self._process.status:  # and not that of the one before
            self._connection.hang_up()

    def _read(self, data: bytes) -> None:
        connection, reply = self._connection, None
        raw = connection.raw
        shot = not self._unfinished and _PLAIN_SHOTS.get(data)
        if shot and raw.listening and raw.request is not BOARD_REQUEST:  # nearly every line
            connection.last_stray, raw.listening = b"", False
            connection.on_reply(shot)
            return
        *lines, unfinished = (self._unfinished + data).split(b"\n")
        self._unfinished = unfinished[:_LONGEST_LINE]
        for line in lines:
            if words := line[:_LONGEST_LINE].strip():
                if taken := connection.receive(words):
                    reply = taken
                else:
                    self.output.add(line + b"\n")
        if reply:  # only now, or the lines after it could pass for answers to the next request
            connection.on_reply(reply)

    async def comes_back(self, attempts: int) -> bool:
        return self._reused

    async def explain_disconnect(self) -> Fault:
        return self._exit_fault(
            "in mid-game" if self._connection.has_sent else "before it answered"
        )

    async def explain_silence(self) -> Fault | None:
        """A bot that is waiting for input exits when that ends, and its buffer is written then."""
        connection = self._connection
        if unended := self._unended_answer():
            what = "timed out: it did not end its answer with a line break"
            return Fault(FaultKind.UNFLUSHED, what, answered=as_text(unended))
        stray = connection.last_stray
        self._process.close_stdin()
        exited = await any_of(self._process.status, seconds=self.waits.glance)
        if answer := connection.reply_so_far() or self._unended_answer():
            what = "forgot to flush: its answer came out only when its input was closed"
            return Fault(FaultKind.UNFLUSHED, f"{what}. {_HOW_TO_FLUSH}", answered=as_text(answer))
        if exited and stray:
            what = f"timed out: it printed a line that is no answer, and no answer. {_USE_STDERR}"
            return Fault(FaultKind.STDOUT, what, answered=as_text(stray))
        if exited:
            what = "timed out waiting for input with no answer sent, so it probably forgot to flush"
            return Fault(FaultKind.UNFLUSHED, f"{what}. {_HOW_TO_FLUSH}")
        return None

    def _unended_answer(self) -> bytes:
        line = self._unfinished.strip()
        return line if self._connection.looks_like_an_answer(line) else b""

    def stray_output(self) -> Fault | None:
        if not self._started or not self._connection.stray:
            return None
        what = f"printed debug lines to standard output, first this one. {_USE_STDERR}"
        return Fault(FaultKind.STDOUT, what, answered=as_text(self._connection.stray))

    async def check_exit(self) -> Fault | None:
        await any_of(self._process.status, seconds=self.waits.glance)
        return self._crash_after_game_over()

    def _hang_up(self) -> None:
        self._process.close_stdin()
