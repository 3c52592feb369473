"""Does at a table what no player commands: clocks that run out, and the computer's turns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from battleship.ai import LEVELS
from battleship.core.events import Reason
from battleship.core.log import Entry
from battleship.core.match import Match
from battleship.core.view import View
from battleship.server.clocks import COMPUTER_GRACE, NEVER, next_due, overdue
from battleship.store.clock import Timer

if TYPE_CHECKING:
    from battleship.server.table import Table

_LOOK_AGAIN = 250  # milliseconds, for what is due and cannot be done yet


class Steward:
    """Keeps one timer, which a move almost never touches: it wakes early, and is set again."""

    __slots__ = ("_has_computer", "_table", "_thinking", "_timer", "_wakes")

    def __init__(self, table: Table) -> None:
        self._table = table
        self._has_computer = any(seat.level for seat in table.match.seats)
        self._thinking = False
        self._timer: Timer | None = None
        self._wakes = NEVER

    def tend(self) -> None:
        """Called whenever the table falls idle."""
        table = self._table
        if table.due < self._wakes:
            self._set_timer()
        if self._has_computer and not self._thinking:
            self._play_computer()

    def wake(self) -> None:
        self.rest()
        self._table.submit(self._overdue)

    def rest(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._wakes = None, NEVER

    def _set_timer(self) -> None:
        table = self._table
        table.due = due = next_due(table.match, self._table.tables.clock.resumed())
        now = self._table.tables.clock.now()
        # Waking within a quarter of the absence is what renews leases in time.
        wakes = min(due, now + table.match.opened.absence // 4) if due > now else now + _LOOK_AGAIN
        if due < NEVER and wakes < self._wakes and table.tables.running:
            self.rest()
            self._timer, self._wakes = self._table.tables.clock.call_at(wakes, self.wake), wakes

    def _overdue(self, match: Match) -> Sequence[Entry]:
        here = [viewer.seat for viewer in self._table.viewers if viewer.seat is not None]
        return overdue(
            match,
            self._table.tables.clock.now(),
            self._table.tables.clock.resumed(),
            here,
            self._table.tables.cluster.host,
        )

    def _play_computer(self) -> None:
        table = self._table
        match, tables = table.match, table.tables
        seat = next((seat for seat in match.awaited() if match.seats[seat].level), None)
        if seat is None or match.game is None or not (tables.store.healthy and tables.running):
            return
        if (
            not table.wrote_last
            and self._table.tables.clock.now() < match.since[seat] + COMPUTER_GRACE
        ):
            return
        self._thinking = True
        level, view = match.seats[seat].level or "", match.game.view(seat)
        if not table.viewers and all(match.seats[other].level for other in view.opponents):
            self._submit(match.giving_up(view.opponents, Reason.RESIGNED))  # nobody cares
        elif LEVELS[level].thinks:
            tables.tasks.start(self._think(level, view))
        else:
            self._submit([tables.computers.move(level, view)])

    async def _think(self, level: str, view: View) -> None:
        self._submit([await self._table.tables.computers.think(level, view)])

    def _submit(self, entries: Sequence[Entry]) -> None:
        # If the game has moved on meanwhile, the rules refuse this, and the timer tries again.
        self._table.submit(lambda _: entries, self._moved)

    def _moved(self, error: Exception | None) -> None:
        if error:
            self._table.tables.clock.call_at(
                self._table.tables.clock.now() + _LOOK_AGAIN, self._try_again
            )
        else:
            self._thinking = False

    def _try_again(self) -> None:
        self._thinking = False
        self.wake()
