"""What anybody may look up, as messages. The CLI reads a database through this as well."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from datetime import UTC, datetime

from battleship.core.errors import Malformed
from battleship.core.finished import FinishedGame
from battleship.core.match import Match
from battleship.core.review import Review
from battleship.core.rules import restore_rules
from battleship.core.text import is_word
from battleship.protocol.errors import NotFound
from battleship.protocol.events import write_update
from battleship.protocol.messages import Listed, Message, Past, Rank
from battleship.protocol.names import name_key
from battleship.store.base import Store
from battleship.store.records import Damaged

MOST_LISTED = 100


class Queries:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def games(self) -> list[Listed]:
        return [
            Listed(
                game,
                "playing" if listing.started else "waiting",
                tuple(listing.names),
                restore_rules(listing.rules),
            )
            for game, listing in (await self._store.listings(MOST_LISTED)).items()
            if _can_be_shown(listing.names, listing.rules)
        ]

    async def history(self, player: str | None, *, before: str | None, limit: int) -> list[Past]:
        key = None if player is None else name_key(player)
        games = await self._store.history.page(key, before, limit)
        if games is None:
            raise NotFound(f"there is no finished game {before}")
        if key and not games and not await self._store.players.exists(key):
            raise NotFound(f"nobody has the name {player}")
        return [
            Past(
                past.game,
                datetime.fromtimestamp(past.ended // 1000, UTC),
                tuple(filter(None, past.names)),
                past.winner,
                past.reason,
                past.shots,
                past.rated,
                restore_rules(past.rules),
            )
            for past in games
            if _can_be_shown(past.names, past.rules)
        ]

    async def replay(self, code: str) -> list[Message]:
        return retell(code, await self.finished_log(code))

    async def review(self, code: str) -> Review:
        """Worked out here and now, which a server must not do."""
        from battleship.ai.review import judging  # NumPy is slow to load

        return judging.review(read_finished(code, await self.finished_log(code)))

    async def finished_log(self, game: str) -> str:
        log = await self._store.history.log(game)
        if log is not None:
            return log
        if await self._store.read(game):
            raise NotFound(f"game {game} is not over yet: it can be watched")
        raise NotFound(f"there is no game {game}")

    async def top(self, limit: int) -> list[Rank]:
        return [Rank(*astuple(record)) for record in await self._store.players.top(limit)]

    async def record(self, player: str) -> Rank:
        record = await self._store.players.record(name_key(player))
        if record is None:
            raise NotFound(f"nobody has the name {player}")
        return Rank(*astuple(record))


def _can_be_shown(names: Sequence[str], rules: str) -> bool:
    """A damaged row must not spoil the list that it is in."""
    try:
        restore_rules(rules)
    except Malformed:
        return False
    return all(is_word(name, "_-.") for name in names if name)


def read_finished(game: str, log: str) -> FinishedGame:
    try:
        return FinishedGame.from_log(log)
    except Malformed:
        raise Damaged(f"the record of game {game}") from None


def retell(game: str, log: str) -> list[Message]:
    """A finished game as a spectator would have heard it, without its turns."""
    with suppress(Malformed):
        match, story = Match.replay(log)
        if match.ended:
            return write_update(match.update(game, story, None))
    raise Damaged(f"the record of game {game}")
