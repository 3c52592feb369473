"""Which ships the hits are on: every way to cover each hit exactly once, with its weight.

The first hit that is left is always the one to be covered next, so each way is met once, and ways
that leave the same hits and the same ships are added up. That is exact while it is affordable.
Beyond that, only the most promising are followed.

A set of hits is an integer with a bit for each. Ships of one *kind* are interchangeable.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from heapq import heappop, heappush, nlargest
from typing import NamedTuple

WORK = 8_000
"""Steps for one position, or one for each cover if that is more."""
_COST_OF_A_HIT = 0.2  # roughly what covering one more does to a way's weight
_BITS = 6  # for the number of ships of each kind that a way has left
_COUNT = (1 << _BITS) - 1

Cover = tuple[int, int]
"""A kind of ship, and the hits that it lies on."""
_Way = tuple[int, int]
"""The hits and the ships that are left."""


class Explained(NamedTuple):
    covers: dict[Cover, float]
    """The chance of each."""
    untouched: list[float]
    """For each kind, the ships that are expected to be on no hit."""
    doubt: float
    """0 if no way was passed over, and 1 if none was found."""


def explain(
    hits: int, covers: Mapping[Cover, float], ships: Sequence[int], clear: Sequence[float]
) -> Explained:
    """The weights are those of one ship's places: by what they cover, and those `clear` of hits."""
    starting = defaultdict(list)
    for (kind, cells), weight in covers.items():
        starting[cells & -cells].append((cells, kind * _BITS, weight / (clear[kind] or 1)))
    width = max(WORK // (len(covers) + 1), 1)
    start = hits, sum(count << kind * _BITS for kind, count in enumerate(ships))
    ahead, steps, cut = _follow(start, starting, width)

    must_cover = sum(_COUNT << kind * _BITS for kind, weight in enumerate(clear) if not weight)
    ends = [way for way in ahead if not (way[0] or way[1] & must_cover)]
    total = sum(ahead[way] for way in ends)
    if not total:
        return Explained({}, [0.0] * len(ships), 1.0)
    behind = dict.fromkeys(ends, 1 / total)
    chances: dict[Cover, float] = defaultdict(float)
    for way, weight, shift, following in reversed(steps):
        if rest := behind.get(following):
            behind[way] = behind.get(way, 0) + weight * rest
            chances[shift // _BITS, way[0] ^ following[0]] += ahead[way] * weight * rest
    untouched = [
        sum(ahead[way] * (way[1] >> kind * _BITS & _COUNT) for way in ends) / total
        for kind in range(len(ships))
    ]
    return Explained(chances, untouched, cut / (width + 1) ** 2)


def _follow(
    start: _Way, starting: Mapping[int, Sequence[tuple[int, int, float]]], width: int
) -> tuple[dict[_Way, float], list[tuple[_Way, float, int, _Way]], bool]:
    """Each way's weight, the steps between them in order, and whether any was passed over."""
    ahead, steps, cut = {start: 1.0}, [], False
    firsts = [start[0] & -start[0]]
    waiting = {0: [], firsts[0]: [start]}
    while firsts:
        ways = waiting[first := heappop(firsts)]
        if len(ways) > width:
            cut = True
            ways = nlargest(width, ways, lambda w: ahead[w] * _COST_OF_A_HIT ** w[0].bit_count())
        for way in ways:
            (hits, ships), so_far = way, ahead[way]
            for cells, shift, each in starting.get(first, ()):
                if cells & hits == cells and (count := ships >> shift & _COUNT):
                    left, weight = hits ^ cells, each * count
                    following = left, ships - (1 << shift)
                    if following not in ahead:
                        ahead[following] = 0
                        if (next_first := left & -left) not in waiting:
                            waiting[next_first] = []
                            heappush(firsts, next_first)
                        waiting[next_first].append(following)
                    ahead[following] += so_far * weight
                    steps.append((way, weight, shift, following))
    return ahead, steps, cut
