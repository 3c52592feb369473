"""The commands that only ask something, or concern the connection itself."""

from battleship.ai import LEVELS
from battleship.core.rules import Rules
from battleship.core.shot_rules import SHOT_RULES
from battleship.core.tell_rules import TELL_RULES
from battleship.protocol import commands, messages
from battleship.server.address import is_this_machine, public_url
from battleship.server.sessions import hints
from battleship.server.sessions.text import TextSession


async def list_games(session: TextSession, command: commands.ListGames) -> None:
    games = await session.lobby.queries.games()
    session.send_list("LIST", games, "No public games just now. CREATE opens one.")


async def history(session: TextSession, command: commands.History) -> None:
    games = await session.lobby.queries.history(
        command.player, before=command.before, limit=command.limit, reader=session.asker
    )
    session.send_list("HISTORY", games, "No finished games.")


async def replay(session: TextSession, command: commands.Replay) -> None:
    session.send_story("REPLAY", await session.lobby.queries.story(command.game))


async def top(session: TextSession, command: commands.Top) -> None:
    ranks = await session.lobby.queries.top(command.limit, command.skip, command.only)
    session.send_list("TOP", ranks, "No rated games yet.")


async def who(session: TextSession, command: commands.Who) -> None:
    rows = await session.lobby.queries.activity(
        await session.lobby.presence.named_players(commands.MAX_ROWS)
    )
    session.send_list("WHO", rows, "No named players are online.")


async def record(session: TextSession, command: commands.Record) -> None:
    session.send(
        [await session.lobby.queries.record(command.player or session.known().identity.name)]
    )


def options(session: TextSession, command: commands.Options) -> None:
    presets = session.lobby.settings.all_presets
    rows = [
        *(messages.Preset(name, Rules.parse(name, presets)) for name in presets),
        *(messages.Level(name, level.description) for name, level in LEVELS.items()),
        *(messages.ShotRule(name, rule.description) for name, rule in SHOT_RULES.items()),
        *(messages.TellRule(name, rule.description) for name, rule in TELL_RULES.items()),
    ]
    session.send_list("OPTIONS", [*rows, *_web_page(session)])


def _web_page(session: TextSession) -> list[messages.WebPage]:
    settings, port = session.lobby.settings, session.lobby.web_port
    if port is None:
        return []
    # Whoever came by another address has one that works, and need not learn a private one.
    local = is_this_machine(session.connection.address)
    url = public_url(settings, port) if local else settings.public_url
    return [messages.WebPage(port, settings.tls_cert is not None, url)]


def check_rules(session: TextSession, command: commands.CheckRules) -> None:
    session.send(
        [messages.FullRules(Rules.parse(command.rules, session.lobby.settings.all_presets))]
    )


def qr_code(session: TextSession, command: commands.Qr) -> None:
    import segno  # slow to load, and a private server never needs it

    # Any mask can be read, and trying all eight would take five times as long.
    matrix = segno.make_qr(command.link, error="M", mask=2, encoding="utf-8").matrix
    session.send([messages.Qr(tuple("".join(map(str, row)) for row in matrix))])


def switch_hints(session: TextSession, command: commands.Hints) -> None:
    session.hints = command.on
    session.send([messages.Hints("ON" if command.on else "OFF")])


def ping(session: TextSession, command: commands.Ping) -> None:
    session.send([messages.Pong(command.word or "")])


def show_help(session: TextSession, command: commands.Help) -> None:
    session.show(hints.help_text())


def hang_up(session: TextSession, command: commands.Quit) -> None:
    session.end(messages.Bye("quit"))
