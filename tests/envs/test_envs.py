"""The environments, by their libraries' own checks and against the referee."""

import shlex
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

from battleship.core import BadBoard, BadRules, Board, Game, Rules
from battleship.core.tell_rules import TELL_RULES
from battleship.envs import aec_env, observe
from tests.arena.running import arena
from tests.docs_examples import ROOT
from tests.harness.players import FLEET

RULES = [
    *("", "russian", "salvo size=6x8 fleet=1,2,3", "shots=chain", "shots=4 size=3x3 fleet=2"),
    *(f"tell={tell}" for tell in TELL_RULES),
]
SHIP_CELLS = [index for index, ship in enumerate(FLEET) if ship != "0"]


def make(**options):
    return gymnasium.make("Battleship-v0", **options)


def play(env, seed):
    """At random. Returns each agent's reward, and its last observation."""
    env.reset(seed=seed)
    rng, results = np.random.default_rng(seed), {}
    for agent in env.agent_iter():
        seen, reward, over, _, _ = env.last()
        assert env.observation_space(agent).contains(seen)
        results[agent] = reward, seen["observation"]
        env.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))
    return results


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", RULES)
def test_gymnasiums_check(rules):
    check_env(make(rules=rules).unwrapped)


@pytest.mark.parametrize("rules", RULES)
def test_pettingzoos_checks(rules):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # it advises against the masks of all but its own games
        api_test(aec_env(rules), num_cycles=150)
        seed_test(lambda: aec_env(rules), num_cycles=30)


def test_rendering(capsys):
    render_test(lambda render_mode=None: aec_env(render_mode=render_mode))
    assert "player_1" in capsys.readouterr().out
    env = make(fleets=[FLEET], render_mode="ansi")
    env.reset()
    env.step(SHIP_CELLS[0])
    picture = env.render()
    assert (picture.count("X"), picture.count("target")) == (1, 1)


@pytest.mark.parametrize("rules", RULES)
def test_an_episode_costs_its_shots(rules):
    env, rules = make(rules=rules), Rules.parse(rules)
    (_, info), rewards, hits, over = env.reset(seed=1), [], 0, False
    while not over:
        assert (env.unwrapped.action_masks() == info["action_mask"]).all()
        _, reward, over, cut_short, info = env.step(env.action_space.sample(info["action_mask"]))
        rewards, hits = [*rewards, reward], hits + info["hits"]
        assert not cut_short
    assert hits == sum(rules.lengths.values())
    assert -sum(rewards) == len(rules.cells) - info["action_mask"].sum()


@pytest.mark.parametrize(
    ("tell", "sunk", "named"),
    [("cells", 2, [2, 0]), ("sunk", 1, [1, 0]), ("ship", 2, [2, 1]), ("hit", 0, [0, 0])],
)
def test_the_observation_has_what_the_rule_tells_and_is_a_bots_own(tell, sunk, named):
    rules = Rules.parse(f"tell={tell}")
    env, game = make(rules=rules), Game(rules)
    env.reset(options={"fleet": FLEET})
    for seat in (0, 1):
        game.place(seat, Board.parse(FLEET, rules))
    for index in (*(i for i in SHIP_CELLS if FLEET[i] == "1"), FLEET.index("2"), 99):
        planes, *_ = env.step(index)
        for seat in (0, 1):
            game.fire(seat, [rules.cells[index]])
    assert planes.sum(axis=(1, 2)).tolist() == [96, 1, 3 - sunk, sunk, *named, 0, 0, 0]
    assert (observe(game.view(0)) == planes).all()


def test_a_repeated_shot_changes_nothing_and_cannot_go_on_for_ever():
    env = make()
    env.reset(seed=0)
    first, *rest = (env.step(7) for _ in range(101))
    assert all((step[0] == first[0]).all() and step[1] == -1 for step in rest)
    assert [step[3] for step in rest] == [False] * 99 + [True]


def test_chosen_fleets():
    for fleets in ([FLEET], lambda rules, rng: Board.parse(FLEET, rules)):
        env = make(fleets=fleets)
        env.reset()
        assert [env.step(index)[2] for index in SHIP_CELLS] == [False] * 16 + [True]
    assert make(fleets="hard").reset(seed=0)[1]["action_mask"].all()
    with pytest.raises(BadBoard):
        make(fleets=["0" * 100])
    with pytest.raises(BadRules, match="two players"):
        aec_env("players=3")


@pytest.mark.parametrize("rules", [*RULES, "size=3x3 fleet=2,3,3"])
def test_a_duel_is_won_by_sinking_a_whole_legal_fleet(rules):
    cells = sum(Rules.parse(rules).lengths.values())
    for seed in range(4):
        (lost, seen), (won, _) = sorted(play(aec_env(rules), seed).values(), key=lambda r: r[0])
        own = seen[len(seen) // 2 :]
        assert (lost, won) == (-1, 1)
        assert own[4:].sum() == own[3].sum() == (own[4:].sum(axis=0) * own[3]).sum() == cells


def test_an_agent_sees_nothing_of_the_other_fleet():
    def seen_after(bows):
        env = aec_env()
        env.reset()
        for bow in bows:
            env.step(bow)
        return env.agent_selection, *(part.tolist() for part in env.last()[0].values())

    assert seen_after([0, 10, 20, 30, 40]) == seen_after([100, 101, 102, 103, 104])


def test_a_forbidden_action_loses_a_duel():
    env = aec_env()
    env.reset()
    env.step(9)  # a ship of 2 cannot lie across from the last column
    assert (env.rewards["player_0"], env.terminations["player_1"]) == (-1, True)


def test_the_manuals_learner_learns_and_enters_the_arena(tmp_path, monkeypatch):
    example = ROOT / "docs/examples/learner.py"
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, example, "train", "150"], check=True)
    results = arena(
        shlex.join([sys.executable, str(example)]), "easy", "--range", "--seed", 1, games=20
    )
    assert results["faults"] == []
    assert results["bots"][0]["mean_shots"] < 60
