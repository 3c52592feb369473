"""`battleship play`."""

import asyncio
import logging
import os
import ssl
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import click

from battleship import _defaults
from battleship.cli.shared.boardfiles import describe, read_bytes
from battleship.cli.shared.output import say
from battleship.cli.shared.servers import server_options
from battleship.client.address import Address
from battleship.core.boardfile.layout import Layout, read_layout
from battleship.protocol.commands import game_code
from battleship.protocol.names import check_name
from battleship.terminal.keyboard import Keyboard
from battleship.terminal.plain import PlainClient
from battleship.terminal.plan import Plan, PrivateServer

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
@click.option("--rules", metavar="RULES", help='Presets and settings, like "salvo size=8x8".')
@click.option(
    "--vs", metavar="LEVEL", help="Play the computer: random, easy, medium, hard or expert."
)
@click.option("--create", is_flag=True, help="Open a public game, and get its code.")
@click.option("--private", is_flag=True, help="Open a game that only its code leads to.")
@click.option("--join", metavar="CODE", help="Take a seat in that game.")
@click.option("--watch", metavar="CODE", help="Follow that game.")
@click.option("--board", metavar="FILE", help="Use the size, fleet and layout of a board file.")
@click.option("--player", metavar="NAME", help="Whose board in that file. Default: the first.")
@click.option("--bell", is_flag=True, help="Ring when it is your turn.")
@click.option("--plain", is_flag=True, help="Line mode, as when there is no terminal.")
def command(
    server: Address | None,
    tls: ssl.SSLContext | None,
    name: str | None,
    token: str | None,
    rules: str | None,
    vs: str | None,
    create: bool,
    private: bool,
    join: str | None,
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
    ways_in = {"--vs": vs, "--create": create or private, "--join": join, "--watch": watch}
    if len(chosen := [flag for flag, given in ways_in.items() if given]) > 1:
        raise click.UsageError(f"{' and '.join(chosen)} cannot be used together")
    if rules is not None and (join or watch):
        raise click.UsageError(f"--rules cannot be used with {chosen[0]}: that game has its own")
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
        join=None if join is None else game_code(join),
        watch=None if watch is None else game_code(watch),
        create=create or private,
        private=private,
        board_for=layout.board_for if layout else None,
        bell=bell,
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
    async with plan.connect(plan.venue, plan.name, patience=_PLAIN_PATIENCE) as client:
        await PlainClient(plan, client, Keyboard().read, say, interactive=_is_terminal()).run()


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
