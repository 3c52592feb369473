from collections import Counter
from itertools import combinations

import pytest

from battleship.tournament.round_robin import rounds


@pytest.mark.parametrize("size", [2, 3, 4, 5, 8, 11, 30])
def test_everybody_meets_once_and_fires_first_half_the_time(size):
    players = list(range(size))
    schedule = list(rounds(players))
    pairs = [pair for round_ in schedule for pair in round_.pairs]
    assert sorted(tuple(sorted(pair)) for pair in pairs) == list(combinations(players, 2))
    for round_ in schedule:
        busy = [player for pair in round_.pairs for player in pair]
        assert sorted(busy + [round_.bye] * (size % 2)) == players
    first = Counter(pair[0] for pair in pairs)
    assert {first[player] for player in players} == {(size - 1) // 2, size // 2}


def test_nobody_to_meet():
    assert list(rounds([])) == list(rounds(["ann"])) == []
