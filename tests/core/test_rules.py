from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import BadRules, Cell, Rules
from battleship.core.rules import PRESETS, restore_rules
from tests.core.tables import any_rules


def ship_names(words):
    return [ship.name for ship in Rules.parse(words).fleet]


def test_the_classic_rules():
    assert Rules() == Rules.parse("") == Rules.parse("classic")
    assert str(Rules()) == (
        "size=10x10 fleet=Scoutship:2,Transport:3,Submarine:3,Battleship:4,Carrier:5"
        " shots=1 touch=yes players=2 clock=60"
    )
    assert Rules().cells[41] == Cell.parse("B4")


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("SIZE=7X26", {"rows": 7, "cols": 26}),
        ("fleet=4,Ark:1", {"lengths": {1: 4, 2: 1}}),
        ("shots=3", {"shots": 3}),
        ("shots=Chain touch=NO", {"shots": "chain", "touch": False}),
        ("players=8 clock=OFF", {"players": 8, "clock": None}),
        ("Salvo", {"shots": "salvo"}),
        ("quick", {"rows": 7, "cols": 7, "lengths": {1: 2, 2: 3, 3: 4}, "clock": 20}),
        ("russian clock=30", {"shots": "chain", "touch": False, "clock": 30}),
        ("shots=2 russian", {"shots": 2, "touch": False}),
        ("russian salvo", {"shots": "salvo", "touch": False}),
        ("clock=5 clock=6", {"clock": 6}),
    ],
)
def test_words_set_rules(words, fields):
    rules = Rules.parse(words)
    assert {name: getattr(rules, name) for name in fields} == fields


def test_the_russian_fleet():
    assert list(Rules.parse("russian").lengths.values()) == [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]


@pytest.mark.parametrize(
    "word",
    [
        *(f"size={v}" for v in ["", "10", "0x5", "27x5", "5x27", "5x5x5", "٥x5", "1_0x5"]),
        *(f"fleet={v}" for v in ["", "0", "27", "2,,3", "Ark", "Ark:", ",".join("1" * 36)]),
        *(f"shots={v}" for v in ["", "0", "677", "-1", "many", "1.5"]),
        *(f"touch={v}" for v in ["", "true"]),
        *(f"players={v}" for v in ["1", "9", "two"]),
        *(f"clock={v}" for v in ["0", "1209601", "337h", "0m", "m", "1.5h", "15d"]),
    ],
)
def test_a_bad_value_is_told_what_it_must_be(word):
    with pytest.raises(BadRules, match=f"^{word.partition('=')[0]} must be .*, not '"):
        Rules.parse(word)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("blitz", "'blitz' is not a preset: there are classic, salvo, russian, quick"),
        ("depth=3", "'depth' is not a rule: there are size, fleet"),
        ("fleet=<b>:3", "'<b>' is no ship name"),
        (f"fleet={'n' * 21}:3", "is no ship name"),
        ("size=4x4", "too crowded: .* too long"),
        ("size=3x5", "too crowded: .* no room"),
        ("size=5x5 touch=no", "too crowded: .* without touching"),
    ],
)
def test_other_refusals(words, cause):
    with pytest.raises(BadRules, match=cause):
        Rules.parse(words)


def test_an_operators_presets_build_on_others():
    presets = {**PRESETS, "blitz": "clock=5 quick", "egg": "hen", "hen": "egg"}
    assert Rules.parse("blitz", presets) == Rules.parse("quick clock=5")
    with pytest.raises(BadRules, match="defined by itself"):
        Rules.parse("egg", presets)


def test_every_ship_gets_a_name_of_its_own():
    assert ship_names("fleet=1,3,3,3,6") == [
        "Dinghy",
        "Transport",
        "Submarine",
        "Submarine2",
        "Dreadnought",
    ]
    assert ship_names("fleet=Ark:2,ark:2,Ark2:2") == ["Ark", "ark3", "Ark2"]
    assert ship_names("fleet=5,Carrier:2") == ["Carrier2", "Carrier"]


def test_the_largest_fleet_of_the_longest_names_reads_back():
    rules = Rules.parse("fleet=" + ",".join([f"{'n' * 20}:1"] * 35))
    assert Rules.parse(str(rules)) == rules
    assert rules.label(35).endswith("(z)")


def test_labels():
    assert [Rules().label(n) for n in (5, 10, 99)] == ["Carrier (5)", "ship a", "ship 99"]


@pytest.mark.parametrize("words", [*PRESETS, "russian clock=30", "classic fleet=2,2 players=3"])
def test_brief_is_the_shortest_spelling(words):
    assert Rules.parse(str(Rules.parse(words))).brief == words


def test_stored_rules_are_not_judged_again():
    assert restore_rules("size=2x2").rows == 2


@given(any_rules(side=26))
def test_any_rules_read_back(rules):
    again = Rules.parse(str(rules))
    assert (again, hash(again)) == (rules, hash(rules))
    assert Rules.model_validate_json(rules.model_dump_json()) == rules
    assert Rules.parse(rules.brief).lengths == rules.lengths


@given(st.sampled_from(["", "size=", "fleet=", "shots=", "clock="]), st.text("0129x,:=Aé\x1b "))
def test_any_words_are_rules_or_bad_rules(key, value):
    with suppress(BadRules):
        rules = Rules.parse(key + value)
        assert Rules.parse(str(rules)) == rules


@pytest.mark.parametrize(
    ("word", "seconds", "shown"),
    [("90s", 90, "90"), ("5m", 300, "5m"), ("300", 300, "5m"), ("24H", 86_400, "24h")],
)
def test_a_clock_may_have_a_unit_and_is_always_sent_in_seconds(word, seconds, shown):
    rules = Rules.parse(f"clock={word}")
    assert str(rules).endswith(f" clock={seconds}")
    assert rules.brief == f"classic clock={shown}"
