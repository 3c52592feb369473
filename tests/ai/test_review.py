"""The review: its chances, whom it blames, and what it may know."""

from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from battleship.ai import LEVELS, Move
from battleship.ai.review.judging import review
from battleship.ai.review.luck import hidden
from battleship.ai.review.verdicts import conclude
from battleship.core.board import Board
from battleship.core.cells import Cell
from battleship.core.events import Result, Shot
from battleship.core.finished import FinishedGame
from battleship.core.review import Mistake
from battleship.core.rules import CLASSIC, Rules
from battleship.core.seats import Seat
from battleship.text import story as words
from tests.ai.exact import exact_chances
from tests.ai.habits import past_of
from tests.ai.practice import finished, start
from tests.benchmarks.computers import NAMES, game_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

FLEET = Board.parse("1:A0:H 2:A2:H 3:H7:H 4:A9:H 5:C4:H", CLASSIC)


def opening_with(cells, fleet=FLEET):
    """ann fires these, and then as `hard` does."""
    waiting = [Cell.parse(cell) for cell in cells.split()]

    def scripted(view, rng):
        return Move(1, [waiting.pop(0)]) if waiting else LEVELS["hard"].fire(view, rng)

    return review(finished(CLASSIC, [FLEET, fleet], [scripted, LEVELS["easy"].fire], Random(1)))


def anns(done):
    return [each for each in done.shots if each.shot.seat == 0]


@pytest.mark.parametrize(
    "rule_words",
    [
        "size=4x4 fleet=2,2,3",
        "size=5x5 fleet=1,2,3 touch=no shots=chain",
        "size=3x6 fleet=1,1,4 shots=salvo",
        "size=4x4 fleet=2,3 players=3 shots=2",
        *(
            f"{waters} tell={tell}"
            for tell in ("sunk", "ship", "hit")
            for waters in ("size=4x4 fleet=2,2,3", "size=4x5 fleet=1,2,3 touch=no shots=2")
        ),
        "paper size=3x4 fleet=2,3,3",
    ],
)
def test_on_a_small_board_the_chances_are_exact(rule_words):
    rules = Rules.parse(rule_words)
    done = review(game_of(rules, ["random"] * rules.players, Random(1)))
    for index, each in enumerate(done.shots):
        exact = exact_chances(done.before(index), each.shot.target)
        assert each.chance == pytest.approx(exact[rules.cells.index(each.shot.cell)], abs=1e-4)
        assert list(each.heat) == pytest.approx(100 * exact, abs=1)
        assert [heat == 100 for heat in each.heat] == list(exact > 1 - 1e-9)


@pytest.mark.parametrize(
    "rule_words",
    [
        "size=1x1 fleet=1",
        "size=1x26 fleet=1,2,9 touch=no",
        "size=3x3 fleet=3,3,3 shots=2",
        "size=5x7 fleet=" + ",".join("1" * 35),
        "size=4x9 fleet=9,4,2 players=4 shots=salvo",
        "russian",
        "shots=676",
        "paper",
        "boxed players=3",
        "tell=hit",
        "russian tell=hit",
        "size=26x26 tell=hit shots=200 fleet=" + ",".join("12345" * 7),
        "size=26x26 shots=400 fleet=" + ",".join("12345" * 7),
    ],
    ids=lambda rule_words: rule_words[:30],
)
def test_any_rules_can_be_reviewed_and_no_hit_was_impossible(rule_words):
    rules = Rules.parse(rule_words)
    done = review(game_of(rules, ["random", "hard", "easy", "easy"][: rules.players], Random(2)))
    for each in done.shots:
        assert 0 <= each.chance <= 1
        assert each.chance > 0 or each.shot.result is Result.MISS
        assert each.chance < 1 or each.shot.result is not Result.MISS
        assert not each.cost or each.chance < each.best_chance
        assert (each.heat[rules.cells.index(each.shot.cell)] == 100) == (each.chance == 1)
    for told in words.stories(done, me=0):
        assert 1 <= told.opening.count(".") <= 2
        assert "%" not in told.opening + told.closing


