"""When a bot has failed so often that playing on would only waste everybody's time."""

from dataclasses import dataclass

from battleship.arena.bots.faults import FaultKind

_TRIES_TO_START = 2
_FEWEST_FORFEITS = 3
_GAMES_THAT_EXCUSE_A_FORFEIT = 3
_MOST_IN_A_ROW = _MOST_TIMEOUTS = 10
_HOPELESS_IN_A_ROW, _GAMES_THAT_EXCUSE_A_TIMEOUT = 20, 20
# Each of these costs a whole clock, where a crash costs nothing.
_TIMEOUTS = FaultKind.HANG, FaultKind.TIMEOUT, FaultKind.UNFLUSHED, FaultKind.STDOUT


@dataclass(slots=True)
class Failures:
    games: int = 0
    forfeits: int = 0
    in_a_row: int = 0
    timeouts: int = 0
    answered: bool = False

    def count(self, forfeit: str | None, *, answered: bool = True) -> None:
        """`forfeit` is the kind of fault that lost the game, if one did."""
        self.games += 1
        self.answered |= answered
        self.forfeits += forfeit is not None
        self.in_a_row = self.in_a_row + 1 if forfeit else 0
        self.timeouts += forfeit in _TIMEOUTS

    def reason_to_give_up(self) -> str | None:
        if not self.answered and self.forfeits >= _TRIES_TO_START:
            return f"it never answered in {self.games} games"
        excused = (self.games - self.forfeits) // _GAMES_THAT_EXCUSE_A_FORFEIT
        if self.forfeits - excused >= _FEWEST_FORFEITS:
            return f"it forfeited {self.forfeits} of its {self.games} games"
        if self.in_a_row >= _MOST_IN_A_ROW:
            return f"it forfeited {self.in_a_row} games in a row"
        if self.timeouts >= _MOST_TIMEOUTS:
            return f"it ran out of time in {self.timeouts} games"
        return None

    def reason_to_stop_scoring(self) -> str | None:
        """More patient: a forfeit already costs a whole board, and keeps no opponent waiting."""
        if not self.answered and self.forfeits >= _TRIES_TO_START:
            return f"it never answered in {self.games} games"
        if self.in_a_row >= _HOPELESS_IN_A_ROW:
            return f"it forfeited {self.in_a_row} games in a row"
        often = self.timeouts >= max(_MOST_TIMEOUTS, self.games / _GAMES_THAT_EXCUSE_A_TIMEOUT)
        if often or self.timeouts == self.games >= _FEWEST_FORFEITS:
            return f"it ran out of time in {self.timeouts} of {self.games} games"
        return None
