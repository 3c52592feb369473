"""One Swiss round by FIDE's Dutch system (C.04.3, of February 2026), whose criteria are C1 to C21.

Where that system finds no pairing at all, this one breaks as few of its rules as it can. Players
are known here by their rank, and the number after the last rank stands for the bye.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from battleship.tournament import first_shot
from battleship.tournament.log import Pair
from battleship.tournament.matching import Edge, cheapest

DOWN, UP = -1, 1
_ONE_BY_ONE = 48
"""Up to so many with equal points are paired strictly in turn. More are paired in one go."""
_NO_QUALITY = (0,) * 12


@dataclass(frozen=True, slots=True)
class Player:
    key: str
    points: int = 0
    met: Sequence[str] = ()
    had_bye: bool = False
    won_unplayed: bool = False
    fired_first: Sequence[bool] = ()
    floats: tuple[int, int] = (0, 0)
    """Whether they were paired `DOWN` or `UP` in the last round, and in the one before."""
    apart: Collection[str] = ()
    in_contention: bool = False
    """It is the last round, and they have more than half of the points that could be had."""


def pair(players: Sequence[Player], *, lot: bool = True, last: bool = False) -> list[Pair]:
    """The leaders' pair comes first, and any bye last. `players` are in the order of seeds."""
    order = sorted(players, key=lambda player: -player.points)
    edges = _Round(order).pair()
    if not last:
        edges = _with_a_way_on(order, edges)
    seeds = {player.key: seed for seed, player in enumerate(players)}
    pairs: list[Pair] = []
    for one, other in sorted(edges, key=lambda edge: (edge[1] == len(order), edge)):
        higher = order[one]
        if other == len(order):
            pairs.append((higher.key, None))
            continue
        lower, by_lot = order[other], lot == (seeds[higher.key] % 2 == 0)
        first = first_shot.goes_to_higher(higher.fired_first, lower.fired_first, by_lot=by_lot)
        pairs.append((higher.key, lower.key) if first else (lower.key, higher.key))
    return pairs


def _with_a_way_on(order: Sequence[Player], edges: list[Edge]) -> list[Edge]:
    """In a small field, a round may leave the next with no new opponents. Then take another."""
    if len(order) > 2 * max(len(each.met) + len(each.apart) for each in order) + 4:
        return edges  # each still has half of the others to meet, which is always enough
    new = {edge for edge, faults in _Round(order).faults(range(len(order))) if not any(faults[:2])}

    def goes_on(chosen: list[Edge]) -> bool:
        left = dict.fromkeys(sorted(new.difference(chosen)), ())
        return new.issuperset(chosen) and len(cheapest(left)) == len(chosen)

    if goes_on(edges):
        return edges
    others = (_Round(order, avoid=edge).pair() for edge in reversed(edges))
    return next(filter(goes_on, others), edges)


