"""One game on one server: check an action, store its entries, and only then tell the viewers.

A table does one action at a time. While an append is under way its match is ahead of its log, and
if the append fails the match is made again from the log. No server owns a game: if another has
appended first, the table catches up and tries the action again.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from types import MappingProxyType

from battleship._tasks import Tasks, settle
from battleship.core.errors import BattleshipError
from battleship.core.log import Arrived, Entry, Fired, Forfeited, Invited, Joined, Laid, Opened
from battleship.core.match import Match
from battleship.core.news import News, Update
from battleship.core.rated import Unrated, why_unrated
from battleship.core.view import View
from battleship.protocol.errors import InternalFault
from battleship.protocol.messages import Absent, Yours
from battleship.server.games import actions, deadlines, recovery, reports
from battleship.server.games.actions import Action
from battleship.server.games.recorder import Recorder
from battleship.server.games.viewer import Viewer
from battleship.store import filing
from battleship.store.base import Store
from battleship.store.clock import Clock, Timer
from battleship.store.records import Unavailable, Verdict

logger = logging.getLogger(__name__)

Done = Callable[[BattleshipError | None], None]
_NOBODY: Mapping[str, int] = MappingProxyType({})


# A crowd that arrives together shares one replay. Treat the results as read-only.
_replay = lru_cache(maxsize=4)(Match.replay)


@lru_cache(maxsize=4)
def _spectators_story(code: str, log: str, seconds: int | None) -> Update:
    match, story = _replay(log)
    return replace(match.update(code, story, None), seconds=seconds)


class Table:
    __slots__ = (
        "_ahead",
        "_clock",
        "_host",
        "_log",
        "_match",
        "_postponed",
        "_queue",
        "_recorder",
        "_stopped",
        "_store",
        "_tasks",
        "_timer",
        "_wakes",
        "away",
        "busy",
        "code",
        "left",
        "on_idle",
        "seq",
        "viewers",
        "wrote_last",
    )

    def __init__(
        self,
        code: str,
        log: str,
        match: Match,
        *,
        host: str,
        store: Store,
        recorder: Recorder,
        clock: Clock,
        tasks: Tasks,
    ) -> None:
        self.code = code
        self.seq = log.count("\n")
        self.viewers: tuple[Viewer, ...] = ()
        self.away = _NOBODY
        """The owners of seats who are not connected to this game, and since when."""
        self.left: tuple[str, ...] = ()
        """Those who have gone on to something else, now that their part is over."""
        self.busy = False
        self.wrote_last = False
        self.on_idle: Callable[[Match], None] | None = None
        self._log, self._match = log, match
        self._host, self._store, self._recorder = host, store, recorder
        self._clock, self._tasks = clock, tasks
        self._queue: list[tuple[Action, Done | None]] = []
        """The first is the one under way."""
        self._postponed: tuple[Action, ...] = ()
        self._ahead: tuple[str, str, Sequence[News]] | None = None
        """The log, its new lines and their news, while they are being stored."""
        self._stopped = False
        self._timer: Timer | None = None
        self._wakes = deadlines.NEVER

    @property
    def opened(self) -> Opened:
        return self._match.opened

    @property
    def seats(self) -> Sequence[Joined]:
        return self._match.seats

    @property
    def names(self) -> Sequence[str]:
        return self._match.names

    @property
    def first(self) -> int:
        return self._match.first

    @property
    def begun(self) -> bool:
        return self._match.game is not None

    @property
    def ended(self) -> bool:
        return self._match.ended

    @property
    def invited(self) -> Sequence[Invited]:
        return filing.still_invited(self._match)

    @property
    def unseen(self) -> Sequence[int]:
        return self._match.unseen

    @property
    def begun_at(self) -> int:
        return self._match.begun_at

    @property
    def only_a_loss_counts(self) -> bool:
        return self._match.hinted and not self._match.ended

    @property
    def unrated(self) -> Unrated | None:
        return why_unrated(self._match)

    def seat_of(self, owner: str | None) -> int | None:
        return filing.seat_of(self._match, owner)

    def since(self, seat: int) -> int:
        return self._match.since[seat]

    def absences(self) -> dict[int, Absent]:
        if not (self.away or self._match.unseen):
            return {}
        arriving = [v.seat for v in self.viewers if v.seat is not None and not v.confirms]
        return reports.absences(self._match, self._circumstances(), arriving)

    def summary(self, owner: str) -> Yours | None:
        return reports.summary(self._stored_match(), owner, self._circumstances())

    def is_in(self, seat: int | None) -> bool:
        return seat in self._match.seats_in()

    def view_for(self, viewer: Viewer) -> View | None:
        """All that this viewer has been told, once the game has begun."""
        match = self._stored_match()
        return match.game.view(viewer.seat) if match.game else None

    def attach(self, viewer: Viewer) -> None:
        """Tell a viewer the story so far, and from now on whatever follows."""
        self.viewers += (viewer,)
        match, story = _replay(self._log)
        viewer.seat = filing.seat_of(match, viewer.owner)
        now, resumed = self._clock.now(), self._clock.resumed()
        if viewer.seat is None:
            seconds = match.seconds_left(None, now, resumed)
            update = _spectators_story(self.code, self._log, seconds)
        else:
            update = match.update(self.code, story, viewer.seat, now, resumed)
        if match.ended and match.names != self.names:
            update = replace(update, names=tuple(self.names))
        self._deliver(update, [viewer])
        self._note_arrival(viewer)

    def detach(self, viewer: Viewer) -> None:
        self.viewers = tuple(other for other in self.viewers if other is not viewer)
        if self.on_idle and not self.viewers:
            self.check_idle()  # the computer may be thinking for nobody

    def submit(self, action: Action, done: Done | None = None) -> None:
        """`done` is called once the viewers have been told, or with the refusal.

        With no `done` there is nobody to try again, so the table does that if the store fails.
        Such an action is dropped if the same one is waiting already.
        """
        if done or not (self._stopped or (action, None) in self._queue[1:]):
            self._queue.append((action, done))
            if not self.busy:
                self._work()

    async def ask(self, action: Action) -> None:
        """`submit`, for callers that can wait. Raises the refusal."""
        answer: asyncio.Future[BattleshipError | None] = asyncio.Future()
        self.submit(action, partial(settle, answer))
        if error := await answer:
            raise error

    async def settled(self) -> None:
        """Wait for all that has been submitted so far."""
        await self.ask(actions.Wait())

    def check_idle(self) -> None:
        """Set the timer and call `on_idle`, as happens after every action."""
        if not self.busy:
            self._work()

    def wake(self) -> None:
        """Do whatever is due, and set the timer for what is not."""
        self._cancel_timer()
        postponed, self._postponed = self._postponed, ()
        for action in (*postponed, actions.CheckClocks()):
            self.submit(action)

    def stop(self) -> None:
        """From now on, do nothing that nobody is waiting for."""
        self._cancel_timer()
        self._stopped, self.on_idle = True, None

    def _stored_match(self) -> Match:
        return _replay(self._log)[0] if self._ahead else self._match

    def _circumstances(self) -> actions.Circumstances:
        here = [viewer.seat for viewer in self.viewers if viewer.seat is not None]
        now, resumed = self._clock.now(), self._clock.resumed()
        return actions.Circumstances(self.code, self._host, now, resumed, here, self.away)

    def _work(self) -> None:
        self.busy = True
        while self._queue:
            try:
                if self._begin(self._queue[0][0]):
                    return
            except Exception as error:
                self._answer(self._as_refusal(error))
            else:
                self._answer(None)
        self.busy = False
        if self._wakes == deadlines.NEVER or self._postponed:
            self._set_timer()
        if self.on_idle and self._store.healthy:
            self.on_idle(self._match)

    def _begin(self, action: Action) -> bool:
        """Whether the action has to wait for the store."""
        match = self._match
        if isinstance(action, (Fired, Laid, Forfeited)):
            if match.unseen and not isinstance(action, Forfeited) and action.seat in match.unseen:
                self._append((Arrived(action.seat), action))
            else:
                self._append((action,))
            return True
        match action:
            case actions.Remind():
                self._tell(match.prompt())
            case actions.Rename() if match.ended:  # its log is closed, so this is not stored
                for renamed in actions.renaming(match, action):
                    match.rename(renamed)
                    self._tell(())
            case actions.CatchUp():
                self._tasks.start(self._recover(None, ""))
                return True
            case actions.Wait():
                pass
            case _:
                if entries := actions.entries_for(action, match, self._circumstances()):
                    self._append(entries)
                    return True
        return False

    def _append(self, entries: Sequence[Entry]) -> None:
        if not self._store.healthy:
            raise Unavailable
        match = self._match
        try:
            lines, news = match.record(entries, self._clock.now())
            log, due = self._log + lines, deadlines.next_due(match)
            self._recorder.append(self.code, match, news, self.seq, lines, log, due, self._appended)
        except Exception as error:
            # A single entry that is refused has changed nothing.
            if len(entries) > 1 or not isinstance(error, BattleshipError):
                self._reset(self._log)
            raise
        self._ahead = log, lines, news
        if due < self._wakes:
            self._cancel_timer()

    def _appended(self, verdict: Verdict) -> None:
        assert self._ahead
        (log, lines, news), self._ahead = self._ahead, None
        if verdict is not Verdict.STORED:
            self._reset(self._log)
            self._tasks.start(self._recover(verdict, lines))
            return
        self._log, self.wrote_last = log, True
        self.seq += lines.count("\n")
        if update := self._match.update_for_all(self.code, news):
            self._recorder.count_move()
            self._deliver(update, self.viewers)
        else:
            self._recorder.count(self.code, self._match, news)
            self._tell(news)
        self._answer(None)
        self._work()

    async def _recover(self, verdict: Verdict | None, tried: str) -> None:
        """Catch up with the stored log, and then finish the action that was under way."""
        try:
            read = self._store.read_when_possible if verdict else self._store.read
            added = self._catch_up(await read(self.code))
        except Exception as error:
            self._answer(self._as_refusal(error))
        else:
            try_again = verdict is Verdict.CONFLICT and (added or self.ended)
            if verdict is None:
                self._answer(None)
            elif not try_again:
                self._answer(recovery.failure(verdict, tried, added, self._match))
        self._work()

    def _catch_up(self, stored: str | None) -> str:
        """Returns the lines that were new."""
        known = self._log
        self._cancel_timer()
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
        self._log, self.seq, self._match = log, log.count("\n"), Match.replay(log)[0]

    def _tell(self, news: Sequence[News]) -> None:
        """Each player gets an update of their own, and the spectators share one."""
        match, now, resumed = self._match, self._clock.now(), self._clock.resumed()
        by_seat = defaultdict(list)
        for viewer in self.viewers:
            viewer.seat = filing.seat_of(match, viewer.owner)  # seats shift until the game begins
            by_seat[viewer.seat].append(viewer)
        for seat, viewers in by_seat.items():
            self._deliver(match.update(self.code, news, seat, now, resumed), viewers)
        for viewer in self.viewers if match.unseen else ():
            self._note_arrival(viewer)

    def _note_arrival(self, viewer: Viewer) -> None:
        if viewer.owner and viewer.seat in self._match.unseen and not viewer.confirms:
            self.submit(actions.Arrive(viewer.owner))

    def _deliver(self, update: Update, viewers: Sequence[Viewer]) -> None:
        for viewer in viewers:
            try:
                viewer.hear(update)
            except Exception:
                logger.exception("game %s: fault in telling %s", self.code, viewer.owner)
                self.detach(viewer)
                viewer.drop()

    def _answer(self, refusal: BattleshipError | None) -> None:
        """Finish the action that is under way."""
        action, done = self._queue[0]
        try:
            if done:
                done(refusal)
            elif isinstance(refusal, Unavailable) and action not in self._postponed:
                self._postponed += (action,)
        except Exception:
            logger.exception("game %s: fault in answering an action", self.code)
        del self._queue[0]

    def _as_refusal(self, error: Exception) -> BattleshipError:
        if isinstance(error, BattleshipError):
            return error
        logger.error("game %s: fault in an action", self.code, exc_info=error)
        return InternalFault()

    def _set_timer(self) -> None:
        """A move does not touch the timer: it wakes early, and is set again."""
        now = self._clock.now()
        due = now if self._postponed else deadlines.next_due(self._match, self._clock.resumed())
        wakes = deadlines.wake_time(self._match, due, now)
        if wakes < self._wakes and not self._stopped:
            self._cancel_timer()
            self._timer, self._wakes = self._clock.call_at(wakes, self.wake), wakes

    def _cancel_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._wakes = None, deadlines.NEVER
