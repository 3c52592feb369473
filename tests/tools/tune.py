"""Make the weights of `hard`: python -m tests.tools.tune src/battleship/ai/weights.json

Proximal policy optimisation on uniformly random classic fleets. A game's length is nearly all
luck, which would drown the small differences between good shots. So a critic learns how many
misses a position has to come, a second network learns how much of each surprise was the luck of
the shot (whose odds are known), and the policy learns from what is left.
"""

import argparse
import json
from itertools import pairwise
from pathlib import Path
from random import Random
from types import SimpleNamespace

import numpy as np

from battleship.ai.features import candidates
from battleship.ai.network import activations, scores
from battleship.ai.odds import Positions, chart_for, weigh
from battleship.core.board import Board
from battleship.core.rules import CLASSIC
from battleship.core.view import HIT, MISS, SUNK, UNSHOT

CHART = chart_for(CLASSIC)
GAMES_A_ROUND = 256
STEPS_A_ROUND = 8
CRITIC_PASSES = 2
WARM_UP = 25  # rounds in which only the critics learn
TRACE = 0.9  # how far a shot answers for later surprises
CLIP = 0.2
MISSES = 10  # the critics' unit, which keeps their outputs near 1


class Learner:
    """A network, with Adam to train it."""

    def __init__(self, sizes, rng):
        self.layers = [
            (rng.normal(0, (2 / a) ** 0.5, (a, b)).astype(np.float32), np.zeros(b, np.float32))
            for a, b in pairwise(sizes)
        ]
        self.layers[-1][0][:] *= 0.1
        self.moments = [[np.zeros((2, *p.shape), np.float32) for p in l_] for l_ in self.layers]
        self.steps = 0

    def __call__(self, inputs):
        return activations(self.layers, inputs)[-1]

    def descend(self, values, slope, rate):
        """One step, given the activations and the loss's slope at the outputs."""
        self.steps += 1
        rate *= (1 - 0.995**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        slope = slope.astype(np.float32)
        for depth in reversed(range(len(self.layers))):
            gradients = values[depth].T @ slope, slope.sum(axis=0)
            if depth:
                slope = (slope @ self.layers[depth][0].T) * (values[depth] > 0)
            parts = zip(self.layers[depth], gradients, self.moments[depth], strict=True)
            for parameter, gradient, (mean, square) in parts:
                mean += 0.1 * (gradient - mean)
                square += 0.005 * (gradient**2 - square)
                parameter -= rate * mean / (np.sqrt(square) + 1e-8)

    def fit(self, inputs, mix, targets, rate, rng):
        """Least squares, for the outputs summed with the weights in `mix`."""
        for _ in range(CRITIC_PASSES):
            for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // 512 + 1):
                values = activations(self.layers, inputs[batch])
                error = (values[-1] * mix[batch]).sum(axis=1) - targets[batch]
                self.descend(values, error[:, None] * mix[batch] / len(batch), rate)


def log_softmax(logits, sizes):
    """Within each run of `sizes` logits."""
    starts = sizes.cumsum() - sizes
    logits = logits - np.maximum.reduceat(logits, starts).repeat(sizes)
    return logits - np.log(np.add.reduceat(np.exp(logits), starts)).repeat(sizes)


def summary(odds, found, sizes):
    """What the critic sees of each position."""
    starts = sizes.cumsum() - sizes
    density = CHART.spread(odds.untouched).reshape(len(CHART.lengths), -1, len(sizes))
    untouched = odds.untouched.sum(axis=(1, 2))
    row, col = np.divmod(np.arange(CHART.side**2), CHART.side)
    colours = np.array([(row + col) % 2 == colour for colour in (0, 1)], np.float32)
    live = (density > 0).astype(np.float32)
    return np.vstack(
        [
            odds.afloat,
            untouched,
            untouched * (odds.untouched > 0).sum(axis=(1, 2)) / 100,
            untouched * live.sum(axis=1) / 50,
            untouched * (colours @ live).min(axis=1) / 25,
            untouched**3 / ((density**2).sum(axis=1) + 1e-6) / 20,
            (odds.wounded > 0).sum(axis=(1, 2)) / 8,
            (odds.wounded**2).sum(axis=(1, 2)),
            odds.sinking.sum(axis=(1, 2)),
            odds.hits.sum(axis=(0, 1)) / 4,
            np.maximum.reduceat(found.chance, starts),
        ],
        dtype=np.float32,
    ).T


def play(choose, boards):
    """Sink every fleet, all in step. Returns a record of each volley of shots."""
    ships = np.array([list(board.grid()) for board in boards], np.uint8).T
    marks = np.full(ships.shape, UNSHOT, np.uint8)
    lengths = np.array([0, *CLASSIC.lengths.values()])
    has_length = (CHART.lengths[:, None] == lengths).astype(np.float32)
    unhit = np.tile(lengths[:, None], len(boards))
    games = np.arange(len(boards))
    volleys = []
    while len(games):
        grid = marks.reshape(CHART.side, CHART.side, -1)
        afloat = (has_length @ (unhit > 0)).astype(int)
        odds = weigh(Positions(CLASSIC, grid, afloat, [()] * len(games)))
        found = candidates(odds)
        sizes = np.bincount(found.position)
        chosen, log_chance = choose(found, sizes)
        cell, each = found.cell[chosen], np.arange(len(games))
        ship = ships[cell, each]
        hit = ship > 0
        unhit[ship, each] -= hit
        sunk = hit & (unhit[ship, each] == 0)
        marks[cell, each] = np.where(hit, HIT, MISS)
        marks[(ships == ship) & sunk] = SUNK
        sinking = CHART.spread(odds.sinking)[:, *np.divmod(cell, CHART.side), each]
        luck = np.vstack([hit - found.chance[chosen], has_length[:, ship] * sunk - sinking])
        volleys.append(
            {
                "game": games,
                "missed": ~hit,
                "luck": luck.T,
                "summary": summary(odds, found, sizes),
                "shot": found.features[chosen],
                "features": np.ascontiguousarray(found.features),
                "sizes": sizes,
                "choice": chosen - (sizes.cumsum() - sizes),
                "log_chance": log_chance,
            }
        )
        going = unhit.any(axis=0)
        games = games[going]
        ships, marks, unhit = (array.compress(going, axis=1) for array in (ships, marks, unhit))
    shots = SimpleNamespace(
        **{key: np.concatenate([v[key] for v in volleys]) for key in volleys[0]}
    )
    shots.turn = np.arange(len(volleys)).repeat([len(volley["game"]) for volley in volleys])
    return shots


def judge(shots, critic, luck_critic, rate, rng):
    """How many misses each shot saved, as far as luck does not explain it. Trains the critics."""
    expected = critic(shots.summary)[:, 0]
    when = (shots.turn, shots.game)
    table = np.zeros((shots.turn.max() + 2, shots.game.max() + 1), np.float32)
    table[when] = expected
    surprise = shots.missed / MISSES + table[shots.turn + 1, shots.game] - expected
    situation = np.hstack([shots.summary, shots.shot])
    table[when] = surprise - (luck_critic(situation) * shots.luck).sum(axis=1)
    for turn in reversed(range(len(table) - 1)):
        table[turn] += TRACE * table[turn + 1]
    critic.fit(shots.summary, np.ones((len(expected), 1)), expected + table[when], rate, rng)
    luck_critic.fit(situation, shots.luck, surprise, rate, rng)
    return -MISSES * (table[when] - table[when].mean())


def improve(policy, shots, saved, rate, curiosity, rng):
    starts = shots.sizes.cumsum() - shots.sizes
    for batch in np.array_split(rng.permutation(np.flatnonzero(shots.sizes > 1)), STEPS_A_ROUND):
        sizes = shots.sizes[batch]
        first = sizes.cumsum() - sizes
        rows = (starts[batch] - first).repeat(sizes) + np.arange(sizes.sum())
        values = activations(policy.layers, shots.features[rows])
        logs = log_softmax(values[-1][:, 0], sizes)
        chances, chosen = np.exp(logs), first + shots.choice[batch]
        ratio = np.exp(logs[chosen] - shots.log_chance[batch])
        push = saved[batch] * ratio * ((ratio - 1) * np.sign(saved[batch]) < CLIP)
        entropy = -np.add.reduceat(chances * logs, first)
        slope = chances * (push.repeat(sizes) + curiosity * (logs + entropy.repeat(sizes)))
        slope[chosen] -= push
        policy.descend(values, slope[:, None] / len(batch), rate)


def tune(rounds, seed, report=print):
    rng = np.random.default_rng(seed)
    fleets = Random(f"tuning {seed}")

    def likeliest(found, sizes):
        return np.lexsort((-found.chance, found.position))[sizes.cumsum() - sizes], found.chance

    def explore(found, sizes):
        logs = log_softmax(scores(policy.layers, found.features), sizes)
        draws = logs + rng.gumbel(size=len(logs))
        best = np.maximum.reduceat(draws, sizes.cumsum() - sizes)
        chosen = np.flatnonzero(draws == best.repeat(sizes))
        return chosen, logs[chosen]

    sample = play(likeliest, [Board.random(CLASSIC, fleets)])
    features, summaries = sample.features.shape[1], sample.summary.shape[1]
    policy = Learner([features, 32, 16, 1], rng)
    # Start as a shooter that prefers likely cells, by a path from the first feature to the score.
    for weights, _ in policy.layers:
        weights[:, 0] *= weights.shape[1] == 1
        weights[0, 0] = 2.2
    critic = Learner([summaries, 64, 32, 1], rng)
    luck_critic = Learner([summaries + features, 64, 32, sample.luck.shape[1]], rng)
    lengths = []
    for done in range(rounds):
        left = 1 - done / rounds
        shots = play(explore, [Board.random(CLASSIC, fleets) for _ in range(GAMES_A_ROUND)])
        saved = judge(shots, critic, luck_critic, 2e-3 * left + 1e-4, rng)
        if done >= WARM_UP:
            improve(policy, shots, saved, 3e-3 * left, 0.01 * left**2, rng)
        luck = (luck_critic(np.hstack([shots.summary, shots.shot])) * shots.luck).sum()
        lengths.append(np.array([len(saved), len(saved) - MISSES * luck]) / GAMES_A_ROUND)
        if (done + 1) % 25 == 0:
            raw, fair = np.mean(lengths[-25:], axis=0)
            report(
                f"round {done + 1}: {raw:.2f} shots, {fair:.2f} without luck; "
                f"noise {saved.std():.2f}, entropy {-shots.log_chance.mean():.2f}"
            )
    return policy.layers


def format_layers(layers):
    def numbers(row):
        return json.dumps([round(float(number), 4) for number in row])

    texts = [
        '{"weights": [\n' + ",\n".join(map(numbers, weights)) + f'],\n"biases": {numbers(biases)}}}'
        for weights, biases in layers
    ]
    return "[" + ",\n".join(texts) + "]\n"


def main():
    parser = argparse.ArgumentParser(description="Make the weights of the hard opponent.")
    parser.add_argument("output", type=Path)
    parser.add_argument("--rounds", type=int, default=600, help=f"of {GAMES_A_ROUND} games")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.output.write_text(format_layers(tune(options.rounds, options.seed)))


if __name__ == "__main__":
    main()
