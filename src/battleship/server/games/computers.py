"""The computer's turns at one table. It is given its own seat's view, like any player."""

from battleship._tasks import Tasks
from battleship.ai import LEVELS
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited
from battleship.core.match import Match
from battleship.core.view import View
from battleship.server.games.deadlines import COMPUTER_GRACE, LOOK_AGAIN
from battleship.server.games.table import Table
from battleship.server.games.thinking import Thinkers, move_now
from battleship.store.clock import Clock


class ComputerSeats:
    def __init__(self, table: Table, thinkers: Thinkers, clock: Clock, tasks: Tasks) -> None:
        self._table, self._thinkers, self._clock, self._tasks = table, thinkers, clock, tasks
        self._moving = False

    def play(self, match: Match) -> None:
        """Move, if a computer is to. Called whenever the table has nothing else to do."""
        table = self._table
        seat = next((seat for seat in match.awaited() if match.seats[seat].level), None)
        if self._moving or seat is None or match.game is None:
            return
        if not table.wrote_last and self._clock.now() < match.since[seat] + COMPUTER_GRACE:
            return  # the server that stored the last move is probably at it
        self._moving = True
        level, view = match.seats[seat].level or "", match.game.view(seat)
        if not table.viewers and all(match.seats[other].level for other in view.opponents):
            table.submit(Forfeited(view.opponents, Reason.RESIGNED), self._moved)  # nobody cares
        elif LEVELS[level].thinks:
            self._tasks.start(self._think(level, view))
        else:
            table.submit(move_now(level, view), self._moved)

    async def _think(self, level: str, view: View) -> None:
        self._table.submit(await self._thinkers.think(level, view), self._moved)

    def _moved(self, error: BattleshipError | None) -> None:
        if error:  # the game moved on meanwhile, or the store is away
            self._clock.call_at(self._clock.now() + LOOK_AGAIN, self._try_again)
        else:
            self._moving = False

    def _try_again(self) -> None:
        self._moving = False
        self._table.wake()
