"""The tables of this server. Each is a cache of its game, and goes when nothing holds it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from weakref import WeakValueDictionary

from battleship.core.log import Invited, Joined, Kind, Opened, write_entry
from battleship.core.match import Match
from battleship.protocol.errors import NotFound
from battleship.server.context import Context
from battleship.server.events import Renamed
from battleship.server.fair_share import Shares
from battleship.server.games import actions, recovery
from battleship.server.games.computers import ComputerSeats
from battleship.server.games.past_games import PastGames
from battleship.server.games.table import Table
from battleship.server.games.thinking import Thinkers
from battleship.store.codes import CODE_LENGTH, PRIVATE_CODE_LENGTH, random_code
from battleship.store.events import AppendedElsewhere, HealthChanged
from battleship.store.records import Claim, Damaged


class Tables:
    def __init__(self, context: Context, thinkers: Thinkers, shares: Shares) -> None:
        self._context, self._store, self._cluster = context, context.store, context.cluster
        self._thinkers, self.past_games = thinkers, PastGames(context.store, thinkers)
        self._nobody = shares.new("nobody")
        self._tables = WeakValueDictionary[str, Table]()
        self._stopped = False
        context.events.subscribe(AppendedElsewhere, self._appended_elsewhere)
        context.events.subscribe(HealthChanged, self._health_changed)
        context.events.subscribe(Renamed, self._renamed)

    def __iter__(self) -> Iterator[Table]:
        return iter(list(self._tables.values()))

    def awake(self) -> int:
        """How many would be in memory even with nobody at them."""
        return sum(table.awake for table in self)

    def get(self, code: str) -> Table | None:
        table = self._tables.get(code)
        return table if table and (table.seats or table.busy) else None

    async def find(self, code: str) -> Table:
        """The table of a live or finished game, up to date. Raises `NotFound`."""
        if table := self.get(code):
            if not table.ended and await self._cluster.behind([(code, table.seq)]):
                table.catch_up()
            await table.settled()
            if table.seats:
                return table
        log, match = await recovery.load(self._store, code)
        now = await self._store.names.current(match.names) if match.ended else {}
        table = self.get(code) or self._new_table(code, log, match)
        self._tables[code] = table
        for seat in (seat for seat in match.seats if seat.name in now):
            table.rename(seat.owner, now[seat.name])
        return table

    async def open(
        self,
        opened: Opened,
        players: Sequence[Joined],
        *,
        invited: Sequence[Invited] = (),
        first: str | None = None,
        looking: Sequence[str] = (),
        claim: Claim | None = None,
        code: str | None = None,
    ) -> Table:
        """Store a new game. Raises `ClaimHeld` if another has its claim, or one of its players.

        If a game has that `code` already, it is taken to be this one.
        """
        # A code that is taken means that longer ones are wanted.
        for length in count(CODE_LENGTH if opened.public else PRIVATE_CODE_LENGTH, 2):
            now = self._context.clock.now()
            line = write_entry(opened, now, opened.rules.cols)
            table = self._new_table(code or random_code(length), line, Match(opened, now), players)
            table.as_new(claim)
            table.expect(*looking)
            if not self.get(table.code):
                self._tables[table.code] = table
                with suppress(recovery.CodeTaken):
                    await table.ask(actions.sit, players, invited, first)
                    break
            if code:
                return await self.find(code)
        return table

    def stop(self) -> None:
        """End what cannot outlive this server. The other games wait in the store."""
        self._stopped = True
        for table in self:
            table.submit(actions.servers_gone, [self._cluster.host])
            table.stop()

    async def take_what_is_due(self) -> None:
        """Catch up with other servers, and look at the games that nobody is at."""
        known = ((table.code, table.seq) for table in self if not (table.busy or table.ended))
        for code in await self._cluster.behind(known):
            self._appended_elsewhere(AppendedElsewhere(code))
        orphans = await self._cluster.orphans()
        for code in {*orphans, *await self._store.overdue()}:
            with suppress(NotFound, Damaged):
                table = self.get(code) or await self.find(code)
                if code in orphans:
                    table.submit(actions.servers_gone, orphans[code])
                table.wake(refile=True)
            await asyncio.sleep(0)  # there may be thousands

    def _new_table(self, code: str, log: str, match: Match, coming: Sequence[Joined] = ()) -> Table:
        table = Table(self._context, code, log, match)
        may_be_filled = match.opened.kind in (Kind.PUBLIC, Kind.PRIVATE) and not match.game
        if may_be_filled or any(seat.level for seat in coming or match.seats):
            table.computers = ComputerSeats(
                self._context, self._thinkers, self.past_games, self._nobody
            )
        if self._stopped:
            table.stop()
        return table

    def _appended_elsewhere(self, event: AppendedElsewhere) -> None:
        if table := self.get(event.game):
            table.catch_up()

    def _health_changed(self, event: HealthChanged) -> None:
        for table in self if event.healthy else ():
            self._context.chores.add(table.wake)
            self._context.chores.add(table.remind)

    def _renamed(self, event: Renamed) -> None:
        for table in self:
            if table.seat_of(event.key) is not None:
                table.rename(event.key, event.name)
