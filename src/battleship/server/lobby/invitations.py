"""Links, challenges and rematches. Each is a stored game that waits for its players."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from battleship.core.errors import BadRules, GameFull
from battleship.core.log import Invitation, Invited, Kind, Opened, Role
from battleship.core.rated import can_be_rated
from battleship.core.rules import Rules
from battleship.core.text import counted
from battleship.protocol.errors import NoInvitation, NoRematch, NotFound
from battleship.server.games.actions import Sit
from battleship.server.games.recovery import ClaimHeld
from battleship.server.games.table import Table
from battleship.server.lobby.accounts import Identity, find_player
from battleship.server.lobby.matchmaking import Entrant, Matchmaker
from battleship.server.lobby.seats import Seats
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.filing import owner_of, rematch_claim
from battleship.store.ratings import pair_of

MOST_RECEIVED = 20
_TRIES = 3


def why_no_rematch(table: Table, asker: int | None) -> str | None:
    """Why the player in that seat cannot ask for one, now that the game is over."""
    if table.opened.kind is Kind.TOURNAMENT:
        return "a tournament game has no rematch"
    for seat in (seat for number, seat in enumerate(table.seats) if number != asker):
        other = owner_of(seat)
        if seat.clock or other in table.left:  # only a raw bot has a clock of its own
            return f"{seat.name} has left"
        if other in table.away and len(table.seats) > 2:  # the rest should not wait for one
            return f"{seat.name} is away"
    return None


class Invitations:
    def __init__(
        self, matchmaker: Matchmaker, seats: Seats, store: Store, clock: Clock, settings: Settings
    ) -> None:
        self._matchmaker, self._seats, self._store, self._clock = matchmaker, seats, store, clock
        self._absence = round(settings.absence * 1000)
        self._lasts = round(settings.invitation_lasts * 1000)
        self._most_open, self._rated_per_day = settings.max_invitations, settings.rated_per_day

    async def create(
        self, entrant: Entrant, rules: Rules, names: Sequence[str], *, private: bool, rated: bool
    ) -> Table:
        maker = entrant.signed_in()
        if rated and not can_be_rated(rules):
            raise BadRules("only the classic rules can be rated, though with any clock")
        if rated and maker.role is not Role.NAMED:
            raise NoInvitation("a guest's games are not rated: take a name first")
        if len(names) >= rules.players:
            raise BadRules(f"inviting {len(names)} others needs players={len(names) + 1}")
        await self._check_room(maker)
        invited = {(each := await self._invite(maker, name, rated)).key: each for name in names}
        kind = Kind.PRIVATE if private else Kind.PUBLIC
        opened = Opened(
            kind, not private, self._absence, None, rules, Invitation(self._lasts, rated)
        )
        sit = Sit([self._matchmaker.seat_for(entrant)], invited=list(invited.values()))
        return await self._matchmaker.open(opened, sit)

    async def rematch(self, entrant: Entrant, old: Table) -> Table:
        """Accept the offer that stands, or else make one."""
        for _ in range(_TRIES):  # both may ask at the same moment
            with suppress(ClaimHeld, NotFound, GameFull):
                if offer := await self._store.holder(rematch_claim(old.code)):
                    return await self._matchmaker.join(entrant, offer)
                return await self._offer_rematch(entrant, old)
        raise NoRematch("the offer keeps changing: ask again")

    async def _offer_rematch(self, entrant: Entrant, old: Table) -> Table:
        maker = entrant.signed_in()
        if why_not := why_no_rematch(old, old.seat_of(maker.key)):
            raise NoRematch(why_not)
        others = [seat for seat in old.seats if owner_of(seat) != maker.key]
        invited = [Invited(seat.name, owner_of(seat)) for seat in others if not seat.level]
        seats = [self._matchmaker.seat_for(entrant), *(seat for seat in others if seat.level)]
        first = owner_of(old.seats[(old.first + 1) % len(old.seats)])
        opened = replace(old.opened, absence=self._absence, origin=old.code)
        if opened.kind is not Kind.COMPUTER:
            await self._check_room(maker)
            for each in invited:
                await self._check_not_blocked(maker, each)
            rated = bool(opened.invitation and opened.invitation.rated)
            terms = Invitation(self._lasts, rated, first)
            opened = replace(opened, kind=Kind.REMATCH, invitation=terms)
        return await self._matchmaker.open(opened, Sit(seats, first, invited))

    async def _check_room(self, maker: Identity) -> None:
        own = [t for t in await self._seats.kept(maker.key) if t.seat_of(maker.key) is not None]
        if len(own) >= self._most_open:
            raise NoInvitation(
                f"you have {counted(len(own), 'game')} open already: "
                f"CANCEL {own[0].code} gives up the oldest"
            )

    async def _check_not_blocked(self, maker: Identity, invited: Invited) -> None:
        if await self._store.ignored.blocks(invited.key, maker.key):
            raise NoInvitation(f"{invited.name} does not take invitations from you")

    async def _invite(self, maker: Identity, name: str, rated: bool) -> Invited:
        account = await find_player(self._store, name)
        invited = Invited(account.name, account.key)
        if account.key == maker.key:
            raise NoInvitation("you cannot invite yourself")
        if "banned" in account.marks:
            raise NoInvitation(f"{account.name} cannot play here")
        if rated and account.guest:
            raise NoInvitation(f"{account.name} is a guest, whose games are not rated")
        pair = pair_of([(maker.key, None), (account.key, None)])
        if (
            rated
            and await self._store.history.rated_today(pair, self._clock.date())
            >= self._rated_per_day
        ):
            raise NoInvitation(f"you and {account.name} have had all your rated games for today")
        await self._check_not_blocked(maker, invited)
        held = [t for t in await self._seats.kept(account.key) if t.seat_of(account.key) is None]
        for table in held:
            if table.seat_of(maker.key) == 0:
                raise NoInvitation(f"you have invited {account.name} already, to game {table.code}")
        if len(held) >= MOST_RECEIVED:
            raise NoInvitation(f"{account.name} has {MOST_RECEIVED} invitations waiting already")
        return invited
