"""A game as a client knows it, built from the server's lines. No I/O."""

import time
from dataclasses import dataclass
from typing import Literal

from battleship.core import events
from battleship.core.board import Board
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.view import UNSHOT, View
from battleship.protocol import messages
from battleship.protocol.messages import Message


@dataclass
class Disconnected(Message):
    """From the client itself: the link is down, and it is trying to get it back."""

    reason: str

    def __str__(self) -> str:
        return self.reason


@dataclass
class Reconnected(Message):
    """From the client itself: it is back, and has passed on whatever it had missed."""

    def __str__(self) -> str:
        return "connected again"


class GameState:
    """`me` is the viewer's name; anybody without a seat is a spectator."""

    def __init__(self, code: str, players: tuple[str, ...], rules: Rules, me: str | None) -> None:
        self.code = code
        self.players = players
        self.rules = rules
        self.phase: Literal["waiting", "placing", "firing", "over"] = "waiting"
        self.view = View(rules, players.index(me) if me in players else None)
        self.shots: list[events.Shot] = []
        self.away: set[str] = set()
        self.want_rematch: set[str] = set()
        self._me = me
        self._deadline: float | None = None

    @property
    def seconds_left(self) -> float | None:
        """On the clock that is running, if one is."""
        return None if self._deadline is None else max(self._deadline - time.monotonic(), 0)

    def apply(self, message: Message) -> bool:
        """Take a line in. False if it was known already, as after a resume."""
        match message:
            case messages.Shot():
                return self._shot(message)
            case messages.Turn(player, shots, seconds):
                self.phase = "firing"
                self.view.apply(events.Turn(self.players.index(player), shots))
                for side in self.view.sides:
                    side.placed = side.placed or not side.out
                self._start_clock(seconds)
            case messages.Seated(_, players):
                self._seat(players)
            case messages.Game(_, players):
                self.away.clear()
                if self.phase != "waiting":
                    return False
                self.phase = "placing"
                self._seat(players)
            case messages.Placing(seconds):
                self._start_clock(seconds)
            case messages.Placed(board) if self._me:
                return self._show_fleet(self._me, board)
            case messages.Fleet(player, board):
                return self._show_fleet(player, board)
            case messages.Ready(player):
                side = self.view.sides[self.players.index(player)]
                known, side.placed = side.placed, True
                return not known
            case messages.Out(player, reason):
                seat = self.players.index(player)
                if self.view.sides[seat].out:
                    return False
                self.view.apply(events.Out(seat, reason))
            case messages.Over(winner, reason):
                if self.phase == "over":
                    return False
                self.phase, self._deadline = "over", None
                self.view.apply(events.Over(self.players.index(winner) if winner else None, reason))
            case messages.Away(player):
                self.away.add(player)
            case messages.Back(player):
                self.away.discard(player)
            case messages.Rematch(player):
                self.want_rematch.add(player)
        return True

    def _seat(self, players: tuple[str, ...]) -> None:
        self.players = players
        self.view.seat = players.index(self._me) if self._me in players else None

    def _start_clock(self, seconds: int | None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds

    def _show_fleet(self, player: str, board: str) -> bool:
        seat = self.players.index(player)
        known = self.view.sides[seat].board is not None
        self.view.apply(events.Revealed(seat, Board.parse(board, self.rules)))
        return not known

    def _shot(self, line: messages.Shot) -> bool:
        seat, target = self.players.index(line.player), self.players.index(line.target)
        if self.view.sides[target].marks[line.cell.row * self.rules.cols + line.cell.col] != UNSHOT:
            return False
        shot = events.Shot(seat, target, line.cell, line.result)
        if line.ship:
            ship_id = [ship.name for ship in self.rules.fleet].index(line.ship) + 1
            bow, stern = min(line.ship_cells), max(line.ship_cells)
            shot.ship = Ship(ship_id, self.rules.lengths[ship_id], bow, bow.row != stern.row)
        self.phase = "firing"
        self.view.turn = None  # nobody may fire until the next TURN
        self.view.apply(shot)
        self.shots.append(shot)
        return True
