"""The best way to put things in pairs, by criteria of which each outweighs all that follow."""

from collections.abc import Mapping, Sequence

Edge = tuple[int, int]
_BITS = 120  # the library works in 128


def cheapest(costs: Mapping[Edge, Sequence[int]]) -> list[Edge]:
    """As many of the edges as possible with no end in common, in order. The lower end is first."""
    import rustworkx  # it is slow to load, and most servers never need it

    if not costs:
        return []
    nodes = sorted({end for edge in costs for end in edge})
    place = {node: at for at, node in enumerate(nodes)}
    totals = [0] * len(costs)
    # Each criterion is a digit, in a base so large that the sum of a whole matching never carries.
    for digits in zip(*costs.values(), strict=True):
        if (base := ((most := max(digits)) - min(digits)) * (len(nodes) // 2) + 1) > 1:
            totals = [t * base + most - digit for t, digit in zip(totals, digits, strict=True)]
    excess = max(max(totals).bit_length() - _BITS, 0)
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(
        [(place[a], place[b], (t >> excess) + 1) for (a, b), t in zip(costs, totals, strict=True)]
    )
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return sorted((nodes[min(ends)], nodes[max(ends)]) for ends in matched)
