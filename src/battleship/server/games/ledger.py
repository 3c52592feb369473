"""A game's log as one server adds to it: check an action, store its entries, and then tell.

It does one action at a time. While an append is under way the match is ahead of its log, so whoever
would show it waits. If the append fails, the match is made again from the log. No server owns a
game: if another has appended first, this one catches up and tries the action again.
"""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar, TypeVarTuple

from battleship._tasks import settle, settle_with
from battleship.core.errors import BattleshipError
from battleship.core.log import Fired, Move
from battleship.core.match import Match
from battleship.core.news import Begun, News
from battleship.core.replay import replay
from battleship.core.seats import NEVER
from battleship.protocol.errors import InternalFault
from battleship.server.context import Context
from battleship.server.fair_share import Share
from battleship.server.games import actions, recovery
from battleship.server.games.actions import Action, Entries
from battleship.server.games.alarm import Alarm
from battleship.server.games.facts import Facts
from battleship.store import filing
from battleship.store.clock import Clock
from battleship.store.records import Append, Claim, Unavailable, Verdict

logger = logging.getLogger(__name__)

_STORED = Verdict.STORED  # an enum's member is slow to look up

Done = Callable[[BattleshipError | None], None]
_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")
_Queued = tuple[Callable[[Match, Clock, Any], Entries], Any, Done | None]


def _call(match: Match, clock: Clock, call: tuple[Action, tuple[Any, ...]]) -> Entries:
    return call[0](match, clock, *call[1])


