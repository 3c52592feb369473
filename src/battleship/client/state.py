"""A game as a client knows it, built from the server's lines. No I/O."""

import time
from dataclasses import dataclass
from typing import Literal

from battleship.core import events
from battleship.core.rules import Rules
from battleship.core.view import UNSHOT, View
from battleship.protocol import messages
from battleship.protocol.events import read_event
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
        if event := read_event(message, self.players, self.rules, self.view.seat):
            if self._knows(event):
                return False
            self._record(event)
        match message:
            case messages.Turn(seconds=seconds) | messages.Placing(seconds):
                self._deadline = None if seconds is None else time.monotonic() + seconds
            case messages.Seated(_, players):
                self._seat(players)
            case messages.Game(_, players):
                self.away.clear()
                if self.phase != "waiting":
                    return False
                self.phase = "placing"
                self._seat(players)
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

    def _knows(self, event: events.Event) -> bool:
        sides = self.view.sides
        match event:
            case events.Shot(_, target, (row, col)):
                return sides[target].marks[row * self.rules.cols + col] != UNSHOT
            case events.Placed(seat, None):
                return sides[seat].placed
            case events.Placed(seat) | events.Revealed(seat):
                return sides[seat].board is not None
            case events.Out(seat):
                return bool(sides[seat].out)
            case events.Over():
                return self.phase == "over"
        return False

    def _record(self, event: events.Event) -> None:
        self.view.apply(event)
        match event:
            case events.Shot():
                self.phase = "firing"
                self.view.turn = None  # nobody may fire until the next TURN
                self.shots.append(event)
            case events.Turn():
                self.phase = "firing"
                for side in self.view.sides:  # the last to place gets no READY
                    side.placed = side.placed or not side.out
            case events.Over():
                self.phase, self._deadline = "over", None
