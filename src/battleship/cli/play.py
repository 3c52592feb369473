"""`battleship play`."""

import asyncio
import logging
import os
import ssl
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import click

from battleship import _defaults
from battleship.cli.shared.boardfiles import describe, read_bytes
from battleship.cli.shared.output import say
from battleship.cli.shared.servers import server_options
from battleship.client.address import Address
from battleship.core.boardfile.layout import Layout, read_layout
from battleship.protocol.links import is_tournament_code, read_code
from battleship.protocol.names import check_name
from battleship.terminal.keyboard import Keyboard
from battleship.terminal.login import Destination
from battleship.terminal.plain.client import PlainClient
from battleship.terminal.plain.console import Console
from battleship.terminal.plan import SLOW_CLOCK, Plan, PrivateServer

_PLAIN_PATIENCE = 30


@click.command("play")
@server_options
@click.option("--name", metavar="NAME", help="Default: your last name there, or a guest.")
@click.option(
    "--token",
    metavar="TOKEN",
    envvar="BATTLESHIP_TOKEN",
    help="The token of --name, if it is not saved on this machine yet.",
)
@click.option("--sign-in", metavar="LINK", help="Take up a name from its sign-in link.")
@click.option(
    "--phrase",
    metavar="[WORDS]",
    prompt="Recovery phrase",
    prompt_required=False,
    hide_input=True,
    help="Take up --name from its recovery phrase. With no words, it asks for them.",
)
@click.option("--rules", metavar="RULES", help='Presets and settings, like "salvo size=8x8".')
@click.option(
    "--vs", metavar="LEVEL", help="Play the computer: random, easy, medium, hard or expert."
)
@click.option("--no-bots", is_flag=True, help="A quick match, with people only.")
@click.option("--create", is_flag=True, help="Open a public game, and get its code.")
@click.option("--private", is_flag=True, help="Open a game that only its code leads to.")
@click.option("--challenge", metavar="NAME", help="Invite that player to a game.")
@click.option("--rated", is_flag=True, help="Let the game that you open count towards ratings.")
@click.option("--slow", is_flag=True, help="Give the game that you open a day for each move.")
@click.option("--join", metavar="CODE", help="Take a seat in that game. Its link will do too.")
@click.option("--tournament", metavar="CODE", help="Enter that tournament, and play its games.")
@click.option("--watch", metavar="CODE", help="Follow that game.")
@click.option("--board", metavar="FILE", help="Use the size, fleet and layout of a board file.")
@click.option("--player", metavar="NAME", help="Whose board in that file. Default: the first.")
@click.option("--bell", is_flag=True, help="Ring when it is your turn.")
@click.option("--plain", is_flag=True, help="Line mode, as when there is no terminal.")
def command(
    server: Address | None,
    tls: ssl.SSLContext | None,
    password: str | None,
    name: str | None,
    token: str | None,
    sign_in: str | None,
    phrase: str | None,
    rules: str | None,
    vs: str | None,
    no_bots: bool,
    create: bool,
    private: bool,
    challenge: str | None,
    rated: bool,
    slow: bool,
    join: str | None,
    tournament: str | None,
    watch: str | None,
    board: str | None,
    player: str | None,
    bell: bool,
    plain: bool,
) -> None:
    """Play in this terminal.

    With no options, a menu opens. With --vs and no --server, no server is needed. Otherwise the
    server is on this machine unless --server says where.
    """
    ways_in = {
        "--vs": vs,
        "--no-bots": no_bots,
        "--create": (create or private) and not challenge,
        "--challenge": challenge,
        "--join": join,
        "--watch": watch,
        "--tournament": tournament,
    }
    if len(chosen := [flag for flag, given in ways_in.items() if given]) > 1:
        raise click.UsageError(f"{' and '.join(chosen)} cannot be used together")
    if rules is not None and (join or watch or tournament):
        raise click.UsageError(f"--rules cannot be used with {chosen[0]}: that game has its own")
    if board is not None and watch:
        raise click.UsageError("--board cannot be used with --watch: a spectator has no fleet")
    if (rated or slow) and not (create or private or challenge):
        flag = "--rated" if rated else "--slow"
        raise click.UsageError(f"{flag} needs --create, --private or --challenge")
    if slow:
        rules = f"clock={SLOW_CLOCK} {rules or ''}"
    if phrase is not None:
        if not name:
            raise click.UsageError("--phrase needs --name")
        token = phrase
    if sign_in is not None:
        if name is not None:
            raise click.UsageError("--sign-in and --name cannot be used together")
        link = Destination.of_link(sign_in, server)
        server, name, token = link.server, link.name, link.token
    if join is not None and is_tournament_code(join := read_code(join)):
        join, tournament = None, join
    if player is not None and board is None:
        raise click.UsageError("--player needs --board")
    if token and not name:
        raise click.UsageError("--token needs --name")
    layout = None if board is None else load_layout(board, player)
    plan = Plan(
        private_server,
        server=server,
        tls=tls,
        name=None if name is None else check_name(name),
        token=token,
        rules=f"{layout.rules} {rules or ''}" if layout else rules,
        vs=vs,
        bots=not no_bots,
        join=join,
        watch=None if watch is None else read_code(watch),
        create=create or private,
        private=private,
        board_for=layout.board_for if layout else None,
        check_presets=partial(layout.check_presets, rules) if layout and rules else None,
        bell=bell,
        challenge=None if challenge is None else check_name(challenge),
        rated=rated,
        tournament=None if tournament is None else read_code(tournament),
        password=password,
    )
    # A private server's log would be written across the game.
    logging.getLogger("battleship").addHandler(logging.NullHandler())
    with suppress(KeyboardInterrupt):
        asyncio.run(_play_plain(plan) if plain or not _has_screen() else _play_full_screen(plan))


def load_layout(path: str, player: str | None) -> Layout:
    return read_layout(read_bytes(path), describe(path), player)


def _is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _has_screen() -> bool:
    """Textual draws on standard error, in characters that only Unicode has."""
    streams = sys.stdin, sys.stdout, sys.stderr
    if not all(stream is not None and stream.isatty() for stream in streams):
        return False
    return os.environ.get("TERM") != "dumb" and sys.stderr.encoding.lower().startswith("utf")


async def _play_full_screen(plan: Plan) -> None:
    from battleship.terminal.app.app import play

    if farewell := await play(plan):
        say(farewell)


async def _play_plain(plan: Plan) -> None:
    console = Console(Keyboard().read, say, interactive=_is_terminal(), bell=plan.bell)
    async with plan.connect(plan.destination, patience=_PLAIN_PATIENCE) as login:
        await PlainClient(plan, login, console).run()


@asynccontextmanager
async def private_server() -> AsyncIterator[PrivateServer]:
    """On a free loopback port. Its games last, unless another terminal has the database open."""
    from battleship.server.server import Server
    from battleship.server.settings import Settings
    from battleship.store.records import InUse

    def server_on(db: Path) -> Server:
        return Server(Settings(db=str(db), raw_port=None, text_port=0, web_port=None, thinkers=0))

    async with AsyncExitStack() as stack:
        try:
            server, lasting = await stack.enter_async_context(server_on(_defaults.solo_db())), True
        except InUse:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            server, lasting = await stack.enter_async_context(server_on(folder / "solo.db")), False
        yield PrivateServer(Address(server.settings.host, server.ports["text"]), lasting)
