"""The referee: the only object that knows every fleet.

Each command is checked whole before anything changes, and returns the events it caused.
"""

from collections.abc import Collection, Sequence
from functools import cache

from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.events import Event, Out, Over, Placed, Reason, Result, Revealed, Shot, Turn
from battleship.core.rules import Rules
from battleship.core.shot_rules import shot_rule
from battleship.core.view import View, visible

# Both are wanted for every shot. Turns are read-only, so all games can share them.
_MISS = Result.MISS
_turn = cache(Turn)


class _Fleet:
    __slots__ = ("afloat", "board", "grid", "unhit")

    def __init__(self, board: Board) -> None:
        self.board = board
        self.grid = board.grid()
        self.unhit = bytearray(ship.length for ship in board.ships)
        self.afloat = bytearray(self.unhit)
        """The lengths of the ships that are not sunk."""


_NO_FLEET = _Fleet(Board(0, 0))


class Game:
    """One game, from placing to the outcome. The seat `first` fires first."""

    __slots__ = ("_first", "_fleets", "_shot_rule", "_tells", "public", "rules")

    def __init__(self, rules: Rules, first: int = 0) -> None:
        self.rules = rules
        self._shot_rule, self._tells = shot_rule(rules.shots), rules.tells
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
            shot = Shot(seat, target, cell, _MISS)
            if ship_id := fleet.grid[cell[0] * fleet.board.cols + cell[1]]:
                hits += 1
                answer = self._tells.hit
                fleet.unhit[ship_id - 1] -= 1
                if not fleet.unhit[ship_id - 1]:
                    sunk += 1
                    answer, ship = self._tells.sinking, fleet.board.ships[ship_id - 1]
                    fleet.afloat.remove(ship.length)
                    shot.ship = ship if answer.cells else None
                shot.result = answer.result
                if answer.name and not answer.cells:
                    shot.named = ship_id
            public.record(shot)
            events.append(shot)
        if not fleet.afloat:
            events += self._put_out([target], Reason.SUNK)
        if not public.outcome:
            again = self._shot_rule.fires_again(hits, sunk)
            events.append(self._give_turn(seat if again else seat + 1))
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
        shots = self._shot_rule.shots(self._fleets[seat].afloat)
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
