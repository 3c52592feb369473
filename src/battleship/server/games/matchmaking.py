"""Quick matches, games against the computer, and taking a seat.

Each returns the table once the player's seat is stored.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, Protocol

from battleship.ai import Level
from battleship.core.errors import BattleshipError, GameFull, Illegal
from battleship.core.log import Invitation, Joined, Kind, Opened
from battleship.core.rules import CLASSIC, Rules, restore_rules
from battleship.core.seats import Seat
from battleship.core.text import name_key
from battleship.protocol.errors import AlreadyInGame, NoInvitation, NotFound
from battleship.server.context import Context
from battleship.server.games import actions
from battleship.server.games.recovery import ClaimHeld
from battleship.server.games.table import Table
from battleship.server.games.tables import Tables
from battleship.server.players.accounts import Identity
from battleship.server.players.presence import Player, Presence
from battleship.store.filing import queue_claim
from battleship.store.records import Claim

MOST_GAMES = 50
"""A player's slow games, and apart from those, the live ones whose clocks have not started."""
QUICK_WAIT = 30_000
"""Milliseconds for both players of a quick match to have it on their screens."""
UNDER_WAY = ("waiting", "begun", "away", "placing", "turn", "playing")


class Entrant(Protocol):
    gone: bool
    confirms: bool

    @property
    def own_clock(self) -> int | None: ...

    def signed_in(self) -> Player: ...


@dataclass(slots=True)
class _Ticket:
    entrant: Entrant
    player: Player
    joined: Joined
    table: asyncio.Future[Table]


def seat_of_player(identity: Identity, host: str, clock: int | None = None) -> Joined:
    key = None if identity.key == name_key(identity.name) else identity.key
    return Joined(
        identity.name, identity.role, host, clock=clock, key=key, bot="bot" in identity.marks
    )


def check_free(player: Player, rules: Rules, unless: str | None = None) -> None:
    """Raise if a live game keeps the player from one with these rules."""
    if not rules.slow and (live := player.live) and live.game != unless:
        way_out = "CANCEL" if live.state == "waiting" else "RESIGN"
        raise AlreadyInGame(f"you are in game {live.game}: {way_out} first")


def check_room(player: Player, rules: Rules) -> None:
    """Raise unless the player may take one more seat in a game with these rules."""
    check_free(player, rules)
    alike = [
        row for row in player.having(*UNDER_WAY) if restore_rules(row.rules).slow == rules.slow
    ]
    if len(alike) >= MOST_GAMES:
        what = "slow games" if rules.slow else "games that have not started"
        raise Illegal(f"you have {MOST_GAMES} {what} already: finish one first")


