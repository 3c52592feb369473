"""Finding room for ships.

Where ships may not touch, each takes one more row and column than it covers, on a board one row
and column larger. "Not touching" is then just "not overlapping", and one search serves both.

All work is bounded in steps, not seconds, so the same seed gives the same answer anywhere.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from operator import itemgetter
from random import Random

from battleship.core.cells import Cell
from battleship.core.errors import CannotFit, GaveUp
from battleship.core.lanes import share_out, too_many_from
from battleship.core.ships import Ship

# Enough for any sensible fleet, and short enough for a server to spend on one request.
QUICK_SEARCH = 4_000
# For somebody waiting at a command line: under a second.
LONG_SEARCH = 300_000

_UNIFORM_TRIES = 64  # the classic fleet fits 39% of tries
_CAREFUL_TRIES = 8
_PROBES_A_SHIP = 60
_STIRS = 4

_Spot = tuple[int, int, int, bool]  # length, row, column, vertical


class _Chart:
    """Which squares are taken."""

    def __init__(self, rows: int, cols: int, touch: bool, fixed: Sequence[Ship]) -> None:
        self.rows, self.cols = rows, cols
        self.fixed = fixed
        self.gap = 0 if touch else 1
        self.width = cols + self.gap
        self.taken = bytearray((rows + self.gap) * self.width)
        for ship in fixed:
            self.mark((ship.length, ship.bow.row, ship.bow.col, ship.vertical), 1)

    def afresh(self) -> "_Chart":
        """A chart of the fixed ships alone."""
        return _Chart(self.rows, self.cols, not self.gap, self.fixed)

    def stretches(self, vertical: bool) -> list[_Spot]:
        """Every unbroken run of free squares in one direction. For ships that may touch."""
        found = []
        for line in range(self.cols if vertical else self.rows):
            if vertical:
                squares = self.taken[line :: self.width]
            else:
                squares = self.taken[line * self.width : (line + 1) * self.width]
            for run in re.finditer(b"\0+", squares):
                row, col = (run.start(), line) if vertical else (line, run.start())
                found.append((run.end() - run.start(), row, col, vertical))
        return found

    def area(self, length: int) -> int:
        return (length + self.gap) * (1 + self.gap)

    def _lanes(self, spot: _Spot) -> list[slice]:
        length, row, col, vertical = spot
        along, across = (self.width, 1) if vertical else (1, self.width)
        start = row * self.width + col
        stop = start + (length + self.gap) * along
        if self.gap:
            return [slice(start, stop, along), slice(start + across, stop + across, along)]
        return [slice(start, stop, along)]

    def is_free(self, spot: _Spot) -> bool:
        length, row, col, vertical = spot
        height, width = (length, 1) if vertical else (1, length)
        if row + height > self.rows or col + width > self.cols:
            return False
        return not any(1 in self.taken[lane] for lane in self._lanes(spot))

    def mark(self, spot: _Spot, value: int) -> None:
        for lane in self._lanes(spot):
            self.taken[lane] = bytes([value]) * (spot[0] + self.gap)

    def probe(self, length: int, rng: Random, probes: int) -> _Spot | None:
        """Try spots drawn evenly from all that lie on the board, until one is free."""
        starts_a_row = max(self.cols - length + 1, 0)
        level = self.rows * starts_a_row
        upright = max(self.rows - length + 1, 0) * self.cols if length > 1 else 0
        for _ in range(probes):
            pick = rng.randrange(level + upright)
            if pick < level:
                spot = (length, *divmod(pick, starts_a_row), False)
            else:
                spot = (length, *divmod(pick - level, self.cols), True)
            if self.is_free(spot):
                return spot
        return None


def random_layout(
    rows: int,
    cols: int,
    lengths: Mapping[int, int],
    rng: Random,
    *,
    touch: bool = True,
    fixed: Sequence[Ship] = (),
    steps: int = QUICK_SEARCH,
) -> list[Ship]:
    """Place the ships of `lengths` round the `fixed` ones, or raise `CannotFit` or `GaveUp`.

    On a roomy board every layout is equally likely. On a tight one the result is still random,
    and is found whenever `check_room` finds one.
    """
    chart = _Chart(rows, cols, touch, fixed)
    longest_first = sorted(lengths.values(), reverse=True)
    _refuse_the_impossible(chart, longest_first)
    # Starting over at the first clash is what makes whole fleets uniform.
    for probes in [1] * _UNIFORM_TRIES + [_PROBES_A_SHIP] * _CAREFUL_TRIES:
        spots = _scatter(chart, longest_first, rng, probes)
        if spots is not None:
            return _number(spots, lengths, rng)
    try:
        spots = _pack(chart, longest_first, min(steps, QUICK_SEARCH), rng)
    except GaveUp:
        chart, spots = _search(chart, longest_first, steps, rng)
    _stir(chart, spots, rng)
    return _number(spots if fixed else _mirror(chart, spots, rng), lengths, rng)


def free_places(
    rows: int, cols: int, length: int, *, touch: bool, fixed: Sequence[Ship]
) -> list[tuple[Cell, bool]]:
    """Each bow, and whether it is vertical, at which one more ship can lie beside the `fixed`."""
    chart = _Chart(rows, cols, touch, fixed)
    spots = product([length], range(rows), range(cols), (False, True))
    return [(Cell(spot[1], spot[2]), spot[3]) for spot in spots if chart.is_free(spot)]


def check_room(rows: int, cols: int, lengths: Sequence[int], *, touch: bool) -> None:
    """Raise `CannotFit` or `GaveUp` unless a quick search finds a layout."""
    chart = _Chart(rows, cols, touch, ())
    longest_first = sorted(lengths, reverse=True)
    _refuse_the_impossible(chart, longest_first)
    _search(chart, longest_first, QUICK_SEARCH, Random(0))


def _search(
    start: _Chart, lengths: Sequence[int], steps: int, rng: Random
) -> tuple[_Chart, list[_Spot]]:
    """A layout and its chart. `rng` varies the layout, but never whether one is found."""
    if not start.gap:
        for vertical in (start.rows > start.cols, start.rows <= start.cols):
            chart = start.afresh()
            if (spots := _line_up(chart, lengths, vertical, rng)) is not None:
                return chart, spots
    chart = start.afresh()
    return chart, _pack(chart, lengths, steps, None)


def _refuse_the_impossible(chart: _Chart, lengths: Sequence[int]) -> None:
    size = f"{chart.rows}x{chart.cols}"
    if lengths and lengths[0] > max(chart.rows, chart.cols):
        raise CannotFit(f"the fleet cannot fit: a ship of {lengths[0]} is too long for {size}")
    if sum(map(chart.area, lengths)) > chart.taken.count(0):
        apart = " without touching" if chart.gap else ""
        raise CannotFit(f"the fleet cannot fit: {size} has no room for {sum(lengths)} cells{apart}")
    if shortest := too_many_from(chart.rows, chart.cols, lengths[::-1]):
        ships = f"its ships of length {shortest} and up"
        raise CannotFit(f"the fleet cannot fit: {size} has no room for {ships}")


def _scatter(chart: _Chart, lengths: Sequence[int], rng: Random, probes: int) -> list[_Spot] | None:
    spots: list[_Spot] = []
    for length in lengths:
        spot = chart.probe(length, rng, probes)
        if spot is None:
            for placed in spots:
                chart.mark(placed, 0)
            return None
        chart.mark(spot, 1)
        spots.append(spot)
    return spots


def _line_up(
    chart: _Chart, lengths: Sequence[int], vertical: bool, rng: Random
) -> list[_Spot] | None:
    """Lay the ships end to end in one direction, and any left over in the other."""
    waiting = sorted(lengths)
    spots: list[_Spot] = []
    for direction in (vertical, not vertical):
        stretches = sorted(chart.stretches(direction), key=itemgetter(0))
        shares = share_out([stretch[0] for stretch in stretches], waiting)
        if not waiting:  # nothing has to fit in what is left, so the order is free
            rng.shuffle(stretches)
            stretches.sort(key=itemgetter(0))
        for (room, row, col, _), share in zip(stretches, shares, strict=True):
            offset = 0 if waiting else rng.randint(0, room - sum(share))
            rng.shuffle(share)
            for length in share:
                bow = (row + offset, col) if direction else (row, col + offset)
                spots.append((length, *bow, direction))
                chart.mark(spots[-1], 1)
                offset += length
        if not waiting:
            return spots
    return None


def _pack(chart: _Chart, lengths: Sequence[int], steps: int, rng: Random | None) -> list[_Spot]:
    """Exhaustive search: the first undecided square either starts a ship or stays water."""
    waiting = Counter(lengths)
    spare = chart.taken.count(0) - sum(map(chart.area, lengths))
    spots: list[_Spot] = []
    water: list[int] = []
    cost = 1 + max(lengths, default=0) // 100  # a long ship takes longer to try

    def choices(square: int) -> Iterator[int]:
        """Make each choice for this square in turn, undoing it when resumed."""
        nonlocal steps
        row, col = divmod(square, chart.width)
        options = [
            (length, row, col, vertical)
            for length, count in waiting.items()
            if count
            for vertical in ((False, True) if length > 1 else (False,))
        ]
        if rng:
            options.sort(key=lambda spot: -spot[0] * rng.random())
        steps -= cost * len(options)
        for spot in filter(chart.is_free, options):
            chart.mark(spot, 1)
            waiting[spot[0]] -= 1
            spots.append(spot)
            yield square
            spots.pop()
            waiting[spot[0]] += 1
            chart.mark(spot, 0)
        if len(water) < spare:
            water.append(square)
            yield square
            water.pop()

    stack = [iter([-1])]
    while stack:
        decided = next(stack[-1], None)
        if decided is None:
            stack.pop()
        elif len(spots) == len(lengths):
            return spots
        elif steps < 0:
            raise GaveUp("gave up looking for a layout: the board is very crowded")
        elif (square := chart.taken.find(0, decided + 1)) >= 0:
            stack.append(choices(square))
    raise CannotFit(f"the fleet cannot fit: no layout exists on {chart.rows}x{chart.cols}")


def _stir(chart: _Chart, spots: list[_Spot], rng: Random) -> None:
    """Packing crowds ships into the first rows: move each wherever else it has room."""
    for _ in range(_STIRS):
        for which, spot in enumerate(spots):
            chart.mark(spot, 0)
            spots[which] = chart.probe(spot[0], rng, _PROBES_A_SHIP // _STIRS) or spot
            chart.mark(spots[which], 1)


def _mirror(chart: _Chart, spots: list[_Spot], rng: Random) -> list[_Spot]:
    flip_rows, flip_cols = rng.random() < 0.5, rng.random() < 0.5
    return [
        (
            length,
            chart.rows - row - (length if vertical else 1) if flip_rows else row,
            chart.cols - col - (1 if vertical else length) if flip_cols else col,
            vertical,
        )
        for length, row, col, vertical in spots
    ]


def _number(spots: list[_Spot], lengths: Mapping[int, int], rng: Random) -> list[Ship]:
    rng.shuffle(spots)
    by_length: defaultdict[int, list[_Spot]] = defaultdict(list)
    for spot in spots:
        by_length[spot[0]].append(spot)
    ships = []
    for ship_id, length in lengths.items():
        _, row, col, vertical = by_length[length].pop()
        ships.append(Ship(ship_id, length, Cell(row, col), vertical))
    return ships
