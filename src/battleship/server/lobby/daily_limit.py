"""The one reason for a game not to be rated that its log does not show."""

from battleship.server.games.table import Table
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.filing import key_of
from battleship.store.ratings import pair_of


class DailyLimit:
    def __init__(self, store: Store, clock: Clock, games_a_day: int) -> None:
        self._store, self._clock, self._games_a_day = store, clock, games_a_day

    async def applies(self, table: Table) -> bool:
        """For a game that has begun, and would otherwise be rated."""
        if table.ended:
            return not await self._store.history.was_rated(table.code)
        pair = pair_of((key_of(seat), seat.level) for seat in table.seats)
        began = self._clock.date() - (self._clock.now() - table.begun_at)
        played = await self._store.history.rated_today(pair, began)
        return played >= self._games_a_day and not table.ended