def test_a_shot_is_judged_without_the_fleet_or_later_shots():
    other = Board.parse("1:I0:H 2:J4:V 3:A7:H 4:F9:H 5:C4:H", CLASSIC)
    one, two = (anns(opening_with("E4 E5 G1 B5", fleet))[:4] for fleet in (FLEET, other))
    assert [replace(each, luck=0, costly=False) for each in one] == [
        replace(each, luck=0, costly=False) for each in two
    ]


def test_mistakes_are_named():
    done = opening_with("J1 I0 J0 E4 J9")
    corner, _, walled_in, hit, away, *rest = anns(done)
    assert (walled_in.mistake, walled_in.chance, walled_in.cost) == (Mistake.IMPOSSIBLE, 0, 1)
    assert words.explain(walled_in, done.names).startswith("No ship afloat could lie there.")
    assert words.explain(away, done.names, me=0).startswith("You left a wounded ship")
    assert words.explain(away, done.names).startswith("ann left a wounded ship")
    assert corner.mistake is Mistake.UNLIKELY
    assert (walled_in.costly, away.costly, hit.costly) == (True, True, False)
    assert not any(each.cost or each.mistake for each in (hit, *rest))


def test_a_shot_as_good_as_the_best_is_not_blamed():
    for cell in ("E4", "F4", "E5", "F5", "D4"):
        first = anns(opening_with(cell))[0]
        assert (first.cost, first.chance) == (0, pytest.approx(0.21, abs=0.01))


def test_skill_puts_the_levels_in_order():
    rng = Random(3)
    games = {name: [game_of(CLASSIC, [name] * 2, rng) for _ in range(3)] for name in NAMES}
    skills = [fmean(p.skill for game in games[n] for p in review(game).players) for n in NAMES]
    assert skills == sorted(set(skills))
    assert skills[-1] > 99


def test_finding_the_smallest_ship_at_once_is_great_luck_and_a_miss_a_little_bad():
    lucky, unlucky = anns(opening_with("A0")), anns(opening_with("J0"))
    assert lucky[0].luck > 5 > 0 > unlucky[0].luck > -1


def test_following_up_a_hit_is_hardly_expected_to_find_another_ship():
    hit = anns(opening_with("B4 C4 D4 E4"))[3]
    assert (hit.shot.result, hit.luck) == (Result.HIT, pytest.approx(1 - hit.chance, abs=0.08))


def test_a_fleet_on_the_rim_is_better_hidden_than_one_in_the_middle():
    middle = Board.parse("1:E2:H 2:D3:H 3:D4:H 4:D5:H 5:C6:H", CLASSIC)
    assert hidden(middle, CLASSIC) < 0.1 < 0.9 < hidden(FLEET, CLASSIC)


def test_a_game_with_no_shot_has_a_review():
    game = replace(game_of(CLASSIC, ["easy"] * 2, Random(4)), turns=[], fleets={})
    assert words.summary(review(game)) == ["ann fired no shot.", "bob fired no shot."]


def test_the_winner_is_compared_with_each_opponent_only_while_both_played():
    rules = Rules.parse("quick players=3")
    done = review(game_of(rules, ["easy"] * 3, Random(2)))
    for each in done.shots:
        each.cost, each.luck = 1, 0
    skill, luck = done.winners_edge()
    assert done.players[done.winner].shots > min(player.shots for player in done.players) + 4
    assert (skill, luck) == (pytest.approx(0, abs=1), 0)


@pytest.mark.parametrize("rule_words", ["classic", "size=26x26 players=8"])
def test_the_one_cell_that_a_wounded_ship_can_go_on_to_reads_100(rule_words):
    rules, opening = Rules.parse(rule_words), "A1 B1 A0"
    fleets = [Board.parse("1:H5:H 2:A2:H 3:H7:H 4:A9:H 5:A0:H", rules)] * rules.players
    game = start(rules, fleets)
    turns = []
    for cell in [*opening.split(), "B0"]:
        turns.append([e for e in game.fire(0, [Cell.parse(cell)], 1) if isinstance(e, Shot)])
        while (seat := game.public.turn.seat) != 0:
            game.fire(seat, [game.view(seat).unshot_cells(0)[-1]], 0)
    names = tuple("abcdefgh"[: rules.players])
    last = review(FinishedGame(rules, names, dict(enumerate(fleets)), turns, None)).shots[-1]
    assert (last.chance, last.heat[1], last.heat.count(100)) == (1, 100, 1)


