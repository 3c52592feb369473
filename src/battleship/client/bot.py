"""Runs a bot that is one function from a view to a cell."""

import math
import os
import ssl
import sys
from collections.abc import Callable, Iterable, Mapping
from random import SystemRandom

from battleship._defaults import PORT_VARIABLE
from battleship.client.address import Address
from battleship.client.checked_bot import AuthorError, CheckedBot
from battleship.client.client import Client
from battleship.client.endings import GameEnd
from battleship.client.raw_bot import play_raw_games
from battleship.client.server_bot import Mover, ServerBot, Wishes
from battleship.client.tokens import TokenFile, server_key
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.rules import Rules
from battleship.core.text import printable
from battleship.core.view import View
from battleship.protocol.links import read_code

_Shots = Cell | str | Iterable[Cell | str]
_PATIENCE = 60


def run_bot(
    fire: Callable[[View], _Shots | Mapping[int, _Shots]],
    name: str,
    *,
    server: str = "localhost",
    vs: str | None = None,
    games: int | None = 1,
    place: Callable[[Rules], Board] | None = None,
    token: str | None = None,
    rules: Rules | str = "",
    challenges: bool | Callable[[str, Rules], bool] = False,
    queue: bool = True,
    tournament: str | None = None,
    password: str | None = None,
    at_once: int = 1,
    on_end: Callable[[GameEnd], object] | None = None,
) -> None:
    """Play games as `name`, and print how each one ends. The classic `rules` are rated.

    `fire` chooses each shot, and `place` the fleet, which is otherwise random. The opponent is the
    computer level `vs`, or whoever else is waiting. With `challenges` it also accepts invitations,
    and with `queue=False` it waits only for those. Given the code of a `tournament`, it enters that
    instead, and plays until it ends. `password` is for a server that has a club password.
    It keeps up to `at_once` slow games going side by side. `on_end` is given each game that is
    over, with every fleet and shot.

    With `games=None` it outlasts any outage, and plays until Ctrl-C. The first Ctrl-C lets it
    finish its game. The name's token is saved on this machine; `token` is for a name that was
    claimed on another.

    Started by `battleship arena` or `battleship check`, it plays their games instead.

    This is meant to be a program's last line: a failure exits with a message.
    """
    bot = CheckedBot(fire, place or (lambda rules: Board.random(rules, SystemRandom())), on_end)
    try:
        if port := os.environ.get(PORT_VARIABLE):
            address = Address.parse(f"127.0.0.1:{port}")
            play_raw_games(address, bot, name)
            return
        wishes = wishes_of(games, rules, vs, queue, challenges, tournament, at_once)
        play_on_server(bot, name, wishes, server, token, password)
    except BattleshipError as error:
        sys.exit(printable(f"{name}: {error}"))
    except AuthorError as wrapper:
        raise wrapper.args[0] from None
    except KeyboardInterrupt:
        if port:  # the arena is asking where the bot is stuck
            raise
        sys.exit(130)


def wishes_of(
    games: int | None,
    rules: Rules | str,
    vs: str | None,
    queue: bool,
    challenges: bool | Callable[[str, Rules], bool],
    tournament: str | None,
    at_once: int = 1,
) -> Wishes:
    if tournament:
        if vs or rules or challenges:
            raise Malformed("a tournament has its own opponents and rules")
        return Wishes(tournament=read_code(tournament))
    if not (queue or challenges):
        raise Malformed("with queue=False and no challenges, there is nobody to play")
    return Wishes(games, rules, vs, queue, challenges, at_once=max(at_once, 1))


def play_on_server(
    bot: Mover,
    name: str,
    wishes: Wishes,
    server: str,
    token: str | None,
    password: str | None,
    tls: ssl.SSLContext | None = None,
) -> None:
    patience = math.inf if wishes.games is None else _PATIENCE
    client = Client(server, tls=tls, patience=patience, password=password)
    # Apart from people's names, or `battleship play` would next sign in as the bot.
    with TokenFile(f"bot {server_key(Address.parse(server))}") as tokens:
        ServerBot(bot, client, wishes).play(tokens, name, token)
