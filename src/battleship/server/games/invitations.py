"""Links, challenges and rematches. Each is a stored game that waits for its players."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from battleship.core.errors import BadRules, GameFull
from battleship.core.log import Invitation, Invited, Joined, Kind, Opened, Role
from battleship.core.rated import can_be_rated
from battleship.core.rules import Rules
from battleship.core.text import counted
from battleship.protocol.errors import NoInvitation, NoRematch, NotFound
from battleship.server.context import Context
from battleship.server.games.matchmaking import Entrant, Matchmaker
from battleship.server.games.recovery import ClaimHeld
from battleship.server.games.table import Table
from battleship.server.games.tables import Tables
from battleship.server.players.accounts import find_player
from battleship.server.players.presence import Player, Presence
from battleship.store.filing import claim_of
from battleship.store.ratings import pair_of

MOST_RECEIVED = 20
_TRIES = 3


def why_no_rematch(table: Table, asker: int | None) -> str | None:
    """Why the player in that seat cannot ask for one, now that the game is over."""
    if table.opened.kind is Kind.TOURNAMENT:
        return "a tournament game has no rematch"
    raw_bots = [seat for n, seat in enumerate(table.seats) if n != asker and seat.own_clock]
    return f"{raw_bots[0].name} has left" if raw_bots else None


class Invitations:
    def __init__(
        self, context: Context, tables: Tables, matchmaker: Matchmaker, presence: Presence
    ) -> None:
        self._context, self._store, self._settings = context, context.store, context.settings
        self._tables, self._matchmaker, self._presence = tables, matchmaker, presence
        self._lasts = round(context.settings.invitation_lasts * 1000)

    async def create(
        self, entrant: Entrant, rules: Rules, names: Sequence[str], *, private: bool, rated: bool
    ) -> Table:
        maker = entrant.signed_in()
        if rated and not can_be_rated(rules):
            raise BadRules("only the classic rules can be rated, though with any clock")
        if rated and maker.identity.role is not Role.NAMED:
            raise NoInvitation("a guest's games are not rated: take a name first")
        if len(names) >= rules.players:
            raise BadRules(f"inviting {len(names)} others needs players={len(names) + 1}")
        invited = {(each := await self._invite(maker, name, rated)).key: each for name in names}
        kind, terms = Kind.PRIVATE if private else Kind.PUBLIC, Invitation(self._lasts, rated)
        opened = Opened(kind, not private, self._matchmaker.absence, None, rules, terms)
        return await self._offer(entrant, opened, list(invited.values()))

    async def rematch(self, entrant: Entrant, old: Table) -> Table:
        maker = entrant.signed_in()
        if why_not := why_no_rematch(old, old.seat_of(maker.key)):
            raise NoRematch(why_not)
        others = [seat for seat in old.seats if seat.owner != maker.key]
        invited = [Invited(seat.name, seat.owner) for seat in others if not seat.level]
        computers = [Joined(s.name, s.role, s.host, s.level) for s in others if s.level]
        first = old.seats[(old.first + 1) % len(old.seats)].owner
        opened = replace(old.opened, absence=self._matchmaker.absence, origin=old.code)
        if opened.kind is Kind.COMPUTER:
            return await self._matchmaker.open(entrant, opened, computers, first=first)
        rated = bool(opened.invitation and opened.invitation.rated and not old.terms.queue)
        opened = replace(
            opened, kind=Kind.REMATCH, invitation=Invitation(self._lasts, rated, first)
        )
        return await self._offer(entrant, opened, invited, computers)

    async def _offer(
        self,
        entrant: Entrant,
        opened: Opened,
        invited: Sequence[Invited],
        computers: Sequence[Joined] = (),
    ) -> Table:
        """Accept the same offer from the other side if there is one, or else make it."""
        maker = entrant.signed_in()
        claim = claim_of(opened, [maker.key, *(each.key for each in invited)])
        for _ in range(_TRIES):  # both may ask at the same moment
            with suppress(ClaimHeld, NotFound, GameFull):
                if code := await self._standing_offer(maker, opened, invited):
                    return await self._matchmaker.join(entrant, await self._tables.find(code))
                await self._check_limits(maker, invited)
                lane = (claim, 0) if claim else None
                return await self._matchmaker.open(
                    entrant, opened, computers, invited=invited, claim=lane
                )
        raise NoInvitation("the offer keeps changing: ask again")

    async def _standing_offer(
        self, maker: Player, opened: Opened, invited: Sequence[Invited]
    ) -> str | None:
        for row in maker.having("invited", "waiting"):
            if opened.origin and row.origin == opened.origin:
                return row.game
            if row.state == "invited" and [row.who] == [each.name for each in invited]:
                theirs = (await self._tables.find(row.game)).opened
                if _deal(theirs) == _deal(opened):
                    return row.game
                if theirs.rules.players == opened.rules.players == 2:
                    raise NoInvitation(
                        f"{row.who} has invited you already, to game {row.game}: answer that first"
                    )
        return None

    async def _check_limits(self, maker: Player, invited: Sequence[Invited]) -> None:
        own = [row for row in maker.having("waiting") if row.how != Kind.QUICK]
        if len(own) >= self._settings.max_invitations:
            raise NoInvitation(
                f"you have {counted(len(own), 'game')} open already: "
                f"CANCEL {own[0].game} gives up the oldest"
            )
        for each in invited:
            if each.key in maker.avoids:
                raise NoInvitation(
                    f"{each.name} cannot be invited: one of you has blocked the other"
                )
            held = [row for row in await self._presence.rows_of(each.key) if row.state == "invited"]
            for row in (row for row in held if row.who == maker.identity.name):
                raise NoInvitation(f"you have invited {each.name} already, to game {row.game}")
            if len(held) >= MOST_RECEIVED:
                raise NoInvitation(f"{each.name} has {MOST_RECEIVED} invitations waiting already")

    async def _invite(self, maker: Player, name: str, rated: bool) -> Invited:
        account = await find_player(self._store, name)
        if account.key == maker.key:
            raise NoInvitation("you cannot invite yourself")
        if "banned" in account.marks:
            raise NoInvitation(f"{account.name} cannot play here")
        if rated and account.guest:
            raise NoInvitation(f"{account.name} is a guest, whose games are not rated")
        pair, today = pair_of([maker.key, account.key]), self._context.clock.date()
        if (
            rated
            and await self._store.history.rated_today(pair, today) >= self._settings.rated_per_day
        ):
            raise NoInvitation(f"you and {account.name} have had all your rated games for today")
        return Invited(account.name, account.key)


def _deal(opened: Opened) -> tuple[object, ...]:
    return opened.rules, opened.public, opened.invitation and opened.invitation.rated
