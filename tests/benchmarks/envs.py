"""Steps a second with random players, beside OpenSpiel's if `open_spiel` is installed."""

import statistics
import time
from importlib.util import find_spec
from random import Random

import gymnasium
import numpy as np

from battleship.core import Board, Game, Rules
from battleship.envs import aec_env

ROUNDS, SECONDS = 7, 0.4
RNG = Random(0)


def open_spiel():
    """Its only tensor is the information state. Placing a ship is a step."""
    import pyspiel

    game = pyspiel.load_game("battleship", {"allow_repeated_shots": False, "num_shots": 100})
    while True:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            state.information_state_tensor()
            state.apply_action(RNG.choice(state.legal_actions()))
            steps += 1
        yield steps


def shooter():
    env = gymnasium.make("Battleship-v0")
    while True:
        (_, info), over, steps = env.reset(), False, 0
        while not over:
            _, _, over, _, info = env.step(RNG.choice(info["action_mask"].nonzero()[0]))
            steps += 1
        yield steps


def duel():
    env = aec_env()
    while True:
        env.reset()
        steps = 0
        while not (last := env.last())[2]:
            env.step(RNG.choice(np.flatnonzero(last[0]["action_mask"])))
            steps += 1
        yield steps


def core():
    """Each player keeps a view, as a client does."""
    rules = Rules()
    while True:
        game, steps = Game(rules), 0
        for seat in (0, 1):
            game.place(seat, Board.random(rules, RNG))
        views = [game.view(seat) for seat in (0, 1)]
        while turn := game.public.turn:
            cell = RNG.choice(views[turn.seat].unshot_cells(1 - turn.seat))
            for event in game.fire(turn.seat, [cell]):
                for view in views:
                    view.apply(event)
            steps += 1
        yield steps


def rate(games):
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < SECONDS:
        steps += next(games)
    return steps / spent


def main():
    rows = {"OpenSpiel": open_spiel()} if find_spec("pyspiel") else {}
    rows |= {"Battleship-v0": shooter(), "aec_env": duel(), "core": core()}
    rounds = [[rate(games) for games in rows.values()] for _ in range(ROUNDS)]
    print(f"Steps in a second of CPU, and against the first row: medians of {ROUNDS} turns")
    for column, name in enumerate(rows):
        times = statistics.median(each[column] / each[0] for each in rounds)
        print(
            f"{name:<15}{statistics.median(each[column] for each in rounds):>9,.0f}{times:>7.1f}x"
        )


if __name__ == "__main__":
    main()
