"""The methods of `Client` that only look something up."""

from battleship.client.base import BaseClient
from battleship.core.habits import Profile
from battleship.core.review import Review
from battleship.core.rules import Rules
from battleship.protocol import coaching, commands, messages
from battleship.protocol.commands import game_code
from battleship.protocol.messages import Message
from battleship.protocol.names import check_name


class Queries(BaseClient):
    async def games(self) -> list[messages.Listed]:
        return await self._rows(commands.ListGames(), messages.Listed)

    async def who(self) -> list[messages.Online]:
        """The named players who are online."""
        return await self._rows(commands.Who(), messages.Online)

    async def history(
        self, player: str | None = None, *, before: str | None = None, limit: int = 20
    ) -> list[messages.Past]:
        """Newest first. For the next page, give the last game's code as `before`."""
        history = commands.History(_name(player), game_code(before) if before else None, limit)
        return await self._rows(history, messages.Past)

    async def replay(self, code: str) -> list[Message]:
        """A finished game's lines, from `Game` on. A `GameState` can step through them."""
        lines = await self._connection.ask(commands.Replay(game_code(code)))
        return lines[
            lines.index(messages.Begin("REPLAY")) + 1 : lines.index(messages.End("REPLAY"))
        ]

    async def review(self, code: str | None = None) -> Review:
        """A finished game with every shot judged: by default, the one just played."""
        lines = await self._connection.ask(
            commands.Review(None if code is None else game_code(code))
        )
        return coaching.read_review(lines)

    async def profile(self, player: str | None = None) -> Profile:
        """Their rating over time. Your own also has where you hide and where you shoot first."""
        lines = await self._connection.ask(commands.Profile(_name(player)))
        return coaching.read_profile(lines)

    async def top(
        self, limit: int = 20, skip: int = 0, only: str | None = None
    ) -> list[messages.Rank]:
        """Of everybody, or of `only` the `"people"` or the `"bots"`."""
        return await self._rows(commands.Top(limit, skip, only), messages.Rank)

    async def record(self, player: str | None = None) -> messages.Rank:
        return await self._one(commands.Record(_name(player)), messages.Rank)

    async def presets(self) -> list[messages.Preset]:
        return await self._rows(commands.Options(), messages.Preset)

    async def levels(self) -> list[messages.Level]:
        return await self._rows(commands.Options(), messages.Level)

    async def shot_rules(self) -> list[messages.ShotRule]:
        """The words that `shots=` takes besides a number."""
        return await self._rows(commands.Options(), messages.ShotRule)

    async def tell_rules(self) -> list[messages.TellRule]:
        """The words that `tell=` takes. The first is the default."""
        return await self._rows(commands.Options(), messages.TellRule)

    async def page_url(self) -> str | None:
        """Where the server's browser client is, ending in `/`, if it says."""
        for page in await self._rows(commands.Options(), messages.WebPage):
            host = self._connection.address.bracketed_host
            return page.url or f"{'https' if page.tls else 'http'}://{host}:{page.port}/"
        return None

    async def check_rules(self, rules: str) -> Rules:
        """What those words mean on this server, which may have presets of its own."""
        return (await self._one(commands.CheckRules(rules), messages.FullRules)).rules


def _name(player: str | None) -> str | None:
    return check_name(player) if player else None
