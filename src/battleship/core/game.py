"""The referee: the only object that knows every fleet.

Each command is checked whole before anything changes, and returns the events it caused.
"""

from collections.abc import Collection, Sequence
from functools import cache, lru_cache

from battleship.core.board import Board
from battleship.core.cells import Cell, cell_at
from battleship.core.events import Event, Out, Over, Placed, Reason, Result, Revealed, Shot, Turn
from battleship.core.rules import Rules
from battleship.core.ships import Ship
from battleship.core.shot_rules import shot_rule
from battleship.core.view import View, visible

# Events are read-only, so all games share them, and keeping a game's story takes little room.
_turn = cache(Turn)


@lru_cache(maxsize=4096)
def _shot(
    seat: int,
    target: int,
    index: int,
    cols: int,
    result: Result = Result.MISS,
    ship: Ship | None = None,
    named: int | None = None,
) -> Shot:
    return Shot(int(seat), int(target), cell_at(*divmod(index, cols)), result, ship, named)


class _Fleet:
    __slots__ = ("afloat", "board", "grid", "unhit")

    def __init__(self, board: Board) -> None:
        self.board = board
        self.grid = board.grid()
        self.unhit = bytearray(ship.length for ship in board.ships)
        self.afloat = bytearray(self.unhit)
        """The lengths of the ships that are not sunk."""

    def take_hit(self, ship_id: int) -> bool:
        """Whether that sinks it."""
        self.unhit[ship_id - 1] -= 1
        if self.unhit[ship_id - 1]:
            return False
        self.afloat.remove(self.board.ships[ship_id - 1].length)
        return True


_NO_FLEET = _Fleet(Board(0, 0))


class Game:
    """One game, from placing to the outcome. The seat `first` fires first."""

    __slots__ = (
        "_cols",
        "_fires_again",
        "_first",
        "_fleets",
        "_indexes",
        "_shots",
        "_tells",
        "public",
        "rules",
    )

    def __init__(self, rules: Rules, first: int = 0) -> None:
        self.rules = rules
        # A model's fields are slow to read.
        self._cols, self._indexes, self._tells = rules.cols, rules.indexes, rules.tells
        rule = shot_rule(rules.shots)
        self._shots, self._fires_again = rule.shots, rule.fires_again
        self.public = View(rules)
        """What a spectator knows, kept up to date. Read it; do not change it."""
        self._fleets = [_NO_FLEET] * rules.players
        self._first = first
        self.public.check_in(first)

    def view(self, seat: int | None) -> View:
        """A copy of all that `seat`, or a spectator, may know now."""
        view = self.public.copy()
        view.seat = seat
        for owner, board in self._boards():
            view.apply(visible(Placed(owner, board), seat))
        return view

    def check_place(self, seat: int) -> None:
        """Raise unless `seat` may place a fleet now."""
        self.public.check_place(seat)

    def place(self, seat: int, board: Board) -> list[Event]:
        self.check_place(seat)
        board.check(self.rules)
        self._fleets[seat] = _Fleet(board)
        placed = Placed(seat, board)
        self.public.apply(visible(placed, None))
        return [placed, *self._open_fire()]

    def fire(self, seat: int, cells: Sequence[Cell], target: int | None = None) -> list[Event]:
        """Fire a whole turn. `target` may be left out while there is one opponent."""
        public = self.public
        target = public.check_fire(seat, cells, target)
        fleet = self._fleets[target]
        events: list[Event] = []
        hits = sunk = 0
        for cell in cells:
            if ship_id := fleet.grid[index := self._indexes[cell]]:
                hits += 1
                sunk += fleet.take_hit(ship_id)
                shot = _shot(seat, target, index, self._cols, *self._answer(fleet, ship_id))
            else:
                shot = _shot(seat, target, index, self._cols)
            public.record(shot)
            events.append(shot)
        if not fleet.afloat:
            events += self._put_out([target], Reason.SUNK)
            if public.outcome:
                return events
        events.append(self._give_turn(seat if self._fires_again(hits, sunk) else seat + 1))
        return events

    def pass_turn(self) -> None:
        """The player to move fires nothing, as a practice target does. No game's log has this."""
        if turn := self.public.turn:
            self._give_turn(turn.seat + 1)

    def forfeit(self, seats: Collection[int], reason: str) -> list[Event]:
        """Put these players out together. If that leaves nobody, nobody wins."""
        for seat in seats:
            self.public.check_in(seat)
        turn = self.public.turn
        events = self._put_out(sorted(set(seats)), reason)
        if self.public.outcome:
            return events
        if turn is None:
            return events + self._open_fire()
        # The turn passes on, or shrinks if the only waters with room for it have gone.
        if (following := self._give_turn(turn.seat)) != turn:
            events.append(following)
        return events

    def _answer(self, fleet: _Fleet, ship_id: int) -> tuple[Result, Ship | None, int | None]:
        """As much about a ship that has just been hit as the rules tell."""
        answer = self._tells.hit if fleet.unhit[ship_id - 1] else self._tells.sinking
        if answer.cells:
            return answer.result, fleet.board.ships[ship_id - 1], None
        return answer.result, None, ship_id if answer.name else None

    def _boards(self) -> list[tuple[int, Board]]:
        """Those that have been placed, with their seats."""
        fleets = enumerate(self._fleets)
        return [(seat, fleet.board) for seat, fleet in fleets if fleet is not _NO_FLEET]

    def _open_fire(self) -> list[Event]:
        if all(side.placed or side.out for side in self.public.sides):
            return [self._give_turn(self._first)]
        return []

    def _give_turn(self, seat: int) -> Turn:
        """To `seat`, or to the next one round the table that is still in."""
        sides = self.public.sides
        seat %= len(sides)
        while sides[seat].out:
            seat = (seat + 1) % len(sides)
        shots = self._shots(self._fleets[seat].afloat)
        if shots > 1:
            shots = min(shots, self._room_to_fire(seat))
        self.public.turn = turn = _turn(seat, shots)
        return turn

    def _room_to_fire(self, seat: int) -> int:
        """The most cells that any one opponent has left."""
        sides = enumerate(self.public.sides)
        return max(side.unshot for n, side in sides if n != seat and not side.out)

    def _put_out(self, seats: Sequence[int], reason: str) -> list[Event]:
        sides = self.public.sides
        left = [seat for seat, side in enumerate(sides) if not side.out and seat not in seats]
        events: list[Event]
        if len(left) > 1:
            events = [Out(seat, reason) for seat in seats]
        else:
            events = [Over(left[0] if left else None, reason)]
            events += [Revealed(seat, board) for seat, board in self._boards()]
        for event in events:
            self.public.apply(event)
        return events
