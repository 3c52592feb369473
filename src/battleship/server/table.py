"""One game on one server: the only place where a command becomes a stored entry.

A table does one thing at a time. It applies a command to its match, asks the store to append the
entries, and tells its viewers only when they are stored. Until then `match` is ahead of `log`, so
whoever wants to look at the match goes through `submit` like everybody else.

No server owns a game. If another has appended first, the table reads on and decides again.
"""

from __future__ import annotations

import asyncio
import logging
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol

from battleship.core.errors import BattleshipError, Illegal
from battleship.core.log import Entry, Left, read_entries, without_times
from battleship.core.match import Match
from battleship.core.news import News, visible_news
from battleship.protocol.errors import InternalFault
from battleship.protocol.messages import Message
from battleship.server.clocks import next_due
from battleship.server.steward import Steward
from battleship.store.filing import filing_for, needs_filing
from battleship.store.records import Append, Unavailable, Verdict

if TYPE_CHECKING:
    from battleship.server.tables import Tables

logger = logging.getLogger(__name__)

Decide = Callable[[Match], Sequence[Entry]]
"""Given the match as it stands, the entries to add. May raise, and may be called again."""
Done = Callable[[BattleshipError | None], None]


class ClaimHeld(Illegal):
    """Another game holds a seat or a queue that this one needs."""


class Viewer(Protocol):
    name: str | None
    seat: int | None

    def hear(self, match: Match, news: Sequence[News]) -> None:
        """Stored news, as this viewer may know it. `match` is the state just after it."""

    def notice(self, message: Message) -> None:
        """Something that is in no log: chat, and who comes and goes."""

    def drop(self) -> None:
        """End a viewer that has failed."""


def _ignore(error: BattleshipError | None) -> None:
    pass


def _begins_with(log: str, start: str) -> bool:
    """A finished game's log has lost its times."""
    return log.startswith(start) or without_times(log).startswith(without_times(start))