class Matchmaker:
    def __init__(self, context: Context, tables: Tables, presence: Presence) -> None:
        self._context, self._tables, self._presence = context, tables, presence
        self.absence = round(context.settings.absence * 1000)
        self._queues: dict[str, list[_Ticket]] = {}

    async def quick_match(self, entrant: Entrant, rules: Rules, *, bots: bool = True) -> Table:
        """Wait in an open game of this kind; its claim makes it the same on every server."""
        check_room(player := entrant.signed_in(), rules)
        if (rules.essence, rules.clock) == (CLASSIC.essence, CLASSIC.clock):
            rules = CLASSIC  # raw bots share this queue, and know the ships in no other order
        if (claim := queue_claim(rules)) not in self._queues:
            self._queues[claim] = []
            terms = Invitation(QUICK_WAIT, rated=True)
            opened = Opened(Kind.QUICK, True, self.absence, None, rules, terms)
            self._context.tasks.start(self._serve_queue(claim, opened))
        joined = self._seat_for(entrant)
        joined.avoids_bots = not bots
        self._queues[claim].append(ticket := _Ticket(entrant, player, joined, asyncio.Future()))
        return await ticket.table

    async def play_computer(self, entrant: Entrant, rules: Rules, level: Level) -> Table:
        opponents = actions.computers(level.name, rules.players - 1, self._context.cluster.host)
        opened = Opened(Kind.COMPUTER, True, self.absence, None, rules)
        return await self.open(entrant, opened, opponents)

    async def join(self, entrant: Entrant, table: Table) -> Table:
        """Take a free seat, unless one is theirs already."""
        player, code = entrant.signed_in(), table.code
        if table.ended and code not in player.rows:
            raise NotFound(f"game {code} is over: REPLAY {code} shows it")
        if not table.ended:
            check_free(player, table.opened.rules, unless=code)
        if table.seat_of(player.key) is None:
            check_room(player, table.opened.rules)
            joined = self._seat_for(entrant)
            if not table.begun and (obstacle := _obstacle(player, joined, table.seats)):
                raise NoInvitation(f"you cannot join that game: {obstacle}")
            await self._sit(table, entrant, joined)
        return table

    async def open(
        self, entrant: Entrant, opened: Opened, computers: Sequence[Joined] = (), **more: Any
    ) -> Table:
        """`more` is for `Tables.open`."""
        check_room(entrant.signed_in(), opened.rules)
        players, looking = [self._seat_for(entrant), *computers], _looking([entrant])
        try:
            return await self._tables.open(opened, players, looking=looking, **more)
        except ClaimHeld:
            await self._check_afresh(entrant, opened.rules)
            raise

    def _seat_for(self, entrant: Entrant) -> Joined:
        host = self._context.cluster.host
        return seat_of_player(entrant.signed_in().identity, host, entrant.own_clock)

    async def _sit(self, table: Table, entrant: Entrant, joined: Joined) -> None:
        try:
            table.expect(*_looking([entrant]))
            await table.ask(actions.sit, [joined])
        except ClaimHeld:
            await self._check_afresh(entrant, table.opened.rules)
            raise

    async def _check_afresh(self, entrant: Entrant, rules: Rules) -> None:
        """Another server knew better."""
        await self._presence.reload(player := entrant.signed_in())
        check_free(player, rules)

    async def _serve_queue(self, claim: str, opened: Opened) -> None:
        """Seat arrivals in rounds, so that a crowd shares its commits."""
        queue = self._queues[claim]
        try:
            while queue:
                tickets, queue[:] = queue[:], []
                try:
                    lanes = []
                    for lane, code in (await self._context.store.holders(claim)).items():
                        with suppress(GameFull, NotFound):
                            await self._fill(table := await self._tables.find(code), tickets)
                            # A lane that has come free must be used, or two could wait apart.
                            lanes += [lane] * (not table.begun)
                    # Those who avoid each other wait in different lanes of one queue.
                    free = ((claim, lane) for lane in count() if lane not in lanes)
                    size = opened.rules.players
                    await asyncio.gather(*[
                        self._open_for(group, opened, next(free) if len(group) < size else None)
                        for group in _groups(_unseated(tickets), size)
                    ])  # fmt: skip
                except Exception as error:
                    for ticket in _unseated(tickets):
                        ticket.table.set_exception(error)
                queue[:0] = _unseated(tickets)
        finally:
            del self._queues[claim]

    async def _fill(self, table: Table, tickets: Sequence[_Ticket]) -> None:
        for ticket in tickets:
            if (
                table.begun
                or not _unseated([ticket])
                or _obstacle(ticket.player, ticket.joined, table.seats)
            ):
                continue
            try:
                if table.seat_of(ticket.player.key) is None:
                    await self._sit(table, ticket.entrant, ticket.joined)
                ticket.table.set_result(table)
            except (AlreadyInGame, ClaimHeld) as error:
                ticket.table.set_exception(error)

    async def _open_for(self, tickets: list[_Ticket], opened: Opened, claim: Claim | None) -> None:
        """Those whom this leaves unseated try again in the next round."""
        entrants = [ticket.entrant for ticket in tickets]
        seats = [ticket.joined for ticket in tickets]
        try:
            table = await self._tables.open(opened, seats, looking=_looking(entrants), claim=claim)
        except BattleshipError as error:
            for ticket in tickets:
                try:
                    if not isinstance(error, ClaimHeld):
                        raise error from None
                    await self._check_afresh(ticket.entrant, opened.rules)
                except BattleshipError as refusal:
                    ticket.table.set_exception(refusal)
        else:
            for ticket in tickets:
                ticket.table.set_result(table)


def _looking(entrants: Sequence[Entrant]) -> list[str]:
    return [entrant.signed_in().key for entrant in entrants if not entrant.confirms]


def _obstacle(player: Player, joined: Joined, others: Iterable[Seat]) -> str | None:
    """Why the player may not sit with those."""
    own = Seat.of(joined)
    for other in others:
        if other.owner in player.avoids:
            return "one of its players and you are blocked"
        if (own.bot and other.avoids_bots) or (other.bot and own.avoids_bots):
            return "it is for people only"
    return None


def _groups(tickets: Sequence[_Ticket], size: int) -> list[list[_Ticket]]:
    """In the order of arrival, with nobody beside a player whom they avoid."""
    full: list[list[_Ticket]] = []
    short: list[list[_Ticket]] = []
    for ticket in tickets:
        for group in short:
            if not _obstacle(ticket.player, ticket.joined, (Seat.of(t.joined) for t in group)):
                break
        else:
            short.append(group := [])
        group.append(ticket)
        if len(group) == size:
            short.remove(group)
            full.append(group)
    return full + short


def _unseated(tickets: Sequence[_Ticket]) -> list[_Ticket]:
    """Those still waiting. Whoever has hung up is turned away here, and so never paired."""
    for ticket in tickets:
        if ticket.entrant.gone and not ticket.table.done():
            ticket.table.set_exception(NotFound("the connection has gone"))
    return [ticket for ticket in tickets if not ticket.table.done()]
