"""Runs a bot that is one function from a view to a cell."""

import asyncio
import operator
import os
import sys
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from itertools import count
from random import SystemRandom
from typing import Any, TypeVar

from battleship._defaults import PORT_VARIABLE
from battleship.client.address import Address
from battleship.client.client import Client
from battleship.client.errors import Refused
from battleship.client.raw_bot import play_raw_games
from battleship.client.state import GameState
from battleship.client.tokens import TokenFile, server_key
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.rules import Rules
from battleship.core.text import counted, printable, quote
from battleship.core.view import View
from battleship.text.wording import describe_outcome

_Result = TypeVar("_Result")


class _AuthorError(Exception):
    """Carries an error from the author's code past the handler for ours."""


def run_bot(
    fire: Callable[[View], Cell | str],
    name: str,
    *,
    server: str = "localhost",
    vs: str | None = None,
    games: int | None = 1,
    place: Callable[[Rules], Board] | None = None,
    token: str | None = None,
) -> None:
    """Play rated classic games as `name`, and print how each one ends.

    `fire` chooses each shot, and `place` the fleet, which is otherwise random. The opponent is the
    computer level `vs`, or whoever else is waiting. With `games=None` it plays until Ctrl-C. The
    name's token is saved on this machine; `token` is for a name that was claimed on another.

    Started by `battleship arena` or `battleship check`, it plays their games instead.

    This is meant to be a program's last line: a failure exits with a message.
    """
    bot = _CheckedBot(fire, place or (lambda rules: Board.random(rules, SystemRandom())))
    try:
        if port := os.environ.get(PORT_VARIABLE):
            play_raw_games(Address.parse(f"127.0.0.1:{port}"), bot.place, bot.fire)
        else:
            with ExitStack() as stack:
                _ServerGames(bot, server, stack).play(name, token, vs, games)
    except BattleshipError as error:
        sys.exit(printable(f"{name}: {error}"))
    except _AuthorError as wrapper:
        raise wrapper.args[0] from None
    except KeyboardInterrupt:
        if port:  # the arena is asking where the bot is stuck
            raise
        sys.exit(130)


class _CheckedBot:
    """The author's functions, with what they return checked."""

    def __init__(self, fire: Callable[[View], object], place: Callable[[Rules], object]) -> None:
        self._fire, self._place = fire, place

    def place(self, rules: Rules) -> Board:
        board = _call(self._place, rules)
        if not isinstance(board, Board):
            raise Malformed(f"place must return a Board, not {quote(repr(board))}")
        board.check(rules)
        return board

    def fire(self, view: View) -> Cell:
        cell = _as_cell(_call(self._fire, view.copy()))
        try:
            view.check_cell(view.opponents[0], cell)
        except BattleshipError as error:
            raise Malformed(f"fire returned {cell!r}, but {error}") from None
        return cell


def _call(function: Callable[[Any], object], argument: object) -> object:
    try:
        return function(argument)
    except BattleshipError as error:
        raise _AuthorError(error) from None


def _as_cell(choice: Any) -> Cell:
    if isinstance(choice, str):
        return Cell.parse(choice)
    try:
        return Cell(*map(operator.index, choice))  # any pair will do, of NumPy's integers too
    except TypeError:
        wanted = 'a Cell(row, col) or its name, like "B4"'
        raise Malformed(f"fire must return {wanted}, not {quote(repr(choice))}") from None


class _ServerGames:
    """Games on a server. The event loop runs between the bot's moves, never around them."""

    def __init__(self, bot: _CheckedBot, server: str, stack: ExitStack) -> None:
        self._bot = bot
        self._runner = stack.enter_context(asyncio.Runner())
        # Apart from people's names, or `battleship play` would next sign in as the bot.
        self._tokens = stack.enter_context(TokenFile(f"bot {server_key(Address.parse(server))}"))
        self._client = client = self._run(Client(server).__aenter__())
        stack.callback(lambda: self._run(client.__aexit__()))

    def play(self, name: str, token: str | None, vs: str | None, games: int | None) -> None:
        client = self._client
        self._run(self._tokens.sign_in(client, name, token))
        for _ in count() if games is None else range(games):
            game = client.game  # one that an earlier run left unfinished
            if game is None or game.phase == "over":
                game = self._run(client.play(vs=vs))
            if game.phase == "waiting":
                print("Waiting for an opponent.", flush=True)
            self._play_out()
        rank = self._run(client.record())
        record = f"{rank.player} has won {rank.wins} of {counted(rank.games, 'game')}"
        rating = "" if rank.rating is None else f": rating {rank.rating:g}, place {rank.place}"
        print(f"{record}{rating}.", flush=True)

    def _play_out(self) -> None:
        client = self._client
        while True:
            self._run(client.until(lambda: _needs_attention(client.game)))
            if (game := client.game) is None:
                raise BattleshipError("the server has cancelled the game")
            if outcome := game.view.outcome:
                ending = describe_outcome(outcome, game.view, game.players)
                print(printable(f"Game {game.code}. {ending}"), flush=True)
                return
            if game.view.must_place:
                self._move(game, client.place(self._bot.place(game.rules)))
            else:
                self._move(game, client.fire(self._bot.fire(game.view)))

    def _move(self, game: GameState, move: Coroutine[Any, Any, None]) -> None:
        client = self._client
        try:
            self._run(move)
        except Refused as error:
            if error.code == "unavailable":
                self._run(client.until(lambda: not client.paused))
            elif not game.view.outcome:  # or else the game ended while the bot was thinking
                raise

    def _run(self, step: Coroutine[Any, Any, _Result]) -> _Result:
        return self._runner.run(step)


def _needs_attention(game: GameState | None) -> bool:
    if game is None or game.phase == "over":
        return True
    return game.view.my_turn or (game.phase == "placing" and game.view.must_place)
