"""What an entry's own page says of it, gathered in one pass over its games."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from battleship.arena.bots.faults import Fault, FaultKind
from battleship.arena.league.results import Played
from battleship.arena.play.records import Timing
from battleship.arena.reports.diagnoses import advice_for
from battleship.core.rules import Rules

OPENING_SHOTS = 10
_LOSSES_SHOWN, _FIRST_OUTPUTS_SHOWN = 5, 10


@dataclass(slots=True)
class FaultGroup:
    """The games with one kind of fault, and the first of them."""

    fault: Fault
    first: Played
    games: int = 0

    @property
    def advice(self) -> str | None:
        return advice_for(self.fault)


class HeatMap:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._counts: Counter[int] = Counter()
        self.games = 0

    def add(self, cells: list[int]) -> None:
        self._counts.update(cells)
        self.games += bool(cells)

    def percentages(self) -> list[list[int]]:
        """Of the games, row by row."""
        cols = self._rules.cols
        return [
            [round(100 * self._counts[row * cols + col] / self.games) for col in range(cols)]
            for row in range(self._rules.rows)
        ]


class Profile:
    def __init__(self, rules: Rules, places: Mapping[str, int]) -> None:
        """`places` are those of the standings, by key."""
        self._places = places
        self.games = self.wins = 0
        self.timing = Timing()
        self.ships, self.openings, self.shots = HeatMap(rules), HeatMap(rules), HeatMap(rules)
        self._first_outputs: list[Played] = []
        self._faults: dict[tuple[FaultKind, bool], FaultGroup] = {}
        self._losses: list[tuple[tuple[int, int], Played]] = []
        self._losses_to: Counter[str] = Counter()

    @property
    def faults(self) -> list[FaultGroup]:
        """The costliest first."""
        return sorted(self._faults.values(), key=lambda each: (not each.fault.forfeit, -each.games))

    @property
    def losses(self) -> list[Played]:
        return [played for _, played in self._losses]

    @property
    def outputs(self) -> list[Played]:
        """The games whose debug output is shown."""
        games = [*(group.first for group in self.faults), *self.losses, *self._first_outputs]
        return list({played.code: played for played in games if played.seat.output}.values())

    def add(self, played: Played) -> None:
        seat = played.seat
        self.games += 1
        self.wins += seat.won
        self.timing.add(seat.timing)
        self.ships.add([index for index, ship in enumerate(seat.fleet) if ship != "0"])
        self.openings.add(seat.shots[:OPENING_SHOTS])
        self.shots.add(seat.shots)
        for fault in seat.faults:
            group = FaultGroup(fault, played)
            self._faults.setdefault((fault.kind, fault.forfeit), group).games += 1
        if seat.output and len(self._first_outputs) < _FIRST_OUTPUTS_SHOWN:
            self._first_outputs.append(played)
        if seat.shots and not seat.won:
            self._consider_loss(played)

    def _consider_loss(self, played: Played) -> None:
        """Those to different opponents are shown, and to the weakest first: they teach most."""
        self._losses_to[played.opponent] += 1
        order = self._losses_to[played.opponent], -self._places[played.opponent]
        self._losses.append((order, played))
        self._losses.sort(key=lambda loss: loss[0])
        del self._losses[_LOSSES_SHOWN:]
