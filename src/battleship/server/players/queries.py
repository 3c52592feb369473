"""What anybody may look up, as messages. The CLI reads a database through this as well."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from datetime import UTC, datetime

from battleship.ai import LEVELS
from battleship.core.errors import Malformed
from battleship.core.finished import FinishedGame
from battleship.core.match import Match
from battleship.core.review import Review
from battleship.core.rules import restore_rules
from battleship.core.text import is_word
from battleship.protocol.errors import NotFound
from battleship.protocol.events import write_update
from battleship.protocol.messages import Listed, Message, Online, Past, Rank
from battleship.protocol.names import computer_name, name_key
from battleship.protocol.parsing import parse_message
from battleship.server.replays import replay_in_steps
from battleship.store.base import Store
from battleship.store.ratings import PROVISIONAL_GAMES
from battleship.store.records import Damaged, PlayerRecord, arena_key

MOST_LISTED = 100


class Queries:
    def __init__(self, store: Store) -> None:
        self._store, self.label = store, store.label

    async def games(self) -> list[Listed]:
        games = {
            code: listing
            for code, listing in (await self._store.listings(MOST_LISTED)).items()
            if _can_be_shown(listing.names, listing.rules)
        }
        now = await self._store.names.current(n for game in games.values() for n in game.names)
        return [
            Listed(
                code,
                "playing" if listing.started else "waiting",
                tuple(now.get(name, name) for name in listing.names),
                restore_rules(listing.rules),
            )
            for code, listing in games.items()
        ]

    async def history(
        self, player: str | None, *, before: str | None, limit: int, reader: str
    ) -> list[Past]:
        """`reader` is the key of the player who asks, empty for nobody, or `OPERATOR`."""
        key = None if player is None else name_key(player)
        account = await self._store.players.find(key) if key else None
        if key and not account and await self._store.history.page(arena_key(key), reader, None, 1):
            return await self._past(arena_key(key), reader, before, limit)
        games = await self._past(account.key if account else key, reader, before, limit)
        if key and not (games or account or key in map(computer_name, LEVELS)):
            raise NotFound(f"nobody has the name {player}")
        return games

    async def _past(
        self, key: str | None, reader: str, before: str | None, limit: int
    ) -> list[Past]:
        games = await self._store.history.page(key, reader, before, limit)
        if games is None:
            raise NotFound(f"the history has no game {before}")
        games = [past for past in games if _can_be_shown(past.names, past.rules)]
        now = await self._store.names.current({name for past in games for name in past.names})
        return [
            Past(
                past.game,
                datetime.fromtimestamp(past.ended // 1000, UTC),
                tuple(now.get(name, name) for name in past.names if name),
                past.winner and now.get(past.winner, past.winner),
                past.reason,
                past.shots,
                past.rated,
                restore_rules(past.rules),
            )
            for past in games
        ]

    async def replay(self, code: str) -> list[Message]:
        return list(filter(None, map(parse_message, (await self.story(code)).splitlines())))

    async def story(self, code: str) -> str:
        """A finished game as a spectator would have heard it, without its turns."""
        match, names = await self._finished(code)
        update = match.update(code, match.story(), None)
        return write_update(replace(update, names=names))

    async def review(self, code: str) -> Review:
        """Worked out here and now, which a server must not do."""
        from battleship.ai.review import judging  # NumPy is slow to load

        return judging.review(await self.finished_game(code))

    async def finished_game(self, code: str) -> FinishedGame:
        """With the names that its players have now."""
        match, names = await self._finished(code)
        return replace(FinishedGame.from_match(match), names=names)

    async def _finished(self, code: str) -> tuple[Match, tuple[str, ...]]:
        log = await self.finished_log(code)
        with suppress(Malformed):
            match = await replay_in_steps(log)
            if match.ended and match.game:
                now = await self._store.names.current(match.names)
                return match, tuple(now.get(name, name) for name in match.names)
        raise Damaged(f"the record of game {code}")

    async def finished_log(self, game: str) -> str:
        log = await self._store.history.log(game)
        if log is not None:
            return log
        if await self._store.read(game):
            raise NotFound(f"game {game} is not over yet: it can be watched")
        raise NotFound(f"there is no game {game}")

    async def top(self, limit: int, skip: int = 0, only: str | None = None) -> list[Rank]:
        records = await self._store.players.top(limit, skip, only == "bots" if only else None)
        return [_rank(record) for record in records]

    async def record(self, player: str) -> Rank:
        record = await self._store.players.record(name_key(player))
        if record is None:
            raise NotFound(f"nobody has the name {player}")
        return _rank(record)

    async def activity(self, keys: Sequence[str]) -> list[Online]:
        rows = [Online(*row) for row in await self._store.players.activity(keys)]
        return sorted(rows, key=lambda row: name_key(row.player))


def _rank(record: PlayerRecord) -> Rank:
    rank = Rank(*astuple(record)[:-1])
    rank.provisional, rank.bot = record.rated_games < PROVISIONAL_GAMES, bool(record.bot)
    return rank


def _can_be_shown(names: Sequence[str], rules: str) -> bool:
    """A damaged row must not spoil the list that it is in."""
    try:
        restore_rules(rules)
    except Malformed:
        return False
    return all(is_word(name, "_-.") for name in names if name)
