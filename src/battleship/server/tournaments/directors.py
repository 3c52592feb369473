"""The tournaments that this server looks after, and the connections that follow them."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from battleship._tasks import in_slices
from battleship.core.errors import Illegal
from battleship.core.log import Role
from battleship.protocol.errors import NotAllowed, NotFound
from battleship.protocol.links import TOURNAMENT_CODE_LENGTHS
from battleship.server.context import Context
from battleship.server.events import GameOver, Renamed, TournamentChanged
from battleship.server.fair_share import Shares
from battleship.server.games.tables import Tables
from battleship.server.games.thinking import Thinkers
from battleship.server.players.accounts import Identity
from battleship.server.players.presence import Presence
from battleship.server.tournaments.director import Director
from battleship.server.tournaments.games import TournamentGames
from battleship.server.tournaments.stored import StoredTournament
from battleship.store.codes import random_code
from battleship.store.events import NoticesLost
from battleship.store.records import Damaged
from battleship.tournament import log, requests, standings
from battleship.tournament.state import Tournament
from battleship.tournament.terms import Terms

logger = logging.getLogger(__name__)

MOST_OF_A_HOST, MOST_IN_ALL = 5, 1000
"""Tournaments that are not over."""
_SECONDS_BETWEEN_CHANGES = 0.5
_SECONDS_A_FOLLOWER = 0.02  # each will ask for the standings again, so a crowd is told less often
_MOST_KEPT = 150_000
"""Pairings of finished tournaments that stay in memory: room for the largest round robin."""

Follower = Callable[[str], None]


class Directors:
    def __init__(
        self,
        context: Context,
        tables: Tables,
        presence: Presence,
        thinkers: Thinkers,
        shares: Shares,
    ) -> None:
        self._context, self._store, self._clock = context, context.store, context.clock
        self._games = TournamentGames(context, tables, presence)
        self._thinkers, self._shares, self._replaying = thinkers, shares, asyncio.Lock()
        self._directors: dict[str, Director] = {}
        """Those that were asked for last come last."""
        self._followers: dict[str, set[Follower]] = {}
        self._changed: dict[str, bool] = {}
        """For each whose followers were told just now, whether it has changed again."""
        context.events.subscribe(TournamentChanged, lambda event: self._tell_followers(event.code))
        context.events.subscribe(GameOver, self._game_over)
        context.events.subscribe(NoticesLost, self._tell_all_followers)
        context.events.subscribe(Renamed, self._tell_all_followers)

    def pairings_held(self) -> int:
        return sum(director.size for director in self._directors.values())

    async def host(self, host: Identity, terms: Terms) -> str:
        """Returns the new tournament's code."""
        if host.role is not Role.NAMED:
            raise NotAllowed("a guest cannot host a tournament: take a name first")
        stored = self._store.tournaments
        if len(own := await stored.under_way_of(host.key)) >= MOST_OF_A_HOST:
            raise Illegal(
                f"you host {len(own)} tournaments already: FINISH {own[0]} ends the oldest"
            )
        if len(await stored.under_way()) >= MOST_IN_ALL:
            raise Illegal(f"this server has {MOST_IN_ALL} tournaments under way already")
        hosted, now = (
            log.Hosted(host.key, host.name, secrets.token_hex(8), terms),
            self._clock.now(),
        )
        line, summary = log.write_entry(hosted, now), standings.summary(Tournament(hosted, now))
        length = TOURNAMENT_CODE_LENGTHS[terms.private]
        while not await stored.create(code := random_code(length), host.key, line, summary):
            pass
        logger.info("tournament %s: %s hosts a %s", code, host.name, terms.format)
        return code

    async def find(self, code: str) -> Director:
        if not await self._store.tournaments.exists(code):
            raise NotFound(f"there is no tournament {code}")
        self._directors[code] = director = self._directors.pop(code, None) or self._new(code)
        return director

    async def expel(self, key: str) -> None:
        """Take a banned player out of every tournament that is not over."""
        for code in await self._store.tournaments.under_way_with(key):
            with suppress(NotFound, Damaged):
                await self._director(code).ask(partial(requests.ban, key=key), ends_games=True)

    async def come_back(self, code: str, key: str) -> None:
        with suppress(NotFound, Damaged):
            await self._director(code).ask(partial(requests.come_back, key=key))

    def follow(self, code: str, follower: Follower) -> Callable[[], None]:
        """Returns what stops that."""
        self._followers.setdefault(code, set()).add(follower)

        def unfollow() -> None:
            self._followers[code].remove(follower)
            if not self._followers[code]:
                del self._followers[code]

        return unfollow

    async def take_what_is_due(self) -> None:
        under_way = await self._store.tournaments.under_way()
        kept = 0
        for code, director in reversed(list(self._directors.items())):
            if code not in under_way:
                kept += director.size
                # It stays until it is empty, since somebody may ask for it while it lets go.
                if kept > _MOST_KEPT and not (director.busy or await director.let_go()):
                    del self._directors[code]
        for code, seq in under_way.items():
            self._director(code).tick(seq)

    def _director(self, code: str) -> Director:
        if code not in self._directors:
            self._directors[code] = self._new(code)
        return self._directors[code]

    def _new(self, code: str) -> Director:
        stored = StoredTournament(code, self._store, self._clock, self._replaying)
        elsewhere = partial(self._thinkers.work, payer=self._shares.new(f"tournament {code}"))
        return Director(self._context, stored, self._games, elsewhere)

    def _game_over(self, event: GameOver) -> None:
        if event.tournament:
            self._director(event.tournament).game_over(event.game)

    def _tell_all_followers(self, event: object) -> None:
        for code in list(self._followers):
            self._tell_followers(code)

    def _tell_followers(self, code: str) -> None:
        if code in self._changed:
            self._changed[code] = True
        elif followers := self._followers.get(code):
            self._changed[code] = False
            self._context.tasks.start(_tell_each(followers, code))
            quiet = max(_SECONDS_BETWEEN_CHANGES, len(followers) * _SECONDS_A_FOLLOWER)
            asyncio.get_running_loop().call_later(quiet, self._tell_again_if_changed, code)

    def _tell_again_if_changed(self, code: str) -> None:
        if self._changed.pop(code):
            self._tell_followers(code)


async def _tell_each(followers: set[Follower], code: str) -> None:
    async for follower in in_slices(list(followers)):
        if follower in followers:  # it may have stopped meanwhile
            follower(code)
