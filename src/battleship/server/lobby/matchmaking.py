"""Ways into a game. Each returns the table once the player's seat is stored."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from battleship._tasks import Tasks
from battleship.ai import Level
from battleship.core.errors import BattleshipError, GameFull
from battleship.core.log import Joined, Kind, Opened, Role
from battleship.core.rules import Rules
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound
from battleship.protocol.names import COMPUTER
from battleship.server.games.actions import Sit
from battleship.server.games.recovery import ClaimHeld
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Identity
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.filing import key_of, waiting_claim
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


class Matchmaker:
    def __init__(
        self, games: Registry, store: Store, host: str, settings: Settings, tasks: Tasks
    ) -> None:
        self._games, self._store, self._host, self._tasks = games, store, host, tasks
        self._absence = round(settings.absence * 1000)
        self._queues: dict[str, list[_Ticket]] = {}

    async def quick_match(self, entrant: Entrant, rules: Rules) -> Table:
        opened = Opened(Kind.QUICK, True, self._absence, None, rules)
        return await self._queue(entrant, opened)

    async def create(self, entrant: Entrant, rules: Rules, *, private: bool) -> Table:
        kind = Kind.PRIVATE if private else Kind.PUBLIC
        opened = Opened(kind, not private, self._absence, None, rules)
        return await self._open(opened, [self._seat(entrant)])

    async def play_computer(self, entrant: Entrant, rules: Rules, level: Level) -> Table:
        name = f"{COMPUTER}-{level.name}"
        names = [name, *(f"{name}-{number}" for number in range(2, rules.players))]
        computers = [Joined(name, Role.COMPUTER, self._host, level.name) for name in names]
        opened = Opened(Kind.COMPUTER, True, self._absence, None, rules)
        return await self._open(opened, [self._seat(entrant), *computers])

    async def join(self, entrant: Entrant, code: str) -> Table:
        """Take a free seat, or go back to one's own."""
        table, seat = await self._games.find(code), self._seat(entrant)
        if table.ended:
            raise NotFound(f"game {code} is over: REPLAY {code} shows it")
        if seat.name not in table.names:
            if table.opened.kind is Kind.REMATCH:
                raise GameFull("the seats of a rematch are kept for its players")
            await self._sit(table, seat)
        return table

    async def rematch(self, entrant: Entrant, old: Table) -> Table:
        seat = self._seat(entrant)
        others = [other for other in old.seats if other.name != seat.name]
        for other in others:
            if other.clock or other.name in old.away:  # only a raw bot has a clock of its own
                raise NoRematch(f"{other.name} has left")
        first = old.names[(old.first + 1) % len(old.names)]
        opened = replace(old.opened, absence=self._absence, origin=old.code)
        if opened.kind is Kind.COMPUTER:
            return await self._open(opened, [seat, *others], first)
        return await self._queue(entrant, replace(opened, kind=Kind.REMATCH), first)

    def _seat(self, entrant: Entrant) -> Joined:
        identity = entrant.signed_in()
        return Joined(identity.name, identity.role, self._host, clock=entrant.own_clock)

    async def _open(
        self, opened: Opened, seats: Sequence[Joined], first: str | None = None
    ) -> Table:
        try:
            return await self._games.open(opened, Sit(seats, first))
        except ClaimHeld:
            await self._check_free(seats[0])
            raise

    async def _sit(self, table: Table, seat: Joined, first: str | None = None) -> None:
        try:
            await table.ask(Sit([seat], first))
        except ClaimHeld:
            await self._check_free(seat)
            raise

    async def _check_free(self, seat: Joined) -> None:
        key = key_of(seat)
        if key and (code := await self._store.holder(seat_claim(key))):
            raise AlreadyInGame(f"you have a seat in game {code}: JOIN {code} goes back to it")

    async def _queue(self, entrant: Entrant, opened: Opened, first: str | None = None) -> Table:
        """Wait in the one open game of this kind; its claim makes it the same on every server."""
        claim = waiting_claim(opened)
        assert claim is not None
        if claim not in self._queues:
            self._queues[claim] = []
            self._tasks.start(self._serve_queue(claim, opened, first))
        ticket = _Ticket(entrant, self._seat(entrant), asyncio.Future())
        self._queues[claim].append(ticket)
        return await ticket.table

    async def _serve_queue(self, claim: str, opened: Opened, first: str | None) -> None:
        """Seat arrivals in rounds, so that a crowd shares its commits."""
        queue = self._queues[claim]
        try:
            while queue:
                tickets, queue[:] = queue[:], []
                try:
                    await self._fill_open_game(claim, tickets, first)
                    waiting, size = _unseated(tickets), opened.rules.players
                    groups = [waiting[at : at + size] for at in range(0, len(waiting), size)]
                    await asyncio.gather(*(self._open_for(g, opened, first) for g in groups))
                except Exception as error:
                    for ticket in _unseated(tickets):
                        ticket.table.set_exception(error)
                queue[:0] = _unseated(tickets)
        finally:
            del self._queues[claim]

    async def _fill_open_game(
        self, claim: str, tickets: Sequence[_Ticket], first: str | None
    ) -> None:
        if not (code := await self._store.holder(claim)):
            return
        try:
            table = await self._games.find(code)
            while waiting := _unseated(tickets):
                ticket = waiting[0]
                try:
                    if ticket.seat.name not in table.names:
                        await self._sit(table, ticket.seat, first)
                    ticket.table.set_result(table)
                except (AlreadyInGame, ClaimHeld) as error:
                    ticket.table.set_exception(error)
        except (GameFull, NotFound):
            pass

    async def _open_for(
        self, tickets: Sequence[_Ticket], opened: Opened, first: str | None
    ) -> None:
        """Those whom this leaves unseated try again in the next round."""
        seats = [ticket.seat for ticket in tickets]
        try:
            table = await self._games.open(opened, Sit(seats, first))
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
