from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import BadRules, Board, Game, Malformed, Rules, View
from battleship.core.news import Update
from battleship.core.view import SUNK
from battleship.protocol.events import read_event, write_update
from battleship.protocol.parsing import parse_message
from battleship.text.narration import boards
from battleship.text.wording import describe_shot, describe_volley
from tests.core.tables import any_rules, cells, random_turn, started

NAMES = ["al", "bo"]


@pytest.mark.parametrize(
    ("tell", "lines", "marks", "caption", "sentence"),
    [
        ("cells", ["HIT", "SUNK Scoutship A1 B1"], b"SS", "afloat: 1", "sinks Scoutship"),
        ("sunk", ["HIT", "SUNK Scoutship"], b"XS", "afloat: 1", "sinks Scoutship"),
        ("ship", ["HIT Scoutship", "SUNK Scoutship"], b"SS", "afloat: 1", "sinks Scoutship"),
        ("hit", ["HIT", "HIT"], b"XX", "hit: 2 of 3", "hit"),
    ],
)
def test_what_each_rule_tells(tell, lines, marks, caption, sentence):
    game = started(f"shots=2 tell={tell}")
    *shots, _ = game.fire(0, cells("A1 B1"))
    written = write_update(Update("G", NAMES, game.rules, shots, game.public)).splitlines()
    assert [line.split(maxsplit=4)[4] for line in written] == lines
    assert [read_event(parse_message(line), NAMES, game.rules, 0) for line in written] == shots
    shooter, owner = game.view(0), game.view(1)
    assert shooter.sides[1].marks[3:5] == marks
    assert boards(shooter, NAMES)[-2].endswith(caption)
    assert describe_volley(shots, shooter, NAMES)[-2][0] == f"B1 {sentence}"
    assert (owner.sides[1].marks[3:5], owner.afloat(1)) == (b"SS", {1: 1})
    assert ["sunk" in describe_shot(shot, owner, NAMES) for shot in shots] == [False, True]


@given(any_rules(side=4), st.integers())
def test_only_what_is_sunk_is_marked_so_and_owners_know_it_all(rules, seed):
    rng, game = Random(seed), Game(rules)
    fleets = [Board.random(rules, rng) for _ in range(rules.players)]
    for seat, board in enumerate(fleets):
        game.place(seat, board)
    fired = set()
    while not game.public.outcome:
        seat, volley, target = random_turn(game.public, rng)
        game.fire(seat, volley, target)
        fired |= {(target, cell) for cell in volley}
        sunk = [s for s in fleets[target].ships if {(target, c) for c in s.cells} <= fired]
        for view in (game.public, game.view(target)):
            marks = zip(rules.cells, view.sides[target].marks, strict=True)
            marked = {cell for cell, mark in marks if mark == SUNK}
            wrecks = {cell for ship in sunk for cell in ship.cells}
            assert marked == wrecks if view.sides[target].board else marked <= wrecks
            gone = rules.lengths.keys() - view.afloat(target)
            assert gone == ({ship.id for ship in sunk} if view.knows_afloat(target) else set())


def test_the_key_is_written_only_when_it_is_not_the_default():
    assert Rules.parse("tell=CELLS").words == Rules().words
    assert "tell" not in Rules().words
    assert Rules.parse("boxed").words == f"{Rules().words} tell=ship"
    spelt = ["paper", "salvo", "boxed", "classic tell=sunk", "quick tell=hit"]
    assert [Rules.parse(Rules.parse(words).words).brief for words in spelt] == spelt
    assert parse_message(f"RULES {Rules.parse('paper')}").rules == Rules.parse("paper")
    assert Rules.parse("boxed").essence != Rules().essence
    assert View(Rules.parse("paper tell=cells")).rules == Rules.parse("salvo")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("paper tell=hit", "tell=hit keeps sinkings secret, but shots=salvo .* give them away"),
        ("tell=all", "tell must be cells, sunk, ship or hit, not 'all'"),
    ],
)
def test_refusals_give_their_reason(words, reason):
    with pytest.raises(BadRules, match=reason):
        Rules.parse(words)


@pytest.mark.parametrize("words", ["shots=3", "shots=chain", "shots=salvo fleet=3", "touch=no"])
def test_mixes_that_give_nothing_away_are_allowed(words):
    assert Rules.parse(f"tell=hit {words}").tells.hides_sinkings


@pytest.mark.parametrize("ending", ["SUNK Scoutship", "SUNK Ark A0 B0"])
def test_a_sinking_that_does_not_fit_the_rules_is_malformed(ending):
    with pytest.raises(Malformed, match="does not fit the fleet"):
        read_event(parse_message(f"SHOT al bo A0 {ending}"), NAMES, Rules(), 0)
