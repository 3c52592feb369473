"""A connection on the text protocol: its lines in, strictly in order, and its lines out."""

import logging
import time
from collections.abc import Awaitable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from battleship.core.errors import BattleshipError, Malformed
from battleship.core.match import Match
from battleship.core.news import Begun, News
from battleship.protocol import messages
from battleship.protocol.commands import Command, Fire, Place, parse_command
from battleship.protocol.errors import InternalFault, TooFast
from battleship.protocol.lines import LineReader
from battleship.protocol.messages import Message
from battleship.server import hints
from battleship.server.limits import Bucket
from battleship.server.link import Link
from battleship.server.narration import encode
from battleship.server.session import Session
from battleship.server.table import Decide, Table
from battleship.server.text_commands import HANDLERS
from battleship.store.clock import Timer

logger = logging.getLogger(__name__)

_BURST_SECONDS = 5
_FLOOD = 1000
"""This many commands over the limit end the connection."""
_READ_AHEAD = 64 << 10
_CPU_A_COMMAND = 0.005
"""Seconds. Work that takes longer counts as several commands."""


class TextSession(Session):
    __slots__ = (
        "_allowance",
        "_deadline",
        "_input_ended",
        "_lines",
        "_patience",
        "_pumping",
        "_reading",
        "_seated",
        "_seen_end",
        "_waiting",
        "chat",
        "hints",
        "rematch_asked",
    )

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        settings = self.services.settings
        rate = settings.commands_per_second
        self.hints = True
        self.chat = Bucket(settings.chat_per_minute / 60, max(settings.chat_per_minute / 6, 1))
        self.rematch_asked = self._seated = False
        self._allowance = Bucket(rate, rate * _BURST_SECONDS)
        self._patience = Bucket(rate, _FLOOD)
        self._lines = LineReader(settings.max_line)
        self._waiting = self._pumping = self._input_ended = False
        self._reading = True
        self._deadline: Timer | None = None
        self._seen_end: str | None = None

    def start(self) -> None:
        self.send([messages.Banner(messages.VERSION)], hints.GREETING)
        if not self.services.store.healthy:
            self.notice(messages.Paused())
        self._expect_hello()

    def send(self, lines: Iterable[Message] = (), hint: Iterable[str] = ()) -> None:
        self.link.write(encode(lines))
        if self.hints:
            self.show(hint)

    def show(self, hint: Iterable[str]) -> None:
        """`#` lines that were asked for, and so are sent even with hints off."""
        self.link.write("".join([f"# {line}".rstrip() + "\n" for line in hint]).encode())

    def notice(self, message: Message) -> None:
        if isinstance(message, messages.Rematch):
            self.rematch_asked = True
        self.send([message])

    def hear(self, match: Match, news: Sequence[News]) -> None:
        table = self.table
        assert table is not None
        if match.game is None and (not match.seats or (self._seated and self.seat is None)):
            self.leave_table(quietly=True)
            self.send([messages.Cancelled(table.code)], hints.WHAT_NEXT)
            return
        self.link.write(self.services.narrator.tell(table.code, match, news, self.seat))
        if table.away and any(isinstance(item, Begun) for item in news):
            self.send(messages.Away(n) for n in table.away if n in match.names and n != self.name)
        if self.hints:
            self.show(hints.for_news(table.code, match, news, self.seat))
        if match.game and match.game.public.outcome and self.seat is not None:
            self._seen_end = table.code

    def go_to(self, table: Table) -> None:
        with self.metered():
            super().go_to(table)
        self._seated = self.seat is not None

    def leave_table(self, *, quietly: bool = False) -> None:
        if table := self.table:
            services, origin = self.services, table.match.opened.origin
            if self.rematch_asked and self.seat is not None and not quietly:
                services.tasks.start(services.lobby.call_off_rematch(table.code))
            elif origin and self._seated and not (table.match.game or self.replaced):
                services.people.tell_room(origin, messages.Away(self.signed_in().name))
                services.tasks.start(services.lobby.call_off_rematch(origin))
        self.rematch_asked = self._seated = False
        super().leave_table(quietly=quietly)

    def receive(self, data: bytes) -> None:
        if self.gone:
            return
        if self._deadline:
            self._expect_hello()
        limit = self.services.settings.max_line
        if len(data) > limit and b"\n" not in data:  # an endless line is a flood too
            self._try_patience(len(data) / limit)
        self._lines.feed(data)
        self._pump()

    def input_ended(self) -> None:
        self._input_ended = True
        if self._lines.unread:
            self._lines.feed(b"\n")
        self._pump()

    def move(self, table: Table, decide: Decide) -> None:
        """Submit a move, and read no further command until it is answered."""
        self._waiting = True
        table.submit(decide, self._moved)

    @contextmanager
    def metered(self) -> Iterator[None]:
        began = time.thread_time()
        try:
            yield
        finally:
            self._allowance.adjust((began - time.thread_time()) / _CPU_A_COMMAND)

    def check_credit(self) -> None:
        """Raise unless the metered work so far has been waited off."""
        if not self._allowance.take(0):
            raise self._too_fast()

    def hand_over(self) -> None:
        """Stop, and leave the connection to another session."""
        self.replaced = True
        self.lost(cleanly=True)
        self.link.set_reading(True)

    def lost(self, *, cleanly: bool) -> None:
        if cleanly and self._seen_end:
            self._acknowledge_end()
        if self._deadline:
            self._deadline.cancel()
        super().lost(cleanly=cleanly)

    def _pump(self) -> None:
        if self._pumping:
            return
        self._pumping = True
        try:
            while not (self._waiting or self.gone) and self._obey_next_line():
                pass
        finally:
            self._pumping = False
        if self.gone:
            link = self.link
            if self._input_ended and link in self.services.links and link.session is not self:
                link.session.input_ended()
            return
        if self._input_ended and not self._waiting:
            self.end()
            return
        reading = not self._waiting or len(self._lines.unread) < _READ_AHEAD
        if reading != self._reading:
            self._reading = reading
            self.link.set_reading(reading)

    def _obey_next_line(self) -> bool:
        try:
            line = self._lines.next_line()
            if line is None:
                return False
            command = parse_command(line)
        except Malformed as error:
            self._refuse_and_charge(error)
            return True
        if command is None:
            self._charge()
        elif type(command) is Fire or type(command) is Place:
            try:
                HANDLERS[type(command)](self, command)
            except BattleshipError as error:
                self._refuse_and_charge(error)
        elif self._charge():
            self._obey(command)
        else:
            self._refuse(self._too_fast())
        return True

    def _obey(self, command: Command) -> None:
        if self._seen_end:
            self._acknowledge_end()
        try:
            rest = HANDLERS[type(command)](self, command)
        except BattleshipError as error:
            self._refuse(error)
        else:
            if rest is not None:
                self._waiting = True
                self.services.tasks.start(self._finish(rest))

    async def _finish(self, rest: Awaitable[None]) -> None:
        try:
            await rest
        except BattleshipError as error:
            self._refuse(error)
        except Exception:
            logger.exception("fault in a command from %s", self.name or self.link.address)
            self._refuse(InternalFault())
        self._waiting = False
        self._pump()

    def _moved(self, error: BattleshipError | None) -> None:
        if error:
            self._refuse_and_charge(error)
        else:
            self._allowance.adjust(1)
        self._waiting = False
        if self._lines.unread or self._input_ended or not self._reading:
            self._pump()

    def _refuse(self, error: BattleshipError) -> None:
        self.services.stats.refusals[error.code] += 1
        if not self.gone:
            self.send([messages.Error(error.code, str(error))])

    def _refuse_and_charge(self, error: BattleshipError) -> None:
        self._refuse(error)
        self._charge()

    def _charge(self) -> bool:
        """Whether this command is within the limit."""
        if self._allowance.take():
            return True
        self._try_patience(1)
        return False

    def _try_patience(self, commands: float) -> None:
        if not self._patience.take(commands):
            self.end(messages.Bye("flood", str(self._too_fast())))

    def _too_fast(self) -> TooFast:
        return TooFast(
            f"send at most {self.services.settings.commands_per_second} commands a second"
        )

    def _acknowledge_end(self) -> None:
        assert self._seen_end is not None
        self.mark_told(self._seen_end)
        self._seen_end = None

    def _expect_hello(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = None
        if self.identity is None:
            clock = self.services.clock
            timeout = round(self.services.settings.hello_timeout * 1000)
            self._deadline = clock.call_at(clock.now() + timeout, self._no_hello)

    def _no_hello(self) -> None:
        if self.identity or self._waiting or (self.table and not self.table.match.ended):
            self._expect_hello()
        else:
            self.end(messages.Bye("idle", "say HELLO to stay connected"))