class Ledger(Facts, ABC):
    __slots__ = (
        *("_ahead", "_alarm", "_behind", "_claim", "_expected", "_log", "_news", "_postponed"),
        *("_queue", "_readers", "_stopped", "_unfiled", "busy", "wrote_last"),
    )

    def __init__(self, context: Context, code: str, log: str, match: Match) -> None:
        super().__init__(context, code, log.count("\n"), match)
        self.busy = self.wrote_last = False
        self._log = log
        self._queue: list[_Queued] = []
        """The first is the one under way."""
        self._postponed: tuple[tuple[Action, tuple[Any, ...]], ...] = ()
        self._ahead: Append | None = None
        self._news: Sequence[News] = ()
        """Of the append that is under way."""
        self._claim: Claim | None = None
        self._expected: Sequence[str] = ()
        self._behind = self._unfiled = self._stopped = False
        self._readers: dict[Callable[[], object], None] | None = None
        self._alarm = Alarm()

    def as_new(self, claim: Claim | None) -> None:
        """Its log's one line is not stored yet, and goes with the first action."""
        self.seq, self._claim = 0, claim

    def expect(self, *owners: str) -> None:
        """They are about to be attached, and do not confirm: that saves an append for each."""
        self._expected = owners

    @property
    def ahead(self) -> bool:
        """Whether the match has something that is not stored yet."""
        return self._ahead is not None

    @property
    def awake(self) -> bool:
        return self.busy or self._alarm.at != NEVER

    def when_stored(self, read: Callable[[], object]) -> None:
        """Call `read` when the match is not `ahead`: now, or before the next action."""
        if self._ahead:
            self._readers = self._readers or {}
            self._readers[read] = None
        else:
            read()

    async def read(self, read: Callable[[], _Result], payer: Share) -> _Result:
        """`when_stored`, for a command. If it has to wait, its task is not there to be charged."""
        if not self._ahead:
            return read()
        result: asyncio.Future[_Result] = asyncio.Future()
        self.when_stored(partial(payer.call_charged, settle_with, result, read))
        return await result

    def submit(
        self,
        action: Callable[[Match, Clock, *_Arguments], Entries],
        *arguments: *_Arguments,
        done: Done | None = None,
    ) -> None:
        """`done` is called once it has been told, or with the refusal.

        With no `done` there is nobody to try again, so the table does that if the store fails.
        Such an action is dropped if the same one is waiting already.
        """
        if done or not (self._stopped or (_call, (action, arguments), None) in self._queue[1:]):
            self._queue.append((_call, (action, arguments), done))
            if not self.busy:
                self._work()

    def play(self, move: Move, done: Done) -> None:
        """`submit` a player's move."""
        self._queue.append((actions.move, move, done))
        if not self.busy:
            self._work()

    async def ask(
        self, action: Callable[[Match, Clock, *_Arguments], Entries], *arguments: *_Arguments
    ) -> None:
        """`submit`, for callers that can wait. Raises the refusal."""
        answer: asyncio.Future[BattleshipError | None] = asyncio.Future()
        self.submit(action, *arguments, done=partial(settle, answer))
        if error := await answer:
            raise error

    async def settled(self) -> None:
        """Wait for all that has been submitted so far."""
        if self.busy:
            await self.ask(actions.nothing)

    def catch_up(self) -> None:
        """Read what other servers have appended."""
        self._behind = True
        self.submit(actions.nothing)

    def wake(self, *, refile: bool = False) -> None:
        """Do whatever is due. With `refile`, also store when the game is next due, if it rests."""
        self._alarm.cancel()
        self._unfiled = self._unfiled or refile
        postponed, self._postponed = self._postponed, ()
        for action, arguments in (*postponed, (actions.overdue, ())):
            self.submit(action, *arguments)

    @abstractmethod
    def _watching(self) -> list[str]:
        """The players who count as looking for as long as they are here."""

    @abstractmethod
    def _tell(self, news: Sequence[News], append: Append | None = None) -> None:
        """`append` is given if this server has just stored it."""

    @abstractmethod
    def _lose_viewers(self) -> None:
        """What they were told is no longer in the log."""

    @abstractmethod
    def _rest(self) -> None:
        """No action is left."""

    def _stored(self) -> Match:
        assert not self._ahead, "nobody may see what is not stored yet"
        return self._match

    def _work(self) -> None:
        self.busy = True
        while self._queue:
            try:
                if self._begin():
                    return
            except Exception as error:
                self._answer(self._as_refusal(error))
            else:
                self._answer(None)
        self.busy = False
        self._rest()

    def _begin(self) -> bool:
        """Start the first action. Returns whether it has to wait for the store."""
        if self._behind and self.seq:
            self._behind = False
            self._context.tasks.start(self._recover(None, ""))
            return True
        action, argument, _ = self._queue[0]
        match, context = self._match, self._context
        clock = context.clock
        entries = action(match, clock, argument) or self._looks()
        if not (entries or (self._unfiled and not (match.running or match.ended))):
            return False
        if not context.store.healthy:
            raise Unavailable
        try:
            lines, news = match.record(entries, clock.now())
            while match.absent and (looks := self._looks()):
                more_lines, more_news = match.record(looks, clock.now())
                lines, news = lines + more_lines, news + more_news
        except Exception as error:
            # A single entry that is refused has changed nothing.
            if match.changed or not isinstance(error, BattleshipError):
                self._reset(self._log)
            raise
        due = match.due(clock.pauses)
        append = Append(self.code, self.seq, lines, due, self._appended, None, self._log + lines)
        if match.changed or not match.running:
            self._add_filing(append, news)
        context.store.append(append)
        self._ahead, self._news = append, news
        if due < self._alarm.at:
            self._alarm.cancel()
        return True

    def _add_filing(self, append: Append, news: Sequence[News]) -> None:
        match, log = self._match, append.whole
        if not self.seq:
            append.lines = log
        append.change = filing.filing_for(match, log)
        if Begun in map(type, news):
            append.counted = filing.counted(match, self._context.settings.rated_per_day)
        append.seats = filing.rows_of(match, self.code, log.count("\n"))
        append.claim = None if match.game else self._claim
        match.changed, self._unfiled, self._expected = (), False, ()

    def _looks(self) -> Entries:
        if not self._match.absent:
            return ()
        return actions.look(self._match, self._context.clock, [*self._watching(), *self._expected])

    def _appended(self, verdict: Verdict) -> None:
        append, news, self._ahead = self._ahead, self._news, None
        assert append
        if verdict is not _STORED:
            self._reset(self._log)
            self._let_read()
            self._context.tasks.start(self._recover(verdict, append.lines))
            return
        self._log, self.wrote_last = append.whole, True
        self.seq += append.lines.count("\n")
        if type(self._queue[0][1]) is Fired:
            self._context.stats.moves += 1
        self._tell(news, append)
        if self._readers:
            self._let_read()
        self._answer(None)
        self._work()

    def _let_read(self) -> None:
        readers, self._readers = self._readers, None
        for read in readers or ():
            try:
                read()
            except Exception:
                logger.exception("game %s: fault in showing it", self.code)

    async def _recover(self, verdict: Verdict | None, tried: str) -> None:
        """Catch up with the stored log, and then finish the action that was under way."""
        store = self._context.store
        try:
            stored = await (store.read_when_possible if verdict else store.read)(self.code)
            if self.seq == 0:
                recovery.check_opened(verdict, tried, stored)
                self.seq = 1
            added = self._catch_up(stored)
        except Exception as error:
            self._answer(self._as_refusal(error))
        else:
            try_again = verdict is Verdict.CONFLICT and (added or self.ended)
            if verdict and not try_again:
                self._answer(recovery.failure(verdict, tried, self._log, added, self._match))
        self._work()

    def _catch_up(self, stored: str | None) -> str:
        """Returns the lines that were new."""
        known = self._log
        self._alarm.cancel()
        try:
            for line, news in recovery.catch_up(self._match, known, stored):
                self._log, self.seq, self.wrote_last = self._log + line, self.seq + 1, False
                self._tell(news)
        except recovery.Diverged:
            logger.error("game %s: the database has lost some of its moves", self.code)
            self._reset(recovery.start_over(known, stored))
            self._lose_viewers()
            return ""
        return self._log.removeprefix(known)

    def _reset(self, log: str) -> None:
        self._log, self.seq, self._match = log, self.seq and log.count("\n"), replay(log)

    def _answer(self, refusal: BattleshipError | None) -> None:
        """Finish the action that is under way."""
        queued = self._queue[0]
        try:
            if done := queued[2]:
                done(refusal)
            elif isinstance(refusal, Unavailable) and queued[1] not in self._postponed:
                self._postponed += (queued[1],)
        except Exception:
            logger.exception("game %s: fault in answering an action", self.code)
        del self._queue[0]

    def _as_refusal(self, error: Exception) -> BattleshipError:
        if isinstance(error, BattleshipError):
            return error
        logger.error("game %s: fault in an action", self.code, exc_info=error)
        return InternalFault()
