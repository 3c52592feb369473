"""One Swiss round, as the cheapest perfect matching of the players."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True, slots=True)
class Player:
    key: str
    points: int = 0
    met: Sequence[str] = ()
    had_bye: bool = False
    first_shots: int = 0


# What a round should avoid, the worst first. No amount of one outweighs the one before it.
_REPEAT = 10**28
_BYE_UNPLAYED = 10**21
_BYE_POINTS = 10**14
_UNEQUAL = 10**7
_FIRST_SHOTS = 1
_MORE_THAN_ANY = 1000 * _REPEAT


def can_pair(players: Collection[Player]) -> bool:
    """Nobody has two byes, so an odd number who have all had one can go no further."""
    return len(players) >= 2 and (len(players) % 2 == 0 or not all(p.had_bye for p in players))


def pair(players: Sequence[Player]) -> list[tuple[str, str | None]]:
    """The leaders' pair comes first, and any bye last. The order given breaks ties."""
    order = sorted(players, key=lambda player: -player.points)
    # Neighbours in the order are nearly always enough, and far quicker than everybody.
    near = 2 * max(len(player.met) for player in order) + 8
    pairs = _match(order, near)
    met = {player.key: player.met for player in order}
    if near < len(order) and any(other in met[one] for one, other in pairs):
        return _match(order, len(order))
    return pairs


def _match(order: Sequence[Player], near: int) -> list[tuple[str, str | None]]:
    import rustworkx  # it is slow to load, and most servers never need it

    bye = len(order)
    costs = {
        (one, other): _cost(order[one], order[other])
        for one, other in combinations(range(bye), 2)
        if other - one <= near
    }
    if bye % 2:
        costs |= {(n, bye): _bye_cost(each) for n, each in enumerate(order) if not each.had_bye}
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list([(*e, _MORE_THAN_ANY - cost) for e, cost in costs.items()])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    ends = sorted(map(sorted, matched), key=lambda both: (both[1] == bye, both[0]))
    return [(order[one].key, None if other == bye else order[other].key) for one, other in ends]


def _cost(one: Player, other: Player) -> int:
    # If both are owed the first shot, or both the second, one of them goes without.
    both_owed = max(one.first_shots * other.first_shots, 0)
    return (
        _REPEAT * one.met.count(other.key) ** 2
        + _UNEQUAL * (one.points - other.points) ** 2
        + _FIRST_SHOTS * both_owed
    )


def _bye_cost(player: Player) -> int:
    """A latecomer has the lowest score, but has come to play."""
    return _BYE_UNPLAYED * (not player.met) + _BYE_POINTS * player.points
