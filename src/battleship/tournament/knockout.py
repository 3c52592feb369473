"""A bracket in which the best seeds meet as late as they can, and have the byes."""

from collections.abc import Collection, Mapping, Sequence


def bracket(
    seeds: Sequence[str], apart: Mapping[str, Collection[str]] | None = None
) -> list[str | None]:
    """The places of the first round, from the top. None is the other half of a bye."""
    places = [0]
    while len(places) < len(seeds):
        places = [each for seed in places for each in (seed, 2 * len(places) - 1 - seed)]
    order = _in_opposite_halves(seeds, set(places[: len(places) // 2]), apart or {})
    return [order[seed] if seed < len(order) else None for seed in places]


def _in_opposite_halves(
    seeds: Sequence[str], top: Collection[int], apart: Mapping[str, Collection[str]]
) -> list[str]:
    """The lower seed of two changes places with the nearest that brings no others together."""
    order = list(seeds)
    half = {key: seed in top for seed, key in enumerate(seeds)}

    def suits(key: str, side: bool, leaving: str = "") -> bool:
        return all(half.get(other) != side or other == leaving for other in apart.get(key, ()))

    for key in reversed(seeds):
        side = half[key]
        if suits(key, side) or not suits(key, not side):
            continue
        at = order.index(key)
        for to in sorted(range(len(order)), key=lambda seed: (abs(seed - at), -seed)):
            if half[other := order[to]] != side and suits(other, side, key):
                order[at], order[to], half[key], half[other] = other, key, not side, side
                break
    return order


def pair(places: Sequence[str | None]) -> list[tuple[str | None, str | None]]:
    return list(zip(places[::2], places[1::2], strict=True))
