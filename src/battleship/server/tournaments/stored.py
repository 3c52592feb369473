"""One tournament's log in the store, and the state that it leads to."""

import asyncio
from collections.abc import Sequence

from battleship.core.errors import Malformed
from battleship.protocol.errors import NotFound
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Damaged, SeatRow
from battleship.store.tournaments import Addition
from battleship.tournament import log, standings
from battleship.tournament.state import Tournament


class StoredTournament:
    """For one caller at a time."""

    def __init__(self, code: str, store: Store, clock: Clock) -> None:
        self.code = code
        self.seq = 0
        self.state: Tournament | None = None
        """As last read. None while it may be ahead of the log."""
        self._store, self._clock = store, clock

    async def read(self) -> Tournament:
        """With whatever other servers have added. Raises `NotFound` or `Damaged`."""
        state = self.state
        seq, lines = await self._store.tournaments.read(self.code, self.seq if state else 0)
        if seq == 0:
            raise NotFound(f"there is no tournament {self.code}")
        self.state = None
        try:
            if state:
                state.apply_stored(log.read_entries(lines))
            else:
                state = await asyncio.to_thread(Tournament.replay, lines)
        except Malformed:
            raise Damaged(f"the record of tournament {self.code}") from None
        self.state, self.seq = state, seq
        return state

    async def add(
        self, state: Tournament, entries: Sequence[log.Entry]
    ) -> Sequence[SeatRow] | None:
        """Store them. Returns the rows that tell players of it, or None if the log had moved on."""
        now, self.state = self._clock.now(), None
        result = standings.summary(state).winner if state.finished else ""
        for entry in entries:
            state.apply(entry, now)
        summary = standings.summary(state)
        left = [entry for entry in entries if isinstance(entry, log.Left)]
        about = self.code, self.seq + 1, now
        notes = [
            SeatRow(entry.key, *about, "closed", None, "removed") for entry in left if entry.removed
        ]
        if state.finished and summary.winner != result:
            told = (key for key in state.entrants if key not in state.removed)
            notes += [SeatRow(key, *about, "finished", summary.winner) for key in told]
        addition = Addition(
            "".join(log.write_entry(entry, now) for entry in entries),
            summary,
            state.finished,
            [entry.key for entry in entries if isinstance(entry, log.Entered)],
            [entry.key for entry in left],
            notes,
        )
        if not await self._store.tournaments.append(
            self.code, self.seq, addition, self._clock.date()
        ):
            return None
        self.state, self.seq = state, self.seq + 1
        return notes
