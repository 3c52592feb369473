"""The computer's turns at one table. It is given its own seat's view, like any player."""

import asyncio
from contextlib import suppress
from functools import partial

from battleship.ai import LEVELS, Past
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited, Move
from battleship.core.match import COMPUTER_GRACE, Match
from battleship.core.view import View
from battleship.server.context import Context
from battleship.server.fair_share import SECONDS_A_MOVE, Share
from battleship.server.games.alarm import LOOK_AGAIN
from battleship.server.games.past_games import PastGames
from battleship.server.games.table import Table
from battleship.server.games.thinking import Thinkers, move_now
from battleship.store.records import Damaged, Unavailable


class ComputerSeats:
    def __init__(
        self, context: Context, thinkers: Thinkers, past_games: PastGames, nobody: Share
    ) -> None:
        """`nobody` pays for a game whose players have not been seen at this server."""
        self._clock, self._tasks = context.clock, context.tasks
        self._thinkers, self._past_games, self._nobody = thinkers, past_games, nobody
        self._payer: Share | None = None
        """The share of the player who was last seen at the table."""
        self._choosing: asyncio.Task[object] | None = None
        self._refused = False
        self._past: Past | None = None

    def play(self, table: Table, match: Match) -> None:
        if match.game and not any(seat.level for seat in match.seats):  # people took every seat
            table.computers = None
            return
        players = (viewer for viewer in table.viewers if viewer.seat is not None)
        if player := next(players, None):
            self._payer = player.share
        seat = next((seat for seat in match.awaited if match.seats[seat].level), None)
        unwanted = not table.viewers and all(match.seats[each].level for each in match.seats_in())
        if self._choosing and (seat is None or unwanted):
            self._choosing.cancel()
            self._choosing = None
        if self._choosing or self._refused or seat is None or match.game is None:
            return
        ours = table.wrote_last and self._payer
        if not ours and self._clock.now() < match.seats[seat].since + COMPUTER_GRACE:
            return  # its player is about to sit down here, or is at another server
        level, view = match.seats[seat].level or "", match.game.view(seat)
        payer = self._payer = self._payer or self._nobody
        if unwanted:
            self._submit(table, Forfeited(view.opponents, Reason.RESIGNED))
        elif LEVELS[level].thinks or payer.must_wait:
            self._choosing = self._tasks.start(self._choose_later(table, level, view, payer))
        else:
            self._choose_now(table, level, view, payer)

    def _choose_now(self, table: Table, level: str, view: View, payer: Share) -> None:
        payer.call_charged(lambda: self._submit(table, move_now(level, view)), free=SECONDS_A_MOVE)

    async def _choose_later(self, table: Table, level: str, view: View, payer: Share) -> None:
        if LEVELS[level].thinks:
            if LEVELS[level].learns and self._past is None:
                with suppress(Unavailable, Damaged):  # it moves without, and asks again next time
                    self._past = await self._past_games.of_seats(table.seats, view.rules, payer)
            self._submit(table, await self._thinkers.think(level, view, payer, self._past))
        else:
            await payer.wait()
            self._choose_now(table, level, view, payer)

    def _submit(self, table: Table, move: Move) -> None:
        self._choosing = None
        table.play(move, partial(self._answered, table))

    def _answered(self, table: Table, error: BattleshipError | None) -> None:
        if error:  # the game moved on meanwhile, or the store is away
            self._refused = True
            self._clock.call_at(self._clock.now() + LOOK_AGAIN, partial(self._try_again, table))

    def _try_again(self, table: Table) -> None:
        self._refused = False
        table.wake()
