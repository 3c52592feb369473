"""The games that this server follows. Every second it also looks for games that need a server."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import count

from battleship._tasks import Tasks, settle
from battleship.core.log import Kind, Opened, write_entry
from battleship.core.match import Match
from battleship.protocol.errors import NotFound
from battleship.server.fair_share import Shares
from battleship.server.games import actions, recovery
from battleship.server.games.computers import ComputerSeats
from battleship.server.games.deadlines import next_due
from battleship.server.games.past_games import PastGames
from battleship.server.games.recorder import Recorder
from battleship.server.games.table import Table
from battleship.server.games.thinking import Thinkers
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.cluster import Cluster
from battleship.store.codes import CODE_LENGTH, random_code
from battleship.store.filing import owner_of
from battleship.store.records import Damaged, Unavailable, Verdict

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0


class Registry:
    def __init__(
        self,
        store: Store,
        cluster: Cluster,
        clock: Clock,
        recorder: Recorder,
        thinkers: Thinkers,
        shares: Shares,
        tasks: Tasks,
    ) -> None:
        self._store, self._cluster, self._clock = store, cluster, clock
        self._recorder, self._thinkers, self._tasks = recorder, thinkers, tasks
        self._past_games = PastGames(store, thinkers)
        self._nobody = shares.new("nobody")
        self._tables: dict[str, Table] = {}
        self._rematches: dict[str, str] = {}
        self._stopped = False

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, code: str) -> Table | None:
        """The table, if this server follows that game."""
        table = self._tables.get(code)
        return table if table and (table.seats or table.busy) else None

    def offer_after(self, code: str) -> Table | None:
        """The rematch of that game, if one is on offer and this server follows it."""
        table = self.get(self._rematches.get(code, ""))
        return table if table and not (table.begun or table.ended) else None

    async def find(self, code: str) -> Table:
        """The table of a live or finished game, up to date. Raises `NotFound`."""
        if table := self.get(code):
            if not table.ended and await self._cluster.behind([(code, table.seq)]):
                table.submit(actions.CatchUp())
            await table.settled()
            if table.seats:
                return self._tables.setdefault(code, table)
        log, match = await recovery.load(self._store, code)
        now = await self._store.names.current(match.names) if match.ended else {}
        table = self._follow(code, log, match)
        for seat in (seat for seat in match.seats if seat.name in now):
            table.submit(actions.Rename(owner_of(seat), now[seat.name]))
        return table

    async def open(self, opened: Opened, sit: actions.Sit, as_code: str | None = None) -> Table:
        """Store a new game. Raises `ClaimHeld` if another has one of its seats, or its queue.

        With `as_code`, a game that has that code already is taken to be this one.
        """
        now = self._clock.now()
        match = Match(opened, now)
        lines, news = match.record(actions.seating(match, sit), now)
        log = write_entry(opened, now, opened.rules.cols) + lines
        for length in count(CODE_LENGTH):  # a code that is taken means that longer ones are wanted
            if not self._store.healthy:
                raise Unavailable
            code, due = as_code or random_code(length), next_due(match)
            verdict: asyncio.Future[Verdict] = asyncio.Future()
            done = partial(settle, verdict)
            self._recorder.append(code, match, news, 0, log, log, due, done)
            if await verdict is Verdict.STORED:
                break
            found = await self._store.read_when_possible(code)
            if verdict.result() is Verdict.CONFLICT and found is not None:
                if as_code:
                    return await self.find(code)
                continue
            if error := recovery.failure(verdict.result(), log, found or "", match):
                raise error
            break
        self._recorder.count(code, match, news)
        return self._follow(code, log, match, wrote_last=True)

    def catch_up(self, code: str) -> None:
        """Another server has appended to that game."""
        if table := self.get(code):
            table.submit(actions.CatchUp())

    def resume(self) -> None:
        """The store works again, and every clock has started afresh."""
        for table in self:
            table.wake()
            table.submit(actions.Remind())

    def stop(self) -> None:
        """End what cannot outlive this server. The other games wait in the store."""
        self._stopped = True
        for table in self:
            table.submit(actions.ServersGone([self._cluster.host]))
            table.stop()

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            try:
                await self.sweep()
            except Exception:
                logger.exception("fault in the sweep of games")

    async def sweep(self) -> None:
        """Forget finished games, catch up with other servers, and take on what is overdue."""
        for table in self:
            if not (table.viewers or table.busy) and table.ended:
                self._tables.pop(table.code).stop()
                if self._rematches.get(origin := table.opened.origin or "") == table.code:
                    del self._rematches[origin]
        if not self._store.healthy:
            return
        with suppress(Unavailable):
            known = ((t.code, t.seq) for t in self._tables.values() if not (t.busy or t.ended))
            for code in await self._cluster.behind(known):
                self.catch_up(code)
            orphans = await self._cluster.orphans()
            for code in {*orphans, *await self._store.overdue()}:
                with suppress(NotFound, Damaged):
                    table = self.get(code) or await self.find(code)
                    if code in orphans:
                        table.submit(actions.ServersGone(orphans[code]))
                    table.wake()

    def _follow(self, code: str, log: str, match: Match, *, wrote_last: bool = False) -> Table:
        if table := self.get(code):  # somebody else was quicker
            return table
        table = self._tables[code] = Table(
            code,
            log,
            match,
            host=self._cluster.host,
            store=self._store,
            recorder=self._recorder,
            clock=self._clock,
            tasks=self._tasks,
        )
        table.wrote_last = wrote_last
        if match.opened.kind is Kind.REMATCH and match.opened.origin and not match.game:
            self._rematches[match.opened.origin] = code
        may_be_filled = match.opened.kind in (Kind.PUBLIC, Kind.PRIVATE) and not match.game
        if may_be_filled or any(seat.level for seat in match.seats):
            computers = ComputerSeats(
                table, self._thinkers, self._past_games, self._nobody, self._clock, self._tasks
            )
            table.on_idle = computers.play
        if self._stopped:
            table.stop()
        table.check_idle()
        return table
