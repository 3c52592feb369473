"""Keeping one tournament going.

A director compares the log with the games in the store, and does what is missing. So every server
may have one, and after a crash the next simply goes on. A result counts once, and a round is paired
once, because an addition to the log is refused if another got there first.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from battleship._tasks import in_slices
from battleship.protocol.errors import NotFound
from battleship.server.context import Context
from battleship.server.events import SeatsChanged, TournamentChanged
from battleship.server.tournaments.games import TournamentGames
from battleship.server.tournaments.stored import StoredTournament
from battleship.store.events import NoticesLost
from battleship.store.records import Damaged, SeatRow, Unavailable
from battleship.tournament import log, requests, rounds
from battleship.tournament.standings import Standing
from battleship.tournament.state import Tournament
from battleship.tournament.terms import SWISS

logger = logging.getLogger(__name__)

Request = Callable[[Tournament], Sequence[log.Entry]]
Elsewhere = Callable[[Callable[[], Sequence[log.Pair]]], Awaitable[Sequence[log.Pair]]]
"""Runs a job off the games' thread."""

_GAMES_AT_ONCE = 8


class Director:
    def __init__(
        self,
        context: Context,
        stored: StoredTournament,
        games: TournamentGames,
        elsewhere: Elsewhere,
    ) -> None:
        self._context, self._store, self._clock = context, context.store, context.clock
        self._stored, self._games, self._elsewhere = stored, games, elsewhere
        self._lock = asyncio.Lock()
        self._unopened: set[str] = set()
        self._to_check: set[str] = set()
        self._woken = self._damaged = False
        self._next_round: tuple[int, Sequence[log.Pair]] = 0, ()
        self._to_tell: list[SeatRow] | None = None

    @asynccontextmanager
    async def look(self) -> AsyncIterator[Tournament]:
        """It does not change until the block ends."""
        async with self._lock:
            yield await self._stored.read()

    @property
    def size(self) -> int:
        return 20 + self._stored.size

    @property
    def busy(self) -> bool:
        return self._lock.locked()

    async def let_go(self) -> bool:
        """Returns whether it held anything."""
        if held := self._stored.size > 0:
            async with self._lock:
                await self._stored.let_go()
        return held

    def table(self, state: Tournament) -> list[Standing]:
        return self._stored.table(state)

    async def next_round(self, state: Tournament) -> Sequence[log.Pair]:
        if self._next_round[0] != self._stored.seq:
            draw = rounds.draw(state)
            pairs = await self._elsewhere(draw) if state.terms.format == SWISS else draw()
            self._next_round = self._stored.seq, pairs
        return self._next_round[1]

    async def ask(self, request: Request, *, ends_games: bool = False, hurry: bool = False) -> None:
        """With `ends_games`, results that are in count first. `hurry` cuts a pause short."""
        async with self._changing():
            if ends_games:
                await self._check_games((await self._stored.read()).playing)
            await self._add(request)
            await self._go_on(hurry=hurry)

    def game_over(self, game: str) -> None:
        self._wake([game])

    def tick(self, stored_seq: int) -> None:
        """Called every second, with how far the stored log has come."""
        state, now = self._stored.state, self._clock.now()
        if state is None or stored_seq != self._stored.seq or state.playing:
            self._wake(state.playing if state else ())
        elif rounds.is_due(state, now) or rounds.is_over(state, now, self._clock.pauses.resumed):
            self._wake(())

    def _wake(self, games: Collection[str]) -> None:
        self._to_check.update(games)
        if not (self._woken or self._damaged):
            self._woken = True
            self._context.tasks.start(self._catch_up())

    async def _catch_up(self) -> None:
        try:
            async with self._changing():
                games, self._to_check, self._woken = self._to_check, set(), False
                await self._check_games(games)
                await self._go_on(hurry=False)
        except NotFound:
            pass  # it was pruned while one of its games went on
        except Damaged as error:
            self._damaged = self._stored.state is None
            logger.error("tournament %s cannot go on: %s", self._stored.code, error)

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[None]:
        """Others are told at the end, when the games that they will look for are there."""
        async with self._lock:
            try:
                yield
            finally:
                rows, self._to_tell = self._to_tell, None
                if rows is not None:
                    self._context.relay.everywhere(TournamentChanged(self._stored.code))
                    self._context.events.publish(SeatsChanged(rows))

    async def _check_games(self, codes: Collection[str]) -> None:
        """Count those that are over, end those that have had their time, and note any missing."""
        state = await self._stored.read()
        pairings = {code: state.playing[code] for code in codes if code in state.playing}
        live = await self._store.tournaments.live_games(pairings) if pairings else {}
        results = []
        async for code, pairing in in_slices(pairings.items()):
            if code in live:
                await self._games.mind_limit(code, live[code], state.terms)
            elif result := await self._games.result(pairing):
                results.append(result)
            else:
                self._unopened.add(code)
        if results:
            await self._add(lambda now: [e for r in results for e in requests.count(now, *r)])

    async def _go_on(self, *, hurry: bool) -> None:
        """Open games, begin rounds and finish, for as long as there is something to do."""
        while True:
            state, now = await self._stored.read(), self._clock.now()
            resumed = self._clock.checked_pauses().resumed
            if self._unopened:
                await self._open_games(state)
            elif not state.finished and rounds.is_over(state, now, resumed, hurry=hurry):
                await self._try_to_add(state, requests.finish(state))
            elif rounds.is_due(state, now, hurry=hurry):
                pairs = await self.next_round(state)
                away = await self._games.away_from_bye(state.terms, pairs)
                await self._try_to_add(state, requests.begin_round(pairs, away))
                hurry = False
            else:
                return

    async def _open_games(self, state: Tournament) -> None:
        codes, self._unopened = self._unopened, set()
        pairings = [pairing for code, pairing in state.playing.items() if code in codes]
        banned = []
        for start in range(0, len(pairings), _GAMES_AT_ONCE):
            some = pairings[start : start + _GAMES_AT_ONCE]
            opening = (self._games.open(self._stored.code, state.terms, each) for each in some)
            banned += [key for key in await asyncio.gather(*opening) if key]
        for key in banned:
            await self._add(partial(requests.ban, key=key))

    async def _add(self, request: Request) -> None:
        while entries := request(state := await self._stored.read()):
            if await self._try_to_add(state, entries):
                return

    async def _with_their_game(self, state: Tournament, entry: log.Entry) -> log.Entry:
        """Leaving a game that is going badly must not turn it into one that was never played."""
        if isinstance(entry, log.Left) and entry.why != log.ABSENT:
            for code, pairing in state.playing.items():
                if entry.key in pairing.players:
                    return replace(entry, under_fire=await self._games.has_shots(code))
        return entry

    async def _try_to_add(self, state: Tournament, entries: Sequence[log.Entry]) -> bool:
        before = dict(state.playing)
        entries = [await self._with_their_game(state, entry) for entry in entries]
        try:
            notes = await self._stored.add(state, entries)
        except Unavailable:
            self._context.events.publish(NoticesLost())  # it may have been stored all the same
            raise
        if notes is None:
            return False
        self._to_tell = [*(self._to_tell or ()), *notes]
        self._unopened.update(state.playing.keys() - before.keys())
        played = {entry.game for entry in entries if isinstance(entry, log.Played)}
        left = next((entry for entry in entries if isinstance(entry, log.Left)), None)
        for code in before.keys() - state.playing.keys() - played:
            await self._games.give_up(code, before[code], left)
        if isinstance(entries[0], log.Paired | log.Finished):
            news = "is over" if state.finished else f"begins round {len(state.rounds)}"
            logger.info("tournament %s %s", self._stored.code, news)
        return True
