"""A game as a client knows it, built from the server's lines. No I/O."""

import time
from collections import Counter, deque
from dataclasses import dataclass, field
from typing import Generic, Literal, TypeVar

from battleship.core import events
from battleship.core.causes import Cause
from battleship.core.rules import Rules
from battleship.core.view import UNSHOT, View
from battleship.protocol import messages
from battleship.protocol.events import read_event
from battleship.protocol.messages import Message

_CHAT_KEPT = 500
_Line = TypeVar("_Line", messages.Absent, messages.Clock)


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


@dataclass(frozen=True)
class _Told(Generic[_Line]):
    """Its times run down from when the server told of it."""

    told: _Line
    since: float = field(default_factory=time.monotonic)

    @property
    def call_off_in(self) -> float | None:
        """The seconds until the game can be called off, if it ever can."""
        return None if self.told.call_off is None else self._left_of(self.told.call_off)

    def _left_of(self, seconds: int) -> float:
        return max(self.since + seconds - time.monotonic(), 0)


class Absence(_Told[messages.Absent]):
    """A seat with nobody in it."""

    @property
    def came(self) -> bool:
        """False if they have not yet seen the game begin."""
        return self.told.came

    @property
    def seconds_left(self) -> float:
        """For which their seat is kept. That may start only with their turn."""
        return self._left_of(self.told.seconds) if self.told.running else self.told.seconds


class Untimed(_Told[messages.Clock]):
    """No clock runs, and `told.state` says why."""

    @property
    def seconds_left(self) -> float:
        """Until the game ends, if nothing changes."""
        return self._left_of(self.told.seconds)


class GameState:
    """`me` is the viewer's name; anybody without a seat is a spectator."""

    def __init__(self, code: str, players: tuple[str, ...], rules: Rules, me: str | None) -> None:
        self.code = code
        self.players = players
        self.rules = rules
        self.phase: Literal["waiting", "placing", "firing", "over"] = "waiting"
        self.view = View(rules, players.index(me) if me in players else None)
        self.shots: list[events.Shot] = []
        self.chat: deque[messages.Chat] = deque(maxlen=_CHAT_KEPT)
        self.bots: tuple[str, ...] = ()
        self.away: set[str] = set()
        self.absent: dict[str, Absence] = {}
        self.untimed: Untimed | None = None
        self.limit: tuple[float, str | None] | None = None
        """When a tournament's limit falls, by `time.monotonic`, and who is the slower so far."""
        self.awarded: str | None = None
        """To whom a tournament's host has given it, unfinished."""
        self.because = ""
        """Why it ended or somebody is out, in a sentence, where the reason does not say it all."""
        self.want_rematch: set[str] = set()
        self.why_no_rematch = ""
        self.rated: bool | None = None
        """None if the server has not said."""
        self.why_unrated = ""
        self.unseen = False
        """Whether the viewer's clock waits for `Client.seen`. Known only after `Client.status`."""
        self._me = me
        self._deadline: float | None = None
        self._chat_heard: Counter[tuple[str, str]] = Counter()
        """What need not be taken in again when the server repeats the recent chat."""

    @property
    def seconds_left(self) -> float | None:
        """On the clock that is running, if one is."""
        if self._deadline is None or self.untimed:
            return None
        return max(self._deadline - time.monotonic(), 0)

    @property
    def seated(self) -> bool:
        """Whether the viewer still has a part in this game, which may be yet to begin."""
        seat = self.view.seat
        return seat is not None and self.phase != "over" and not self.view.sides[seat].out

    @property
    def can_call_off(self) -> bool:
        return any(each and each.call_off_in == 0 for each in (self.untimed, *self.absent.values()))

    @property
    def mover(self) -> int | None:
        """The seat that must place or fire: the viewer's own, if that is one of them."""
        view = self.view
        if self.phase != "placing":
            return view.turn.seat if view.turn else None
        unplaced = (seat for seat in view.opponents if not view.sides[seat].placed)
        return view.seat if view.must_place else next(unplaced, None)

    def apply(self, message: Message) -> bool:
        """Take a line in. False if it was known already, as after a resume."""
        if event := read_event(message, self.players, self.rules, self.view.seat):
            if self._knows(event):
                return False
            self._record(event)
        match message:
            case messages.Turn(seconds=seconds) | messages.Placing(seconds):
                self._start_clock(seconds)
            case messages.Shot():
                pass
            case messages.Seated(_, players):
                self._start_afresh(players)
            case messages.Game(_, players):
                self._start_afresh(players)
                if self.phase != "waiting":
                    return False
                self.phase = "placing"
            case messages.Welcome(name):
                self._me = name
                self._seat(self.players)
            case messages.Said(player, text):
                if self._chat_heard[player, text]:
                    self._chat_heard[player, text] -= 1
                    return False
                self.chat.append(messages.Chat(player, text))
            case messages.Bots(players):
                known, self.bots = self.bots == players, players
                return not known
            case messages.Rated(code, rated, _, text) if code == self.code:
                known = (self.rated, self.why_unrated) == (rated, text)
                self.rated, self.why_unrated = rated, text
                return not known
            case _:
                self._note(message)
        return True

    def _note(self, message: Message) -> None:
        match message:
            case messages.Chat():
                self.chat.append(message)
            case messages.Ignored(player, muted=True):
                self.chat = deque((c for c in self.chat if c.player != player), _CHAT_KEPT)
            case messages.Yours(code, state) if code == self.code:
                self.unseen = state == "begun"
            case messages.Clock("running", seconds):
                self.untimed = None
                self._start_clock(seconds)
            case messages.Clock():
                self.untimed = Untimed(message)
            case messages.Limit(seconds, slower):
                self.limit = time.monotonic() + seconds, slower
            case messages.Because(cause, player, text):
                self.because, self.awarded = text, player if cause == Cause.AWARDED else None
            case messages.Away(player):
                self.away.add(player)
            case messages.Back(player):
                self.away.discard(player)
            case messages.Absent(player):
                self.absent[player] = Absence(message)
            case messages.Present(player):
                self.absent.pop(player, None)
            case messages.Rematch(player):
                self.want_rematch.add(player)
            case messages.Rematchable(possible, text):
                self.why_no_rematch = "" if possible else text
                if not possible:
                    self.want_rematch.clear()

    def _start_clock(self, seconds: int | None) -> None:
        self._deadline = None if seconds is None else time.monotonic() + seconds

    def _start_afresh(self, players: tuple[str, ...]) -> None:
        """After these lines the server says again whatever of this still holds."""
        self._seat(players)
        self.away.clear()
        self.absent.clear()
        self.want_rematch.clear()
        self.why_no_rematch, self.untimed = "", None
        self._chat_heard = Counter((line.player, line.text) for line in self.chat)

    def _seat(self, players: tuple[str, ...]) -> None:
        """Once the game has begun, names may change but seats do not."""
        self.players = players
        if self.phase == "waiting" or self.view.seat is None:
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
                self.phase, self.because = "firing", ""
                self.view.turn = None  # nobody may fire until the next TURN
                self.shots.append(event)
            case events.Turn():
                self.phase = "firing"
                for side in self.view.sides:  # the last to place gets no READY
                    side.placed = side.placed or not side.out
            case events.Out(seat):
                self.absent.pop(self.players[seat], None)
                if self.view.turn and self.view.turn.seat == seat:
                    self.view.turn = None
            case events.Over():
                self.phase, self._deadline, self.untimed = "over", None, None
                self.absent.clear()
