"""The commands that only ask something, or concern the connection itself."""

from battleship.ai import LEVELS
from battleship.core.rules import Rules
from battleship.core.shot_rules import SHOT_RULES
from battleship.protocol import commands, messages
from battleship.server.address import is_this_machine, public_url
from battleship.server.lobby.presence import Presence
from battleship.server.lobby.queries import Queries
from battleship.server.sessions import hints
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings


class QueryCommands:
    def __init__(
        self, queries: Queries, presence: Presence, settings: Settings, web_port: int | None
    ) -> None:
        self._settings, self._web_port = settings, web_port
        self._queries, self._presets = queries, settings.all_presets
        self._presence = presence

    async def list_games(self, session: TextSession, command: commands.ListGames) -> None:
        games = await self._queries.games()
        session.send_list("LIST", games, "No public games just now. CREATE opens one.")

    async def history(self, session: TextSession, command: commands.History) -> None:
        games = await self._queries.history(
            command.player, before=command.before, limit=command.limit, reader=session.asker
        )
        session.send_list("HISTORY", games, "No finished games.")

    async def replay(self, session: TextSession, command: commands.Replay) -> None:
        lines = await self._queries.replay(command.game)
        session.send_list("REPLAY", [messages.Begin("REPLAY"), *lines])

    async def top(self, session: TextSession, command: commands.Top) -> None:
        ranks = await self._queries.top(command.limit, command.skip)
        session.send_list("TOP", ranks, "No rated games yet.")

    async def who(self, session: TextSession, command: commands.Who) -> None:
        rows = await self._queries.activity(await self._presence.named_players(commands.MAX_ROWS))
        session.send_list("WHO", rows, "No named players are online.")

    async def record(self, session: TextSession, command: commands.Record) -> None:
        session.send([await self._queries.record(command.player or session.known().identity.name)])

    def options(self, session: TextSession, command: commands.Options) -> None:
        rows = [
            *(messages.Preset(name, Rules.parse(name, self._presets)) for name in self._presets),
            *(messages.Level(name, level.description) for name, level in LEVELS.items()),
            *(messages.ShotRule(name, rule.description) for name, rule in SHOT_RULES.items()),
        ]
        session.send_list("OPTIONS", [*rows, *self._web_page(session)])

    def _web_page(self, session: TextSession) -> list[messages.WebPage]:
        settings, port = self._settings, self._web_port
        if port is None:
            return []
        # Whoever came by another address has one that works, and need not learn a private one.
        local = is_this_machine(session.connection.address)
        url = public_url(settings, port) if local else settings.public_url
        return [messages.WebPage(port, settings.tls_cert is not None, url)]

    def check_rules(self, session: TextSession, command: commands.CheckRules) -> None:
        session.send([messages.FullRules(Rules.parse(command.rules, self._presets))])

    def qr_code(self, session: TextSession, command: commands.Qr) -> None:
        import segno  # slow to load, and a private server never needs it

        # Any mask can be read, and trying all eight would take five times as long.
        matrix = segno.make_qr(command.link, error="M", mask=2, encoding="utf-8").matrix
        session.send([messages.Qr(tuple("".join(map(str, row)) for row in matrix))])

    def switch_hints(self, session: TextSession, command: commands.Hints) -> None:
        session.hints = command.on
        session.send([messages.Hints("ON" if command.on else "OFF")])

    def ping(self, session: TextSession, command: commands.Ping) -> None:
        session.send([messages.Pong(command.word or "")])

    def help(self, session: TextSession, command: commands.Help) -> None:
        session.show(hints.help_text())

    def quit(self, session: TextSession, command: commands.Quit) -> None:
        session.end(messages.Bye("quit"))
