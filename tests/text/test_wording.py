import pytest

from battleship.core import Out, Rules
from battleship.text import wording
from tests.core.tables import cells, started

NAMES = ["al", "bo", "cy"]


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ("classic", "10x10, 1 shot a turn, ships may touch, 60 s a turn"),
        ("salvo clock=off", "10x10, a shot for each ship afloat, ships may touch, no clock"),
        ("russian size=9x12", "9x12, fire again on a hit, ships may not touch, 60 s a turn"),
    ],
)
def test_rules(words, sentence):
    assert wording.describe_rules(Rules.parse(words)) == sentence


def test_a_fleet():
    assert wording.describe_fleet(Rules.parse("fleet=1,Ark:4")) == [
        "Dinghy (1)  1 cell",
        "Ark (2)     4 cells",
    ]


@pytest.mark.parametrize(
    ("players", "viewer", "cell", "sentence"),
    [
        (2, 0, "C2", "You fire at C2: miss."),
        (2, 1, "A1", "al fires at A1: hit!"),
        (2, 0, "A0", "You fire at A0: hit, and bo's Dinghy is sunk!"),
        (3, 1, "A0", "al fires at your A0: hit, and your Dinghy is sunk!"),
        (3, None, "C2", "al fires at bo's C2: miss."),
    ],
)
def test_a_shot(players, viewer, cell, sentence):
    game = started(f"players={players}")
    shot, *_ = game.fire(0, cells(cell), 1)
    assert wording.describe_shot(shot, game.view(viewer), NAMES[:players]) == sentence


def test_a_player_going_out():
    view = started("players=3").view(0)
    assert (
        wording.describe_out(Out(0, "timeout"), view, NAMES) == "You are out: you ran out of time."
    )
    assert wording.describe_out(Out(1, "sunk"), view, NAMES) == "bo is out: they lost every ship."


@pytest.mark.parametrize(
    ("players", "forfeits", "viewer", "sentence"),
    [
        (2, [([1], "resigned")], 0, "You win: bo resigned."),
        (2, [([1], "resigned")], 1, "You lose: you resigned. al wins."),
        (2, [([0], "refusals")], None, "bo wins: al sent too many bad replies."),
        (2, [([0, 1], "timeout")], 0, "Nobody wins: everybody ran out of time."),
        (2, [([0, 1], "aborted")], 0, "Nobody wins: the game was aborted."),
        (3, [([0], "left"), ([1], "timeout")], 0, "You lose: you left. cy wins."),
        (3, [([0], "left"), ([1], "resigned")], 2, "You win: the last opponent resigned."),
    ],
)
def test_the_outcome(players, forfeits, viewer, sentence):
    game = started(f"players={players}")
    for seats, reason in forfeits:
        game.forfeit(seats, reason)
    view = game.view(viewer)
    assert wording.describe_outcome(view.outcome, view, NAMES[:players]) == sentence


def test_accuracy_leaves_out_those_who_never_fired():
    game = started("shots=3")
    game.fire(0, cells("A0 B0 C0"))
    assert wording.describe_accuracy(game.view(0), NAMES[:2]) == ["al: 3 shots, 1 hit (33%)"]