def test_only_a_certainty_is_worded_as_one():
    worded = [words.percent(chance) for chance in (0, 0.005, 0.994, 0.999, 1)]
    assert worded == ["0%", "under 1%", "99%", "over 99%", "100%"]


@pytest.mark.parametrize("seed", range(4))
def test_a_story_has_the_three_costliest_shots_worst_first_by_the_players_own_count(seed):
    done = review(game_of(CLASSIC, ["medium", "easy"], Random(seed)))
    mine, theirs = words.stories(done, me=1)
    assert (mine.seat, mine.opening[:4], theirs.opening[:4]) == (1, "You ", "ann ")
    own = [each for each in done.shots if each.shot.seat == 1]
    told = [done.shots[index] for index in mine.lessons]
    assert [each.cost for each in told] == sorted((each.cost for each in own), reverse=True)[:3]
    assert sum(each.costly for each in own) == 3
    for each, lesson in zip(told, mine.lessons.values(), strict=True):
        assert lesson.startswith(f"Shot {own.index(each) + 1} at {each.shot.cell} ")
        assert f"{each.best} was better" in lesson


@pytest.mark.parametrize(
    ("winner", "cost", "luck", "opening"),
    [
        (0, 0, 0, "You won. No shot was wasted."),
        (1, 0, -0.1, "You lost. You were a little unlucky, and no shot was wasted."),
        (1, 0.5, 0, "You lost, and bob aimed better. Three shots cost you most."),
        (
            0,
            0.5,
            1,
            "You won, though bob aimed better. You were very lucky, but three shots cost you most.",
        ),
    ],
)
def test_a_story_opens_with_aim_and_luck_in_words(winner, cost, luck, opening):
    game = replace(game_of(CLASSIC, ["hard"] * 2, Random(5)), winner=winner)
    shots = [
        replace(each, cost=cost * (mine := each.shot.seat == 0), luck=luck * mine, costly=False)
        for each in review(game).shots
    ]
    assert words.story(conclude(game, shots, {}), 0, me=0).opening == opening


def test_a_lucky_player_is_not_called_unlucky_because_the_opponent_was_luckier():
    game = replace(game_of(CLASSIC, ["hard"] * 2, Random(5)), winner=1)
    shots = [replace(each, cost=0, luck=0.1 + each.shot.seat) for each in review(game).shots]
    opening = words.story(conclude(game, shots, {}), 0, me=0).opening
    assert opening == "You lost. Luck favoured bob, and no shot was wasted."


def against_expert(past, seed):
    fire = LEVELS["expert"].knowing(past_of(past)).fire
    game = finished(CLASSIC, [FLEET, FLEET], [fire, LEVELS["random"].fire], Random(seed))
    return review(replace(game, seats=[Seat("ann", "ann", level="expert"), Seat("bob", "bob")]))


def test_a_layout_that_expert_has_learnt_is_called_neither_luck_nor_well_hidden():
    mine, experts = words.stories(against_expert([FLEET] * 3, 1), me=1)
    assert mine.opening.startswith(
        "ann has learnt your layout from earlier games, and sank your fleet in 17 shots."
    )
    assert (mine.predictable, len(mine.lessons)) == (True, 3)
    assert mine.closing.startswith("You fired 16 shots") and mine.closing.count(".") == 1  # noqa: PT018
    assert (experts.opening, experts.lessons) == ("ann won, and had learnt your layout.", {})


@pytest.mark.parametrize("seed", range(3))
def test_expert_is_not_said_to_have_learnt_a_layout_that_it_has_never_seen(seed):
    mine, _ = words.stories(against_expert([], seed), me=1)
    assert mine.opening.startswith("You lost. ")
    assert mine.closing.endswith("ann studies your habits.")
