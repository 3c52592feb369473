"""Placing a fleet a line at a time."""

from collections.abc import Callable
from random import SystemRandom

from battleship.client import Client, GameState, Refused
from battleship.core import events
from battleship.core.board import Board, parse_ship
from battleship.core.durations import describe_seconds
from battleship.core.errors import Illegal, Malformed
from battleship.core.rules import Rules
from battleship.core.ships import SYMBOLS, Ship
from battleship.core.text import counted
from battleship.core.validation import BadBoard, position_faults
from battleship.terminal.plain.console import Console
from battleship.text import wording
from battleship.text.grids import draw_board


class Placing:
    def __init__(
        self, client: Client, console: Console, board_for: Callable[[Rules], Board] | None
    ) -> None:
        self._client, self._console, self._board_for = client, console, board_for
        self._game: GameState | None = None
        self._ships: list[Ship] = []

    async def begin(self, game: GameState) -> None:
        """Once for each game, however often the server asks."""
        if game is self._game:
            return
        self._game, self._ships = game, []
        if self._board_for:
            try:
                await self._send(game, self._board_for(game.rules))
                return
            except (Illegal, Refused) as error:
                self._console.say([f"That will not do: {error}."])
        fleet = wording.describe_fleet(game.rules)
        self._console.say(["Your fleet:", *(f"  {ship}" for ship in fleet)])
        if (left := game.seconds_left) is not None:
            self._console.say([f"You have {describe_seconds(round(left))} to place it."])
        self._console.ring()
        self.ask_for_ship(game.rules)

    def ask_for_ship(self, rules: Rules) -> None:
        ship_id, say = self._next_ship(rules), self._console.say
        ship = f"{rules.fleet[ship_id - 1].name} ({counted(rules.lengths[ship_id], 'cell')})"
        say(draw_board(Board(rules.rows, rules.cols, tuple(self._ships))))
        say([f"Place your {ship}, like B2 h or B2 v,", "or press Enter for a random fleet."])
        self._console.want_input()

    async def take(self, game: GameState, words: list[str]) -> None:
        rules = game.rules
        match [word.lower() for word in words]:
            case [] | ["r" | "random"]:
                return await self._send(game, Board.random(rules, SystemRandom(), self._ships))
            case ["u" | "undo"]:
                ships = self._ships[:-1]
            case [text] if len(text) == len(rules.cells) and ":" not in text:
                return await self._send(game, Board.parse(text, rules))
            case [cell, "h" | "v" as direction]:
                position = f"{SYMBOLS[self._next_ship(rules)]}:{cell}:{direction}"
                ships = [*self._ships, parse_ship(position, rules)]
            case _ if ":" in words[0]:
                given = {ship.id: ship for ship in (parse_ship(word, rules) for word in words)}
                ships = [*(s for s in self._ships if s.id not in given), *given.values()]
            case _:
                raise Malformed("give a cell, then h for across or v for down, like B2 h")
        if faults := position_faults(rules.rows, rules.cols, ships, rules.touch):
            raise BadBoard(faults, rules.label)
        if len(ships) == len(rules.fleet):
            return await self._send(game, Board(rules.rows, rules.cols, tuple(ships)))
        self._ships = ships
        return self.ask_for_ship(rules)

    def _next_ship(self, rules: Rules) -> int:
        return min(rules.lengths.keys() - {ship.id for ship in self._ships})

    async def _send(self, game: GameState, board: Board) -> None:
        await self._console.move(self._client, self._client.place(board))
        if (seat := game.view.seat) is not None:
            self._console.narrate(game, events.Placed(seat, board))
