"""What every level promises, under any rules."""

import pickle
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from openskill.models import PlackettLuce

from battleship.ai import LEVELS, find_level
from battleship.core.board import Board
from battleship.core.errors import BadRules, Malformed
from battleship.core.rules import CLASSIC, PRESETS, Rules
from battleship.core.tell_rules import TELL_RULES
from tests.ai.practice import LARGEST, start, views
from tests.benchmarks.computers import fit_skills

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
FIXED = {name: level for name, level in LEVELS.items() if not level.learns}
every_level = pytest.mark.parametrize("level", FIXED.values(), ids=FIXED)

ODD_RULES = [
    "size=1x1 fleet=1",
    "size=1x26 fleet=1,2,9 touch=no",
    "size=26x1 fleet=26",
    "size=3x3 fleet=3,3,3 shots=2",
    "size=5x7 fleet=" + ",".join("1" * 35),
    "size=4x9 fleet=9,4,2 players=8 shots=salvo",
    "russian players=3",
    "shots=676",
    "size=26x26 shots=salvo touch=no fleet=" + ",".join("12345" * 7),
    "size=26x26 shots=200 fleet=" + ",".join(["26"] * 13),
    f"{LARGEST} shots=300",
    "tell=hit players=3",
    *(f"{LARGEST} shots=100 tell={tell}" for tell in ("sunk", "ship", "hit")),
]


@st.composite
def any_rules(draw):
    rows, cols = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    fleet = draw(st.lists(st.integers(1, max(rows, cols)), min_size=1, max_size=6))
    try:
        return Rules.parse(
            f"size={rows}x{cols} fleet={','.join(map(str, fleet))}"
            f" shots={draw(st.sampled_from([1, 3, 20, 'salvo', 'chain']))}"
            f" touch={draw(st.sampled_from(['yes', 'no']))} players={draw(st.integers(2, 4))}"
            f" tell={draw(st.sampled_from(list(TELL_RULES)))}"
        )
    except BadRules:
        reject()


def play_out(rules, levels, rng):
    """The referee raises at any illegal fleet or move."""
    game = start(rules, [level.place(rules, rng) for level in levels])
    seen = list(views(game, [level.fire for level in levels], rng))
    assert game.public.outcome.winner is not None
    return seen


@every_level
@pytest.mark.parametrize("words", [*PRESETS, *ODD_RULES], ids=lambda words: words[:40])
def test_plays_a_legal_game(level, words):
    rules = Rules.parse(words)
    play_out(rules, [level] * rules.players, Random(1))


@settings(max_examples=60)
@given(any_rules(), st.permutations(list(LEVELS.values())), st.integers())
def test_any_mix_of_levels_plays_a_legal_game_under_any_rules(rules, levels, seed):
    play_out(rules, levels[: rules.players], Random(seed))


@every_level
def test_a_move_depends_only_on_the_view_and_the_random_source(level):
    seen = [view for view, _ in play_out(Rules.parse("salvo"), [level] * 2, Random(2))]
    before = pickle.dumps(seen)
    moves = [level.fire(view, Random(3)) for view in seen]
    assert pickle.dumps(seen) == before
    # Another process, taking the turns in another order, would do the same.
    assert [level.fire(view, Random(3)) for view in pickle.loads(before)[::-1]] == moves[::-1]
    assert {type(n) for move in moves for cell in move.cells for n in cell} == {int}


@every_level
def test_openings_and_fleets_vary(level):
    view = start(CLASSIC, [Board.random(CLASSIC, Random(4))] * 2).view(0)
    openings = Counter(level.fire(view, Random(seed)).cells[0] for seed in range(40))
    assert max(openings.values()) < 20
    assert len({level.place(CLASSIC, Random(seed)) for seed in range(10)}) == 10


def test_only_a_move_by_hard_loads_numpy():
    script = """if True:
        import random, sys
        from battleship.ai import LEVELS
        from battleship.core.game import Game
        from battleship.core.rules import CLASSIC
        for level in list(LEVELS.values())[:4]:
            game, rng = Game(CLASSIC), random.Random(0)
            for seat in (0, 1):
                game.place(seat, level.place(CLASSIC, rng))
            assert "numpy" not in sys.modules
            level.fire(game.view(0), rng)
            assert ("numpy" in sys.modules) == level.thinks
    """
    subprocess.run([sys.executable, "-c", script], check=True)


def test_levels_are_found_by_name():
    assert find_level("HARD") is LEVELS["hard"]
    with pytest.raises(Malformed, match=r"brutal.* there are random, easy, medium, hard"):
        find_level("brutal")


def test_skill_rises_with_the_level():
    skills = [level.skill for level in LEVELS.values()]
    assert skills == sorted(set(skills))
    assert LEVELS["medium"].skill == 25


def test_a_fitted_skill_is_one_that_openskill_would_not_move():
    model = PlackettLuce()
    skills = fit_skills({("hard", "medium"): 7500, ("medium", "hard"): 2500})

    def rate(*names):
        return model.rate([[model.rating(skills[name], sigma=0.1)] for name in names])

    gain = rate("hard", "medium")[0][0].mu - skills["hard"]
    loss = skills["hard"] - rate("medium", "hard")[1][0].mu
    assert loss / gain == pytest.approx(3, rel=0.01)
