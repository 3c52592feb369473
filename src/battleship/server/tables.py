"""The games that this server is following, and the sweep that finds those nobody is."""

import asyncio
import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from battleship._tasks import Tasks
from battleship.core.errors import Malformed
from battleship.core.events import Over, Shot
from battleship.core.log import Entry, Opened, write_entry
from battleship.core.match import Match
from battleship.core.news import Begun, News
from battleship.protocol.errors import NotFound
from battleship.server.clocks import next_due, orphaned
from battleship.server.computers import Computers
from battleship.server.settings import Settings
from battleship.server.stats import Stats
from battleship.server.table import ClaimHeld, Table
from battleship.store.base import Store
from battleship.store.check import restore_live
from battleship.store.clock import Clock
from battleship.store.cluster import Cluster
from battleship.store.codes import CODE_LENGTH, random_code
from battleship.store.filing import filing_for
from battleship.store.records import Append, Damaged, Unavailable, Unreadable, Verdict

logger = logging.getLogger(__name__)

SWEEP_SECONDS = 1.0


class Tables:
    def __init__(
        self,
        store: Store,
        cluster: Cluster,
        clock: Clock,
        settings: Settings,
        stats: Stats,
        tasks: Tasks,
    ) -> None:
        self.cluster = cluster
        self.clock = clock
        self.store = store
        self.tasks = tasks
        self.computers = Computers(settings.thinkers)
        self.daily_cap = settings.rated_per_day
        self.running = True
        self._stats = stats
        self._tables: dict[str, Table] = {}

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def get(self, code: str) -> Table | None:
        return self._tables.get(code)

    async def find(self, code: str) -> Table:
        """The table of a live or finished game, up to date. Raises `NotFound`."""
        if table := self._tables.get(code):
            if not table.match.ended and await self.cluster.behind([(code, table.seq)]):
                table.read_on()
            await table.ask(lambda _: ())
            table = self._tables.setdefault(code, table)
        else:
            table = await self._load(code)
        if table is None or not table.match.seats:
            raise NotFound(f"there is no game {code}")
        return table

    async def _load(self, code: str) -> Table | None:
        if (log := await self.store.read_live(code)) is not None:
            try:
                return self._tables.get(code) or self._adopt(code, log, restore_live(log))
            except Malformed as error:
                await self._abort_unreadable(code, log, error)
        elif (log := await self.store.history.log(code)) is None:
            return None
        else:
            with suppress(Malformed):
                if (match := Match.replay(log)[0]).ended:
                    return self._tables.get(code) or self._adopt(code, log, match)
        raise NotFound(f"game {code} was aborted, because its record is damaged")

    async def open(self, opened: Opened, entries: Sequence[Entry]) -> Table:
        """Store a new game. Raises `ClaimHeld` if another has one of its seats, or its queue."""
        store, now = self.store, self.clock.now()
        match = Match(opened, now)
        lines, news = match.record(entries, now)
        log = write_entry(opened, now, opened.rules.cols) + lines
        filing = filing_for(match, news, log, self.daily_cap)
        length = CODE_LENGTH
        while True:
            if not store.healthy:
                raise Unavailable
            code = random_code(length)
            answer: asyncio.Future[Verdict] = asyncio.Future()
            due = next_due(match, self.clock.resumed())
            store.append(Append(code, 0, log, due, partial(_settle, answer), filing))
            if (verdict := await answer) is Verdict.STORED:
                break
            found = await store.read_when_possible(code)
            if verdict is Verdict.FAILED:
                if found and found.startswith(log):
                    break
                raise Unavailable
            if found is None:
                raise ClaimHeld("you have a seat in another game")
            length += 1  # the code was taken: there are many games, so longer ones are wanted
        self.count(code, match, news)
        return self._tables.get(code) or self._adopt(code, log, match, wrote_last=True)

    def count(self, code: str, match: Match, news: Sequence[News]) -> None:
        """Log and count what this server has stored."""
        stats = self._stats
        if news and type(news[0]) is Shot:
            stats.moves += 1
            if match.game and not match.game.public.outcome:
                return
        for item in news:
            if isinstance(item, Begun):
                stats.games_started += 1
                logger.info("game %s: %s (%s)", code, " v ".join(match.names), match.rules.brief)
            elif isinstance(item, Over):
                stats.games_finished[item.reason] += 1
                winner = "nobody" if item.winner is None else match.names[item.winner]
                logger.info("game %s: %s wins (%s)", code, winner, item.reason)

    async def keep_sweeping(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            try:
                await self.sweep()
            except Exception:
                logger.exception("fault in the sweep of games")

    async def sweep(self) -> None:
        for table in self:
            if not (table.viewers or table.busy) and table.match.ended:
                self._tables.pop(table.code).rest()
        if not self.store.healthy:
            return
        with suppress(Unavailable):
            tables = self._tables.values()
            known = ((t.code, t.seq) for t in tables if not (t.busy or t.match.ended))
            for code in await self.cluster.behind(known):
                if followed := self._tables.get(code):
                    followed.read_on()
            orphans = await self.cluster.orphans()
            for code in {*orphans, *await self.store.overdue()}:
                with suppress(NotFound, Damaged):
                    table = self._tables.get(code) or await self.find(code)
                    if code in orphans:
                        table.submit(partial(orphaned, dead_hosts=orphans[code]))
                    table.steward.wake()

    async def _abort_unreadable(self, code: str, log: str, error: Malformed) -> None:
        """Free its players' seats, and keep the log for whoever wants to find out why."""
        answer: asyncio.Future[Verdict] = asyncio.Future()
        self.store.append(Append(code, 0, "", 0, partial(_settle, answer), Unreadable(log)))
        if await answer is Verdict.STORED:
            logger.error("game %s is aborted, since its log cannot be read: %s", code, error)

    def _adopt(self, code: str, log: str, match: Match, *, wrote_last: bool = False) -> Table:
        table = self._tables[code] = Table(self, code, log, match)
        table.wrote_last = wrote_last
        table.steward.tend()
        return table

    def stop(self) -> None:
        """End what cannot outlive this server. The other games wait in the store."""
        self.running = False
        for table in self:
            table.rest()
            table.submit(partial(orphaned, dead_hosts=(self.cluster.host,)))


def _settle(answer: asyncio.Future[Verdict], verdict: Verdict) -> None:
    if not answer.done():
        answer.set_result(verdict)
