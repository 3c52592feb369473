"""The games of tournaments: opening them, reading their results, and ending them early."""

from collections.abc import Sequence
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
from battleship.server.players.presence import Presence
from battleship.store.records import Damaged
from battleship.tournament import games, log
from battleship.tournament.state import Pairing
from battleship.tournament.terms import SWISS, Terms

_WARNING = 120_000
"""For so many milliseconds before a game's limit, its viewers are told who would lose by it."""
_TIME_TO_RETURN = 60_000


class TournamentGames:
    def __init__(self, context: Context, tables: Tables, presence: Presence) -> None:
        self._tables, self._store, self._clock = tables, context.store, context.clock
        self._host, self._presence = context.cluster.host, presence

    async def open(self, tournament: str, terms: Terms, pairing: Pairing) -> str | None:
        """Open its latest game, unless that has been done. Returns any player who may not play."""
        seats = []
        for key in filter(None, pairing.players):
            account = await self._store.players.find(key)
            if account is None or "banned" in account.marks:
                return key
            seats.append(seat_of_player(identity_of(account), self._host))
        kept = Invitation(terms.limit * 1000, terms.rated, pairing.first_to_fire)
        public, absence = not terms.private, terms.wait * 1000
        opened = Opened(Kind.TOURNAMENT, public, absence, tournament, terms.rules, kept)
        await self._tables.open(opened, seats, code=pairing.games[-1])
        return None

    async def result(self, pairing: Pairing) -> tuple[log.Played, Sequence[str]] | None:
        """Of its latest game, with those who were not there. None unless it is over."""
        code = pairing.games[-1]
        try:
            if (lines := await self._store.history.log(code)) is None:
                return None
            played, missed, timed_out = games.result_of(code, lines, pairing.players)
        except (Damaged, Malformed):
            return log.Played(code, None), ()
        connected = await self._presence.held(timed_out)
        return played, [*missed, *(key for key in timed_out if key not in connected)]

    async def has_shots(self, code: str) -> bool:
        with suppress(Illegal, Damaged):  # it was never opened, or has ended meanwhile
            return (await self._tables.find(code)).fired
        return False

    async def away_from_bye(self, terms: Terms, pairs: Sequence[log.Pair]) -> list[str]:
        """Just after an outage, nobody can be expected to be connected."""
        settled = self._clock.checked_pauses().resumed + _TIME_TO_RETURN
        if terms.format != SWISS or self._clock.now() < settled:
            return []
        byes = [one for one, other in pairs if one and not other]
        return [key for key in byes if not await self._presence.is_connected(key)]

    async def mind_limit(self, code: str, opened: int, terms: Terms) -> None:
        """`opened` is a date. Like a clock, the limit makes up for an outage."""
        now, limit = self._clock.now(), terms.limit * 1000
        if self._clock.date() < opened + limit - _WARNING:
            return
        with suppress(Illegal, Damaged):  # it has ended meanwhile
            table, pauses = await self._tables.find(code), self._clock.checked_pauses()
            left = pauses.deadline(table.opened_at, limit) - now
            if left > _WARNING or not table.all_came:
                return
            if lines := await self._store.read_live(code):
                slower = games.slower_seat(lines, now, pauses)
                if left <= 0:
                    await table.ask(actions.lose, slower, Reason.TIMEOUT, Cause.LIMIT)
                elif slower != table.slower:
                    table.slower = slower
                    table.retell()

    async def give_up(self, code: str, pairing: Pairing, left: log.Left | None) -> None:
        """End a game whose result is no longer wanted. If this is missed, its clocks will."""
        with suppress(Illegal, Damaged):
            table = await self._tables.find(code)
            if left and table.seat_of(left.key) is not None:
                why = Cause.BANNED if left.why == log.BANNED else Cause.REMOVED
                await table.ask(actions.leave, left.key, why if left.removed else Cause.RETIRED)
            elif (seat := table.seat_of(pairing.winner)) is not None:
                await table.ask(actions.void, Cause.AWARDED, table.names[seat])
            else:
                await table.ask(actions.void, Cause.TOURNAMENT)
