"""A bracket in which the best seeds meet as late as they can, and have the byes."""

from collections.abc import Sequence


def bracket(seeds: Sequence[str]) -> list[str | None]:
    """The places of the first round, from the top. None is the other half of a bye."""
    places = [0]
    while len(places) < len(seeds):
        places = [each for seed in places for each in (seed, 2 * len(places) - 1 - seed)]
    return [seeds[seed] if seed < len(seeds) else None for seed in places]


def pair(places: Sequence[str | None]) -> list[tuple[str | None, str | None]]:
    return list(zip(places[::2], places[1::2], strict=True))
