"""What players did in their last finished games: for `expert`, and for their own page."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from battleship.ai import GAMES_STUDIED, Past
from battleship.core.errors import Malformed
from battleship.core.finished import Conduct, FinishedGame, waters_of
from battleship.core.habits import Habits, habits_of
from battleship.core.rules import Rules, restore_rules
from battleship.core.seats import Seat
from battleship.server.fair_share import Share
from battleship.server.games.thinking import Thinkers
from battleship.store.base import Store
from battleship.store.records import Damaged

GAMES_SEARCHED = 50
_LOG_LETTERS_A_JOB = 50_000


class PastGames:
    def __init__(self, store: Store, thinkers: Thinkers) -> None:
        self._store, self._thinkers = store, thinkers

    async def of_seats(self, seats: Sequence[Seat], rules: Rules, payer: Share) -> Past:
        past = {}
        for number, seat in enumerate(seats):
            if key := seat.key:
                games = await self._last(key)
                past[number] = await self._read(key, _like(rules, games)[:GAMES_STUDIED], payer)
        return past

    async def habits(self, key: str, payer: Share) -> Habits | None:
        """On the board, and with the fleet, that the player has lately used most."""
        if not (games := await self._last(key)):
            return None
        counts = Counter(map(waters_of, games.values()))
        usual = max(games.values(), key=lambda rules: counts[waters_of(rules)])
        return habits_of(usual, await self._read(key, _like(usual, games), payer))

    async def _last(self, key: str) -> dict[str, Rules]:
        """By code, newest first."""
        games = {}
        for past in await self._store.history.page(key, key, None, GAMES_SEARCHED) or ():
            with suppress(Malformed):
                games[past.game] = restore_rules(past.rules)
        return games

    async def _read(self, key: str, codes: Sequence[str], payer: Share) -> list[Conduct]:
        """Oldest first. A damaged game is left out."""
        found: list[Conduct] = []
        logs: list[str] = []
        for code in reversed(codes):
            with suppress(Damaged):
                logs.append(await self._store.history.log(code) or "")
            if code == codes[0] or sum(map(len, logs)) > _LOG_LETTERS_A_JOB:
                found += await self._thinkers.work(partial(_conduct_in, logs, key), payer)
                logs = []
        return found


def _like(rules: Rules, games: dict[str, Rules]) -> list[str]:
    return [code for code, other in games.items() if waters_of(other) == waters_of(rules)]


def _conduct_in(logs: Sequence[str], key: str) -> list[Conduct]:
    found = []
    for log in logs:
        with suppress(Malformed):
            game = FinishedGame.from_log(log)
            found += [game.conduct(n) for n, seat in enumerate(game.seats) if seat.key == key]
    return [conduct for conduct in found if conduct]
