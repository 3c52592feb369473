"""One game on one server: check an action, store its entries, and only then tell the viewers.

A table does one action at a time. While an append is under way its match is ahead of its log,
so whoever would show it waits. If the append fails, the match is made again from the log.
No server owns a game: if another has appended first, the table catches up and tries again.
"""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, Protocol, TypeVar, TypeVarTuple

from battleship._tasks import settle, settle_with
from battleship.core.errors import BattleshipError
from battleship.core.events import Over
from battleship.core.log import Fired, Kind, Move, Renamed
from battleship.core.match import Match
from battleship.core.news import Begun, News, Update
from battleship.core.replay import replay
from battleship.core.seats import NEVER
from battleship.protocol.errors import InternalFault
from battleship.protocol.messages import Message
from battleship.server.context import Context
from battleship.server.events import GameOver, SeatsChanged
from battleship.server.fair_share import Share
from battleship.server.games import actions, recovery
from battleship.server.games.actions import Action, Entries
from battleship.server.games.alarm import Alarm
from battleship.server.games.facts import Facts
from battleship.store import filing
from battleship.store.clock import Clock
from battleship.store.records import Append, Claim, SeatRow, Unavailable, Verdict

logger = logging.getLogger(__name__)

_STORED = Verdict.STORED  # an enum's member is slow to look up

Done = Callable[[BattleshipError | None], None]
_Arguments = TypeVarTuple("_Arguments")
_Result = TypeVar("_Result")
_Queued = tuple[Callable[[Match, Clock, Any], Entries], Any, Done | None]


class Viewer(Protocol):
    owner: str | None
    seat: int | None
    """Kept up to date by the table."""
    confirms: bool
    """It says when the game is on its screen. Otherwise it is for as long as it is here."""
    share: Share

    @property
    def asker(self) -> str:
        """The key of the player whom it is known to be, even if it does not hold their name."""

    def hear(self, update: Update) -> None:
        """Stored news, as this viewer may know it."""

    def hear_room(self, message: Message, speaker: str | None = None) -> None:
        """Something that is in no log: chat, and who comes and goes."""

    def drop(self) -> None:
        """End a viewer that can no longer be told the truth."""


class Follower(Protocol):
    def moved(self) -> None:
        """The game has changed, though perhaps none of its rows has."""


class Computers(Protocol):
    def play(self, table: "Table", match: Match) -> None:
        """Called whenever the table has nothing else to do."""


@lru_cache(maxsize=4)
def _spectators_story(code: str, match: Match, seconds: int | None, *version: object) -> Update:
    """A crowd shares it, and so its text."""
    return replace(match.update(code, match.story(), None), seconds=seconds)


def _call(match: Match, clock: Clock, call: tuple[Action, tuple[Any, ...]]) -> Entries:
    return call[0](match, clock, *call[1])


