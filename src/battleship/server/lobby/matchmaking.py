"""Quick matches, games against the computer, and taking a seat.

Each returns the table once the player's seat is stored.
"""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from battleship._tasks import Tasks
from battleship.ai import Level
from battleship.core.errors import BattleshipError, GameFull
from battleship.core.log import Joined, Kind, Opened
from battleship.core.rules import CLASSIC, Rules
from battleship.protocol.errors import AlreadyInGame, NotFound
from battleship.protocol.names import name_key
from battleship.server.games.actions import Sit, computers
from battleship.server.games.recovery import ClaimHeld
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Identity
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.filing import key_of, owner_of, waiting_claim
from battleship.store.records import seat_claim


class Entrant(Protocol):
    gone: bool

    @property
    def own_clock(self) -> int | None: ...

    def signed_in(self) -> Identity: ...


@dataclass(slots=True)
class _Ticket:
    entrant: Entrant
    seat: Joined
    table: asyncio.Future[Table]


def seat_of_player(identity: Identity, host: str, clock: int | None = None) -> Joined:
    key = None if identity.key == name_key(identity.name) else identity.key
    return Joined(identity.name, identity.role, host, clock=clock, key=key)


class Matchmaker:
    def __init__(
        self, games: Registry, store: Store, host: str, settings: Settings, tasks: Tasks
    ) -> None:
        self._games, self._store, self._host, self._tasks = games, store, host, tasks
        self._absence = round(settings.absence * 1000)
        self._queues: dict[str, list[_Ticket]] = {}

    async def quick_match(self, entrant: Entrant, rules: Rules) -> Table:
        if (rules.essence, rules.clock) == (CLASSIC.essence, CLASSIC.clock):
            rules = CLASSIC  # raw bots share this queue, and know the ships in no other order
        return await self._queue(entrant, Opened(Kind.QUICK, True, self._absence, None, rules))

    async def play_computer(self, entrant: Entrant, rules: Rules, level: Level) -> Table:
        opened = Opened(Kind.COMPUTER, True, self._absence, None, rules)
        opponents = computers(level.name, rules.players - 1, self._host)
        return await self.open(opened, Sit([self.seat_for(entrant), *opponents]))

    async def join(self, entrant: Entrant, code: str) -> Table:
        """Take a free seat, or go back to one's own."""
        table = await self._games.find(code)
        if table.ended:
            raise NotFound(f"game {code} is over: REPLAY {code} shows it")
        await self._sit(table, self.seat_for(entrant))
        return table

    def seat_for(self, entrant: Entrant) -> Joined:
        return seat_of_player(entrant.signed_in(), self._host, entrant.own_clock)

    async def open(self, opened: Opened, sit: Sit) -> Table:
        try:
            return await self._games.open(opened, sit)
        except ClaimHeld:
            await self._check_free(sit.players[0])
            raise

    async def _sit(self, table: Table, seat: Joined) -> None:
        if table.seat_of(owner_of(seat)) is not None:
            return
        try:
            await table.ask(Sit([seat]))
        except ClaimHeld:
            await self._check_free(seat)
            raise

    async def _check_free(self, seat: Joined) -> None:
        key = key_of(seat)
        if key and (code := await self._store.holder(seat_claim(key))):
            raise AlreadyInGame(f"you have a seat in game {code}: JOIN {code} goes back to it")

    async def _queue(self, entrant: Entrant, opened: Opened) -> Table:
        """Wait in the one open game of this kind; its claim makes it the same on every server."""
        claim = waiting_claim(opened)
        assert claim is not None
        if claim not in self._queues:
            self._queues[claim] = []
            self._tasks.start(self._serve_queue(claim, opened))
        ticket = _Ticket(entrant, self.seat_for(entrant), asyncio.Future())
        self._queues[claim].append(ticket)
        return await ticket.table

    async def _serve_queue(self, claim: str, opened: Opened) -> None:
        """Seat arrivals in rounds, so that a crowd shares its commits."""
        queue = self._queues[claim]
        try:
            while queue:
                tickets, queue[:] = queue[:], []
                try:
                    await self._fill_open_game(claim, tickets)
                    waiting, size = _unseated(tickets), opened.rules.players
                    groups = [waiting[at : at + size] for at in range(0, len(waiting), size)]
                    await asyncio.gather(*(self._open_for(g, opened) for g in groups))
                except Exception as error:
                    for ticket in _unseated(tickets):
                        ticket.table.set_exception(error)
                queue[:0] = _unseated(tickets)
        finally:
            del self._queues[claim]

    async def _fill_open_game(self, claim: str, tickets: Sequence[_Ticket]) -> None:
        if not (code := await self._store.holder(claim)):
            return
        try:
            table = await self._games.find(code)
            while waiting := _unseated(tickets):
                ticket = waiting[0]
                try:
                    await self._sit(table, ticket.seat)
                    ticket.table.set_result(table)
                except (AlreadyInGame, ClaimHeld) as error:
                    ticket.table.set_exception(error)
        except (GameFull, NotFound):
            pass

    async def _open_for(self, tickets: Sequence[_Ticket], opened: Opened) -> None:
        """Those whom this leaves unseated try again in the next round."""
        seats = [ticket.seat for ticket in tickets]
        try:
            table = await self._games.open(opened, Sit(seats))
        except ClaimHeld:
            for ticket in tickets:
                try:
                    await self._check_free(ticket.seat)
                except BattleshipError as error:
                    ticket.table.set_exception(error)
        except BattleshipError as error:
            for ticket in tickets:
                ticket.table.set_exception(error)
        else:
            for ticket in tickets:
                ticket.table.set_result(table)


def _unseated(tickets: Sequence[_Ticket]) -> list[_Ticket]:
    """Those still waiting. Whoever has hung up is turned away here, and so never paired."""
    for ticket in tickets:
        if ticket.entrant.gone and not ticket.table.done():
            ticket.table.set_exception(NotFound("the connection has gone"))
    return [ticket for ticket in tickets if not ticket.table.done()]
