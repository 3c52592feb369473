"""The script that makes the weights still fits the opponent that reads them."""

from random import Random

import numpy as np
import pytest

from battleship.ai.network import activations, parse_layers, scores, tuned_layers
from battleship.core.board import Board
from battleship.core.rules import CLASSIC
from tests.tools import tune


def test_a_short_run_makes_weights_shaped_like_those_shipped(monkeypatch):
    monkeypatch.setattr(tune, "GAMES_A_ROUND", 8)
    monkeypatch.setattr(tune, "WARM_UP", 1)
    untuned, tuned = (parse_layers(tune.format_layers(tune.tune(n, seed=1))) for n in (1, 3))
    for before, after, shipped in zip(untuned, tuned, tuned_layers(), strict=True):
        assert [part.shape for part in after] == [part.shape for part in shipped]
        assert np.isfinite(after[0]).all()
        assert not np.array_equal(before[0], after[0])


def test_a_learner_learns():
    rng = np.random.default_rng(1)
    inputs = rng.normal(size=(512, 2)).astype(np.float32)
    targets = abs(inputs[:, 0]) - inputs[:, 1]
    learner = tune.Learner([2, 16, 1], rng)
    for _ in range(200):
        learner.fit(inputs, np.ones((512, 1)), targets, 0.02, rng)
    assert activations(learner.layers, inputs)[-1][:, 0] == pytest.approx(targets, abs=0.2)


def test_the_shipped_weights_are_not_stale():
    """Weights tuned for other features would cost many shots. The benchmark has the fine figure."""

    def best(found, sizes):
        score = scores(tuned_layers(), found.features)
        return np.lexsort((-score, found.position))[sizes.cumsum() - sizes], score

    rng = Random("test")
    shots = tune.play(best, [Board.random(CLASSIC, rng) for _ in range(500)])
    assert len(shots.game) / 500 < 45