class Table(Facts):
    __slots__ = (
        "__weakref__",
        "_ahead",
        "_alarm",
        "_behind",
        "_claim",
        "_expected",
        "_log",
        "_news",
        "_postponed",
        "_queue",
        "_readers",
        "_stopped",
        "_unfiled",
        "away",
        "busy",
        "computers",
        "followers",
        "viewers",
        "wrote_last",
    )

    def __init__(self, context: Context, code: str, log: str, match: Match) -> None:
        super().__init__(context, code, log.count("\n"), match)
        self.viewers: tuple[Viewer, ...] = ()
        self.followers: tuple[Follower, ...] = ()
        self.away: tuple[str, ...] = ()
        """The owners of seats who are not connected to this game."""
        self.busy = self.wrote_last = False
        self.computers: Computers | None = None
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
        self._readers: tuple[Callable[[], object], ...] = ()
        self._alarm = Alarm()

    def as_new(self, claim: Claim | None) -> None:
        """Its log's one line is not stored yet, and goes with the first action."""
        self.seq, self._claim = 0, claim

    def expect(self, *owners: str) -> None:
        """They are about to be attached, and do not confirm: that saves an append for each."""
        self._expected = owners

    def when_stored(self, read: Callable[[], object]) -> None:
        """Call `read` when the match is not ahead of its log: now, or before the next action."""
        if not self._ahead:
            read()
        elif read not in self._readers:
            self._readers += (read,)

    async def read(self, read: Callable[[], _Result]) -> _Result:
        """`when_stored`, for callers that can wait."""
        if not self._ahead:
            return read()
        result: asyncio.Future[_Result] = asyncio.Future()
        self.when_stored(partial(settle_with, result, read))
        return await result

    def can_show(self, row: SeatRow) -> bool:
        """Whether `row_now` can be asked at once."""
        return not self._ahead or row.seq >= self.seq

    def attach(self, viewer: Viewer) -> None:
        """Tell a viewer the story so far, and whatever follows. Call it `when_stored`."""
        self.viewers += (viewer,)
        clock, match = self._context.clock, self._stored()
        viewer.seat = seat = match.seat_of(viewer.owner)
        story = () if seat is None else match.story()
        update = match.update(self.code, story, seat, clock.now(), clock.pauses)
        if seat is None:
            update = _spectators_story(self.code, match, update.seconds, self.seq, *match.names)
        try:
            viewer.hear(update)
        except Exception:
            self._drop(viewer)
        self.submit(actions.overdue)

    def detach(self, viewer: Viewer) -> None:
        self.viewers = tuple(other for other in self.viewers if other is not viewer)
        if not (self.viewers or self.busy):
            self._work()

    def submit(
        self,
        action: Callable[[Match, Clock, *_Arguments], Entries],
        *arguments: *_Arguments,
        done: Done | None = None,
    ) -> None:
        """`done` is called once the viewers have been told, or with the refusal.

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

    def remind(self) -> None:
        """Tell the viewers again what the game is waiting for."""
        self.submit(actions.nothing, done=lambda _: self._tell(self._match.prompt()))

    def retell(self) -> None:
        """Something has changed that is in no log."""
        self.submit(actions.nothing, done=lambda _: self._tell(()))

    def rename(self, owner: str, name: str) -> None:
        seat = self.seat_of(owner)
        if not self.ended:
            self.submit(actions.rename, owner, name)
        elif seat is not None and not self._ahead:  # its log is closed, so this is not stored
            self._match.rename(Renamed(seat, name, owner))
            self._tell(())

    def stop(self) -> None:
        """From now on, do nothing that nobody is waiting for."""
        self._alarm.cancel()
        self._stopped, self.computers = True, None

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
        if not (self.viewers or self._match.running or self._postponed):
            self._alarm.cancel()  # so nothing holds the table, and the store says when it is due
        elif (self._alarm.at == NEVER or self._postponed) and not self._stopped:
            due = 0 if self._postponed else self._match.due(self._context.clock.pauses)
            self._alarm.set(self._context, due, self.wake)
        if self.computers and self._context.store.healthy:
            self.computers.play(self, self._match)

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
        owners = [viewer.owner for viewer in self.viewers if viewer.owner and not viewer.confirms]
        return actions.look(self._match, self._context.clock, [*owners, *self._expected])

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
        if append.change:
            self._announce(append, news)
        self._tell(news, append.change is not None)
        if self._readers:
            self._let_read()
        self._answer(None)
        self._work()

    def _let_read(self) -> None:
        readers, self._readers = self._readers, ()
        for read in readers:
            try:
                read()
            except Exception:
                logger.exception("game %s: fault in showing it", self.code)

    def _announce(self, append: Append, news: Sequence[News]) -> None:
        events, stats, opened = self._context.events, self._context.stats, self.opened
        events.publish(SeatsChanged(append.seats))
        for item in news:
            if type(item) is Begun:
                stats.games_started += 1
                logger.info(
                    "game %s: %s (%s)", self.code, " v ".join(self.names), opened.rules.brief
                )
            elif type(item) is Over:
                stats.games_finished[item.reason] += 1
                winner = "nobody" if item.winner is None else self.names[item.winner]
                logger.info("game %s: %s wins (%s)", self.code, winner, item.reason)
                pairing = opened.kind is Kind.TOURNAMENT
                events.publish(GameOver(self.code, opened.origin if pairing else None))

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
            for viewer in self.viewers:
                viewer.drop()
            return ""
        return self._log.removeprefix(known)

    def _reset(self, log: str) -> None:
        self._log, self.seq, self._match = log, self.seq and log.count("\n"), replay(log)

    def _tell(self, news: Sequence[News], filed: bool = True) -> None:
        """Those who may know the same share one update."""
        match, clock = self._match, self._context.clock
        shared = match.update(self.code, news, None, now := clock.now(), clock.pauses, filed)
        apart = shared.news is not news or len(match.awaited) > 1
        for viewer in self.viewers:
            if filed:
                viewer.seat = match.seat_of(viewer.owner)  # seats shift until the game begins
            try:
                viewer.hear(
                    match.update(self.code, news, viewer.seat, now, clock.pauses, filed)
                    if apart and viewer.seat is not None
                    else shared
                )
            except Exception:
                self._drop(viewer)
        for follower in self.followers:
            follower.moved()

    def _drop(self, viewer: Viewer) -> None:
        logger.exception("game %s: fault in telling %s", self.code, viewer.owner)
        self.detach(viewer)
        viewer.drop()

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