class _Round:
    """Pairs one bracket after another: those with equal points, and any left over from above."""

    def __init__(self, order: Sequence[Player], avoid: Edge | None = None) -> None:
        self._order, self._avoid, self._bye = order, avoid, len(order)
        self._claims = [first_shot.claim(player.fired_first) for player in order]
        # Those so near to the ideal opponent are enough to choose from, and far quicker than all.
        self._near = 2 * max(len(each.met) + len(each.apart) for each in order) + _ONE_BY_ONE // 2
        self._free = dict.fromkeys(range(len(order)))
        self._paired: list[Edge] = []
        self._costs: dict[Edge, tuple[int, ...]] = {}
        self._half = 0
        """How far apart in rank the ideal opponents of this bracket are."""

    def pair(self) -> list[Edge]:
        for points, ranks in groupby(range(self._bye), key=lambda rank: self._order[rank].points):
            residents = list(ranks)
            from_above = [rank for rank in self._free if rank < residents[0]]
            self._costs = self._bracket_costs(from_above, residents, points)
            for rank in from_above:
                self._pair_from_above(rank, residents)
            self._pair_residents([rank for rank in residents if rank in self._free])
        return self._paired + cheapest(dict(self.faults(self._free)))

    def _pair_from_above(self, rank: int, residents: Sequence[int]) -> None:
        """With the best of the residents that will do."""
        last = residents[-1]
        for one, other in self._solve(lambda a, b: (min(b - last - 1, 0) * (a == rank),)):
            if one == rank and other in residents:
                self._fix(one, other)

    def _pair_residents(self, ranks: Sequence[int]) -> None:
        """The top half meets the bottom half, first against first, as nearly as can be."""
        place, size = {rank: at for at, rank in enumerate(ranks)}, len(ranks)

        def among(edges: Sequence[Edge]) -> list[Edge]:
            return [(one, other) for one, other in edges if one in place and other in place]

        def disorder(one: int, other: int) -> tuple[int, ...]:
            if one not in place or other not in place:
                return 0, 0, 0, 0, 0
            i, j, exchanged = place[one], place[other], place[one] >= half
            return exchanged, i, -i * exchanged, (j - size) * (one == turn), j * (size - i)

        edges = among(self._solve(lambda one, other: ())) if size > 1 else []
        half, turn = len(edges), None
        if edges:
            edges = among(self._solve(disorder))
        while edges:
            if size <= _ONE_BY_ONE and len(edges) > 1:
                turn = edges[0][0]
                edges = among(self._solve(disorder))
            self._fix(*edges.pop(0))

    def _fix(self, one: int, other: int) -> None:
        self._paired.append((one, other))
        del self._free[one], self._free[other]

    def _solve(self, then: Callable[[int, int], tuple[int, ...]]) -> list[Edge]:
        free = {*self._free, self._bye}
        edges = (edge for edge in self._costs if free.issuperset(edge))
        return cheapest({edge: self._costs[edge] + then(*edge) for edge in edges})

    def faults(self, ranks: Collection[int]) -> list[tuple[Edge, tuple[int, ...]]]:
        """For each pair that these could make, what it has that must be avoided in any bracket."""
        edges = list(combinations(ranks, 2))
        if len(ranks) > 4 * self._near:
            edges = [(one, other) for one, other in edges if self._is_near(one, other)]
        if len(ranks) % 2:
            edges += [(rank, self._bye) for rank in ranks if not self._order[rank].had_bye]
        return [(edge, self._faults(*edge)) for edge in edges]

    def _is_near(self, one: int, other: int) -> bool:
        apart = other - one
        return apart <= self._near or abs(apart - self._half) <= self._near

    def _faults(self, higher: int, lower: int) -> tuple[int, ...]:
        """The host's wish, C1, C2 and C3; that a latecomer has come to play; and C5."""
        one, avoided = self._order[higher], (higher, lower) == self._avoid
        if lower == self._bye:
            return 0, 0, avoided, one.won_unplayed, 0, not one.met, one.points
        other = self._order[lower]
        excused = one.in_contention or other.in_contention
        same_shot = self._unmet(higher, lower) == first_shot.ABSOLUTE and not excused
        return other.key in one.apart, one.met.count(other.key) ** 2, avoided, 0, same_shot, 0, 0

    def _unmet(self, one: int, other: int) -> int:
        """The strength of the claim that gives way, if both want the same shot."""
        own, rival = self._claims[one], self._claims[other]
        return min(own.strength, rival.strength) if own.first == rival.first else first_shot.NONE

    def _bracket_costs(
        self, from_above: list[int], residents: list[int], points: int
    ) -> dict[Edge, tuple[int, ...]]:
        order, bracket = self._order, from_above + residents
        below = list(range(residents[-1] + 1, self._bye))
        if len(below) > 2 * self._near:  # so many can be paired whatever happens here
            below = below[: self._near + (self._near + len(bracket)) % 2]
        next_points = order[below[0]].points if below else None
        scores = sorted({order[rank].points for rank in bracket})
        worth = {score: (len(from_above) + 2) ** at for at, score in enumerate(scores)}
        self._half = len(residents) // 2

        def cost(higher: int, lower: int) -> tuple[int, ...]:
            one = order[higher]
            if lower == self._bye:
                return 0, 0, 0, 0, -len(one.met) if one.points >= points else 0, *_NO_QUALITY
            if order[lower].points == points:  # C6 and C7
                return -1, -worth[one.points], 0, 0, 0, *self._quality(higher, lower)
            in_next = order[lower].points == next_points  # C8
            return 0, 0, -in_next, -in_next * worth.get(one.points, 0), 0, *_NO_QUALITY

        return {edge: faults + cost(*edge) for edge, faults in self.faults(bracket + below)}

    def _quality(self, higher: int, lower: int) -> tuple[int, ...]:
        """C10 to C21. Pairing somebody here saves them from being paired down."""
        one, other, unmet = self._order[higher], self._order[lower], self._unmet(higher, lower)
        gap = one.points - other.points
        yields = min(self._claims[higher], self._claims[lower])
        histories = one.fired_first, other.fired_first
        absolute = unmet == first_shot.ABSOLUTE
        run = absolute and any(
            self._claims[rank] == yields and history[-1] == history[-2] != yields.first
            for rank, history in zip((higher, lower), histories, strict=True)
        )
        floats, gaps = [], []
        for ago in (0, 1):
            down, up = one.floats[ago] == DOWN, gap > 0 and other.floats[ago] == UP
            floats += [-(down and not gap) - (other.floats[ago] == DOWN), up]
            gaps += [-gap * down, gap * up]
        shots = absolute and yields.imbalance > 1, run, unmet > 0, unmet >= first_shot.STRONG
        return *shots, *floats, *gaps
