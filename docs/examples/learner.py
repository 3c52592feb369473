"""Learns in a few seconds where ships are likely to be, and then plays as a bot."""

import sys
from pathlib import Path

import gymnasium
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from battleship.client import run_bot
from battleship.envs import observe

SAVED = Path("learner.npz")


def features(planes):
    """For each cell, the open, missed and hit cells within three steps along its row and column."""
    around = sliding_window_view(np.pad(planes[:3], [(0, 0), (3, 3), (3, 3)]), (7, 7), (1, 2))
    cross = np.concatenate([around[..., 3, :], around[..., :, 3]], axis=-1)
    return cross.transpose(1, 2, 0, 3).reshape(-1, 42)


def choose(planes, first, last):
    """The open cell that a network with one hidden layer likes best."""
    scores = np.maximum(features(planes) @ first, 0) @ last
    return np.argmax(np.where(planes[0].ravel(), scores, -np.inf))


def train(episodes):
    env, rng = gymnasium.make("Battleship-v0"), np.random.default_rng(0)
    first, last = rng.normal(0, 0.3, (42, 32)), rng.normal(0, 0.3, 32)
    for episode in range(episodes):
        (planes, info), over = env.reset(seed=episode), False
        rate = 0.03 * (1 - episode / episodes)
        while not over:
            explore = rng.random() < 0.15
            open_cells = np.flatnonzero(info["action_mask"])
            action = rng.choice(open_cells) if explore else choose(planes, first, last)
            seen = features(planes)[action]
            planes, _, over, _, info = env.step(action)
            hidden = np.maximum(seen @ first, 0)
            nudge = rate * (info["hits"] - 1 / (1 + np.exp(-hidden @ last)))
            first += nudge * np.outer(seen, last * (hidden > 0))
            last += nudge * hidden
    np.savez(SAVED, first, last)


if sys.argv[1:2] == ["train"]:
    train(int(sys.argv[2]))
else:
    weights = list(np.load(SAVED).values())
    run_bot(lambda view: view.rules.cells[choose(observe(view), *weights)], "learner", vs="easy")
