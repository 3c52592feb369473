"""One tournament's log in the store, and the state that it leads to."""

import asyncio
from collections.abc import Sequence
from contextlib import nullcontext

from battleship._tasks import in_slices
from battleship.core.errors import Malformed
from battleship.protocol.errors import NotFound
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Damaged, SeatRow
from battleship.store.seats import GONE
from battleship.store.tournaments import Addition
from battleship.tournament import log
from battleship.tournament.standings import Standing, standings, summary
from battleship.tournament.state import Tournament

_ADDITIONS_AT_ONCE = 64


def _size(state: Tournament | None) -> int:
    return 3 * len(state.entrants) + sum(map(len, state.rounds)) if state else 0


class StoredTournament:
    """For one caller at a time. Long logs take turns by `replaying`, to bound the memory."""

    def __init__(self, code: str, store: Store, clock: Clock, replaying: asyncio.Lock) -> None:
        self.code = code
        self.seq = 0
        self.size = 0
        """Roughly how much memory it holds, in pairings."""
        self.state: Tournament | None = None
        """As last read. None while it may be ahead of the log."""
        self._store, self._clock, self._replaying = store, clock, replaying
        self._table: list[Standing] | None = None

    async def read(self) -> Tournament:
        """With whatever other servers have added. Raises `NotFound` or `Damaged`."""
        state, seq = self.state, self.seq if self.state else 0
        page = await self._store.tournaments.read(self.code, seq, _ADDITIONS_AT_ONCE)
        async with self._replaying if len(page) == _ADDITIONS_AT_ONCE else nullcontext():
            while page:
                self.state = self._table = None
                try:
                    async for at, entry in in_slices(log.read_entries("".join(page))):
                        state = Tournament.after(state, at, entry)
                except Malformed:
                    raise Damaged(f"the record of tournament {self.code}") from None
                seq, self.size = seq + len(page), _size(state)
                await asyncio.sleep(0)
                page = await self._store.tournaments.read(self.code, seq, _ADDITIONS_AT_ONCE)
        if state is None:
            raise NotFound(f"there is no tournament {self.code}")
        self.state, self.seq = state, seq
        return state

    async def let_go(self) -> None:
        """Free its memory in steps: all at once, the largest would hold games up for 30 ms."""
        state, self.state, self._table = self.state, None, None
        lists = (
            [*(each.pairings for each in state.entrants.values()), *state.rounds] if state else []
        )
        async for pairings in in_slices(lists):
            pairings.clear()
        self.size = 0

    def table(self, state: Tournament) -> list[Standing]:
        if self._table is None:
            self._table = standings(state)
        return self._table

    async def add(
        self, state: Tournament, entries: Sequence[log.Entry]
    ) -> Sequence[SeatRow] | None:
        """Store them. Returns the rows that tell players of it, or None if the log had moved on."""
        result = summary(state, self.table(state)).winner if state.finished else ""
        now, self.state, self._table = self._clock.now(), None, None
        lines = []
        async for entry in in_slices(entries):
            state.apply(entry, now)
            lines.append(log.write_entry(entry, now))
        table = self.table(state) if state.finished else None
        about, after = (self.code, self.seq + 1, now), summary(state, table)
        left = [entry for entry in entries if isinstance(entry, log.Left)]
        entered = [entry.key for entry in entries if isinstance(entry, log.Entered)]
        notes = {key: SeatRow(key, *about, GONE) for key in entered if state.times_entered[key] > 1}
        for entry in left:
            if entry.removed or entry.why:
                reason = "removed" if entry.removed else entry.why
                notes[entry.key] = SeatRow(entry.key, *about, "closed", None, reason)
        if table and after.winner != result:
            told = (row.key for row in table if row.state != "removed")
            notes |= {key: SeatRow(key, *about, "finished", after.winner) for key in told}
        gone = [entry.key for entry in left if entry.why != log.ABSENT]
        addition = Addition("".join(lines), after, table, entered, gone, list(notes.values()))
        if not await self._store.tournaments.append(
            self.code, self.seq, addition, self._clock.date()
        ):
            return None
        self.state, self.seq, self.size = state, self.seq + 1, _size(state)
        return addition.seats