class Table:
    __slots__ = (
        "_backlog",
        "_steward",
        "_unstored",
        "_writing",
        "away",
        "busy",
        "code",
        "due",
        "log",
        "match",
        "seq",
        "tables",
        "viewers",
        "wrote_last",
    )

    def __init__(self, tables: Tables, code: str, log: str, match: Match) -> None:
        self.tables = tables
        self.code = code
        self.log = log
        self.seq = log.count("\n")
        self.match = match
        self.viewers: tuple[Viewer, ...] = ()
        self.away: tuple[str, ...] = ()
        self.busy = False
        self.due = 0
        self.wrote_last = False
        self._steward: Steward | None = None
        # Each job returns whether it goes on after it has returned.
        self._backlog: list[Callable[[], bool]] = []
        self._unstored: tuple[Decide, ...] = ()
        self._writing: tuple[Decide, Done, str, int, Sequence[News]] | None = None

    @property
    def steward(self) -> Steward:
        if self._steward is None:
            self._steward = Steward(self)
        return self._steward

    def rest(self) -> None:
        """Dismiss the steward, or the two would keep each other until a full collection."""
        if self._steward:
            self._steward.rest()
        self._steward = None

    def attach(self, viewer: Viewer) -> None:
        """Tell a viewer the story so far, and from now on whatever follows."""
        self.viewers += (viewer,)
        match, story = Match.replay(self.log)
        viewer.seat = match.seat_of(viewer.name)
        self._tell(match, story, only=(viewer,))

    def detach(self, viewer: Viewer) -> None:
        self.viewers = tuple(other for other in self.viewers if other is not viewer)

    def submit(self, decide: Decide, done: Done = _ignore) -> None:
        """`done` is called once the viewers have been told, or with the refusal."""
        if self.busy:
            self._backlog.append(partial(self._attempt, decide, done))
        else:
            self.busy = True
            if not self._attempt(decide, done):
                self._go_on()

    def insist(self, decide: Decide) -> None:
        """`submit` what nobody will send again, and keep trying while the store is away."""

        def done(error: BattleshipError | None) -> None:
            if isinstance(error, Unavailable) and self.tables.store.healthy:
                self.insist(decide)
            elif isinstance(error, Unavailable):
                self._unstored += (decide,)

        self.submit(decide, done)

    async def ask(self, decide: Decide) -> None:
        """`submit`, for callers that can wait."""
        answer: asyncio.Future[BattleshipError | None] = asyncio.Future()
        self.submit(decide, lambda error: None if answer.done() else answer.set_result(error))
        if error := await answer:
            raise error

    def read_on(self) -> None:
        """Catch up with what other servers have appended."""
        if self._start_reading not in self._backlog:
            self._backlog.append(self._start_reading)
            if not self.busy:
                self.busy = True
                self._go_on()

    def resume(self) -> None:
        """The store is back. Repeat what the game is waiting for: its clock has started afresh."""

        def announce(match: Match) -> Sequence[Entry]:
            self._tell(match, match.prompt())
            return ()

        unstored, self._unstored = self._unstored, ()
        for decide in unstored:
            self.insist(decide)
        self.submit(announce)

    def _attempt(self, decide: Decide, done: Done) -> bool:
        match, tables = self.match, self.tables
        store = tables.store
        try:
            entries = decide(match)
            if not entries:
                return self._answer(done, None)
            if not store.healthy:
                raise Unavailable
        except Exception as error:
            return self._answer(done, self._refusal(error))
        try:
            lines, news = match.record(entries, tables.clock.now())
            log, filing = self.log + lines, None
            if needs_filing(match, news):
                filing = filing_for(match, news, log, tables.daily_cap)
        except Exception as error:
            # A single entry that is refused has changed nothing.
            if len(entries) > 1 or not isinstance(error, BattleshipError):
                self._roll_back()
            return self._answer(done, self._refusal(error))
        self.due = due = next_due(match, tables.clock.resumed())
        self._writing = (decide, done, log, len(entries), news)
        store.append(Append(self.code, self.seq, lines, due, self._written, filing, log))
        return True

    def _written(self, verdict: Verdict) -> None:
        assert self._writing is not None
        decide, done, log, count, news = self._writing
        self._writing = None
        if verdict is Verdict.STORED:
            self.log = log
            self.seq += count
            self.wrote_last = True
            self._tell(self.match, news)
            self.tables.count(self.code, self.match, news)
            self._answer(done, None)
            self._go_on()
        else:
            self._roll_back()
            lines = log.removeprefix(self.log)
            self.tables.tasks.start(self._recover(decide, done, lines, verdict))

    async def _recover(self, decide: Decide, done: Done, lines: str, verdict: Verdict) -> None:
        error: BattleshipError | None = None
        try:
            added = self._catch_up(await self.tables.store.read_when_possible(self.code))
        except Exception as fault:
            error = self._refusal(fault)
        else:
            if verdict is Verdict.FAILED:
                arrived = _begins_with(f"\n{added}", f"\n{lines}")
                error = None if arrived or not self.match.seats else Unavailable()
            elif added or self.match.ended:
                self._backlog.insert(0, partial(self._attempt, decide, done))
                return self._go_on()
            else:
                error = ClaimHeld("you have a seat in another game")
        self._answer(done, error)
        return self._go_on()

    def _start_reading(self) -> bool:
        self.tables.tasks.start(self._read())
        return True

    async def _read(self) -> None:
        try:
            self._catch_up(await self.tables.store.read(self.code))
        finally:
            self._go_on()

    def _catch_up(self, log: str | None) -> str:
        """Apply and publish the lines that this table lacks, and return them."""
        match = self.match
        if log is None and (match.game is None or match.ended):  # deserted, or pruned
            while match.game is None and match.seats:
                self._tell(match, match.apply(Left(0), match.at))
            return ""
        if log is None or not _begins_with(log, self.log):
            self._start_over(log or self.log.splitlines(keepends=True)[0])
            return ""
        added = log.split("\n", self.seq)[-1]
        for line in added.splitlines(keepends=True):
            [(delay, entry)] = read_entries(line, match.rules)
            news = match.apply(entry, match.at + delay)
            self.log += line
            self.seq += 1
            self.due, self.wrote_last = 0, False
            self._tell(match, news)
        return added

    def _start_over(self, log: str) -> None:
        """The database has gone back in time, as to a lagging replica. Viewers must come again."""
        logger.error("game %s: the database has lost some of its moves", self.code)
        self.log, self.seq = log, log.count("\n")
        self._roll_back()
        for viewer in self.viewers:
            viewer.drop()

    def _roll_back(self) -> None:
        self.match, _ = Match.replay(self.log)
        self.due = 0

    def _tell(self, match: Match, news: Sequence[News], only: Sequence[Viewer] = ()) -> None:
        for viewer in only or self.viewers:
            if match.game is None:  # seats shift as players leave
                viewer.seat = match.seat_of(viewer.name)
            try:
                viewer.hear(match, visible_news(news, viewer.seat))
            except Exception:
                logger.exception("game %s: fault in telling %s", self.code, viewer.name)
                self.detach(viewer)
                viewer.drop()

    def _answer(self, done: Done, error: BattleshipError | None) -> bool:
        try:
            done(error)
        except Exception:
            logger.exception("game %s: fault in answering a command", self.code)
        return False

    def _refusal(self, error: Exception) -> BattleshipError:
        if isinstance(error, BattleshipError):
            return error
        logger.error("game %s: fault in a command", self.code, exc_info=error)
        return InternalFault()

    def _go_on(self) -> None:
        while self._backlog:
            if self._backlog.pop(0)():
                return
        self.busy = False
        self.steward.tend()
