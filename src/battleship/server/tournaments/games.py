"""The games of tournaments: opening them, reading their results, and ending them early."""

from contextlib import suppress

from battleship.core.causes import Cause
from battleship.core.errors import Illegal, Malformed
from battleship.core.events import Reason
from battleship.core.log import Invitation, Kind, Opened
from battleship.server.context import Context
from battleship.server.games import actions
from battleship.server.games.matchmaking import seat_of_player
from battleship.server.games.tables import Tables
from battleship.server.players.accounts import identity_of
from battleship.store.records import Damaged
from battleship.tournament import games
from battleship.tournament.log import Played
from battleship.tournament.state import Pairing
from battleship.tournament.terms import Terms


class TournamentGames:
    def __init__(self, context: Context, tables: Tables) -> None:
        self._tables, self._store, self._clock = tables, context.store, context.clock
        self._host = context.cluster.host

    async def open(self, tournament: str, terms: Terms, pairing: Pairing) -> str | None:
        """Open its latest game, unless that has been done. Returns any player who may not play."""
        seats = []
        for key in filter(None, pairing.players):
            account = await self._store.players.find(key)
            if account is None or "banned" in account.marks:
                return key
            seats.append(seat_of_player(identity_of(account), self._host))
        kept = Invitation(0, terms.rated, pairing.first_to_fire)
        public, absence = not terms.private, terms.wait * 1000
        opened = Opened(Kind.TOURNAMENT, public, absence, tournament, terms.rules, kept)
        await self._tables.open(opened, seats, code=pairing.games[-1])
        return None

    async def result(self, pairing: Pairing) -> Played | None:
        """Of its latest game. None unless that is over."""
        code = pairing.games[-1]
        try:
            log = await self._store.history.log(code)
            return None if log is None else games.result_of(code, log, pairing.players)
        except (Damaged, Malformed):
            return Played(code, None)

    async def end_if_too_long(self, code: str, opened: int, terms: Terms) -> None:
        """Like the clocks, the limit starts afresh after an outage."""
        now, limit = self._clock.now(), terms.limit * 1000
        if (
            self._clock.date() < opened + limit
            or now < self._clock.checked_pauses().resumed + limit
        ):
            return
        with suppress(Illegal, Damaged):  # it has ended meanwhile
            table = await self._tables.find(code)
            if table.all_came and (log := await self._store.read_live(code)):
                await table.ask(
                    actions.lose, games.slower_seat(log, now), Reason.TIMEOUT, Cause.LIMIT
                )

    async def give_up(self, code: str, loser: str | None) -> None:
        """End a game whose result is no longer wanted. If this is missed, its clocks will."""
        with suppress(Illegal, Damaged):
            table = await self._tables.find(code)
            if loser and table.seat_of(loser) is not None:
                await table.ask(actions.leave, loser)
            else:
                await table.ask(actions.void, Cause.TOURNAMENT)
