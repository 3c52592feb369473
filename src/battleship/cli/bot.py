"""`battleship bot`."""

import signal
import ssl
import sys

import click

from battleship.arena.bots.arguments import ready_bots
from battleship.arena.on_server import mover_for
from battleship.cli.shared.bots import INTERRUPTED
from battleship.cli.shared.servers import server_options
from battleship.client.address import Address
from battleship.client.bot import play_on_server, wishes_of
from battleship.protocol.names import check_name


@click.command("bot")
@click.argument("given", metavar="BOT")
@click.option("--name", required=True, metavar="NAME", help="Its name on the server.")
@click.option("--vs", metavar="LEVEL", help="Play the computer, and not whoever is waiting.")
@click.option(
    "--games",
    type=click.IntRange(min=1),
    metavar="N",
    help="Default: until Ctrl-C, or one game with --vs alone.",
)
@click.option("--rules", default="", metavar="RULES", help="Default: classic, which is rated.")
@click.option("--tournament", metavar="CODE", help="Enter it, and play until it ends.")
@click.option("--challenges", is_flag=True, help="Accept challenges under its own rules too.")
@click.option("--no-queue", is_flag=True, help="Only accept challenges.")
@click.option("--token", metavar="TOKEN", help="For a name that was claimed on another machine.")
@server_options
def command(
    given: str,
    name: str,
    vs: str | None,
    games: int | None,
    rules: str,
    tournament: str | None,
    challenges: bool,
    no_queue: bool,
    token: str | None,
    server: Address | None,
    tls: ssl.SSLContext | None,
    password: str | None,
) -> None:
    """Put a bot on a server, under a name.

    BOT is as for `battleship arena`, in any language. It comes back after a broken connection, and
    is started again if it crashes. The first Ctrl-C lets it finish its game.
    """
    if no_queue and vs:
        raise click.UsageError("--no-queue and --vs cannot be used together")
    if tournament and games:
        raise click.UsageError("--games cannot be used with --tournament: it plays to the end")
    games = games or (1 if vs and not challenges else None)
    wishes = wishes_of(games, rules, vs, not no_queue, challenges or no_queue, tournament)
    # So that a service manager's stop ends the bot's processes too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with ready_bots([given]) as [bot], mover_for(bot) as mover:
            address = str(server or "localhost")
            play_on_server(mover, check_name(name), wishes, address, token, password, tls)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
