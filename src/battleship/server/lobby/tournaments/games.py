"""The games of tournaments: opening them, reading their results, and ending them early."""

from contextlib import suppress

from battleship.core.errors import Illegal, Malformed
from battleship.core.events import Reason
from battleship.core.log import Forfeited, Invitation, Kind, Opened
from battleship.server.games.actions import Sit
from battleship.server.games.registry import Registry
from battleship.server.lobby.accounts import identity_of
from battleship.server.lobby.matchmaking import seat_of_player
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.records import Damaged
from battleship.tournament import games
from battleship.tournament.log import Played
from battleship.tournament.state import Pairing
from battleship.tournament.terms import Terms


class TournamentGames:
    def __init__(self, registry: Registry, store: Store, clock: Clock, host: str) -> None:
        self._registry, self._store, self._clock, self._host = registry, store, clock, host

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
        await self._registry.open(opened, Sit(seats, in_person=False), pairing.games[-1])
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
        if self._clock.date() < opened + limit or now < self._clock.resumed() + limit:
            return
        with suppress(Illegal, Damaged):  # it has ended meanwhile
            table = await self._registry.find(code)
            if not table.unseen and (log := await self._store.read_live(code)):
                await table.ask(Forfeited([games.slower_seat(log, now)], Reason.TIMEOUT))

    async def give_up(self, code: str, loser: str | None) -> None:
        """End a game whose result is no longer wanted. If this is missed, its clocks will."""
        with suppress(Illegal, Damaged):
            table = await self._registry.find(code)
            seat = table.seat_of(loser)
            both = Forfeited([0, 1], Reason.ABORTED)
            await table.ask(both if seat is None else Forfeited([seat], Reason.LEFT))
