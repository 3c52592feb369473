"""Ways into a game. Each returns the table once the player's seat is stored."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from battleship.ai import Level
from battleship.core.errors import BattleshipError, GameFull
from battleship.core.log import Entry, Joined, Kind, Opened, Role, Started
from battleship.core.match import Match
from battleship.core.rules import Rules
from battleship.protocol.errors import AlreadyInGame, NoRematch, NotFound
from battleship.protocol.names import COMPUTER
from battleship.server.computers import SYSTEM_RANDOM
from battleship.server.settings import Settings
from battleship.server.table import ClaimHeld, Table
from battleship.server.tables import Tables
from battleship.store.filing import key_of, rematch_claim, waiting_claim
from battleship.store.records import seat_claim

_ChooseFirst = Callable[[Sequence[str]], int]


class Entrant(Protocol):
    gone: bool

    def joining(self) -> Joined: ...


@dataclass(slots=True)
class _Ticket:
    entrant: Entrant
    seat: Joined
    table: asyncio.Future[Table]


def _anybody(names: Sequence[str]) -> int:
    return SYSTEM_RANDOM.randrange(len(names))


def _seating(
    rules: Rules, seated: Sequence[str], new: Sequence[Joined], first: _ChooseFirst
) -> list[Entry]:
    names = [*seated, *(seat.name for seat in new)]
    return [*new, Started(first(names))] if len(names) == rules.players else [*new]


class Lobby:
    def __init__(self, tables: Tables, settings: Settings) -> None:
        self._tables = tables
        self._store = tables.store
        self._absence = round(settings.absence * 1000)
        self._queues: dict[str, list[_Ticket]] = {}

    async def quick_match(self, entrant: Entrant, rules: Rules) -> Table:
        opened = Opened(Kind.QUICK, True, self._absence, None, rules)
        return await self._queue(entrant, opened, _anybody)

    async def create(self, entrant: Entrant, rules: Rules, *, private: bool) -> Table:
        kind = Kind.PRIVATE if private else Kind.PUBLIC
        opened = Opened(kind, not private, self._absence, None, rules)
        return await self._open(opened, [entrant.joining()], _anybody)

    async def play_computer(self, entrant: Entrant, rules: Rules, level: Level) -> Table:
        name = f"{COMPUTER}-{level.name}"
        names = [name, *(f"{name}-{number}" for number in range(2, rules.players))]
        computers = [
            Joined(name, Role.COMPUTER, self._tables.cluster.host, level.name) for name in names
        ]
        opened = Opened(Kind.COMPUTER, True, self._absence, None, rules)
        return await self._open(opened, [entrant.joining(), *computers], _anybody)

    async def join(self, entrant: Entrant, code: str) -> Table:
        """Take a free seat, or go back to one's own."""
        table, seat = await self._tables.find(code), entrant.joining()
        if table.match.ended:
            raise NotFound(f"game {code} is over: REPLAY {code} shows it")
        if seat.name not in table.match.names:
            if table.match.opened.kind is Kind.REMATCH:
                raise GameFull("the seats of a rematch are kept for its players")
            await self._sit(table, seat, _anybody)
        return table

    async def rematch(self, entrant: Entrant, old: Table) -> Table:
        match, seat = old.match, entrant.joining()
        others = [other for other in match.seats if other.name != seat.name]
        for other in others:
            if other.clock or other.name in old.away:  # only a raw bot has a clock of its own
                raise NoRematch(f"{other.name} has left")
        opener = match.names[(match.first + 1) % len(match.names)]

        def first(names: Sequence[str]) -> int:
            return names.index(opener)

        opened = replace(match.opened, absence=self._absence, origin=old.code)
        if opened.kind is Kind.COMPUTER:
            return await self._open(opened, [seat, *others], first)
        return await self._queue(entrant, replace(opened, kind=Kind.REMATCH), first)

    async def call_off_rematch(self, old_code: str) -> None:
        if code := await self._store.holder(rematch_claim(old_code)):
            table = await self._tables.find(code)
            table.submit(lambda match: () if match.game else match.giving_up(match.seats_in(), ""))

    async def _open(self, opened: Opened, seats: Sequence[Joined], first: _ChooseFirst) -> Table:
        try:
            return await self._tables.open(opened, _seating(opened.rules, (), seats, first))
        except ClaimHeld:
            await self._check_free(seats[0])
            raise

    async def _sit(self, table: Table, seat: Joined, first: _ChooseFirst) -> None:
        def take_seat(match: Match) -> Sequence[Entry]:
            if not match.seats:
                raise NotFound(f"game {table.code} was cancelled")
            return _seating(match.rules, match.names, [seat], first)

        try:
            await table.ask(take_seat)
        except ClaimHeld:
            await self._check_free(seat)
            raise

    async def _check_free(self, seat: Joined) -> None:
        key = key_of(seat)
        if key and (code := await self._store.holder(seat_claim(key))):
            raise AlreadyInGame(f"you have a seat in game {code}: JOIN {code} goes back to it")

    async def _queue(self, entrant: Entrant, opened: Opened, first: _ChooseFirst) -> Table:
        """Wait in the one open game of this kind; its claim makes it the same on every server."""
        claim = waiting_claim(opened)
        assert claim is not None
        if claim not in self._queues:
            self._queues[claim] = []
            self._tables.tasks.start(self._serve_queue(claim, opened, first))
        ticket = _Ticket(entrant, entrant.joining(), asyncio.Future())
        self._queues[claim].append(ticket)
        return await ticket.table

    async def _serve_queue(self, claim: str, opened: Opened, first: _ChooseFirst) -> None:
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
        self, claim: str, tickets: Sequence[_Ticket], first: _ChooseFirst
    ) -> None:
        if not (code := await self._store.holder(claim)):
            return
        try:
            table = await self._tables.find(code)
            while waiting := _unseated(tickets):
                ticket = waiting[0]
                try:
                    if ticket.seat.name not in table.match.names:
                        await self._sit(table, ticket.seat, first)
                    ticket.table.set_result(table)
                except (AlreadyInGame, ClaimHeld) as error:
                    ticket.table.set_exception(error)
        except (GameFull, NotFound):
            pass

    async def _open_for(
        self, tickets: Sequence[_Ticket], opened: Opened, first: _ChooseFirst
    ) -> None:
        """Those whom this leaves unseated try again in the next round."""
        seats = [ticket.seat for ticket in tickets]
        try:
            table = await self._tables.open(opened, _seating(opened.rules, (), seats, first))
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
