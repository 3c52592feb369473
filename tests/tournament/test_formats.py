"""Whole tournaments with random results, comings and goings, and no server."""

from collections import Counter
from contextlib import suppress
from itertools import combinations, groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import Illegal, Malformed
from battleship.core.rules import Rules
from battleship.tournament import knockout, log, requests, round_robin, rounds
from battleship.tournament.standings import standings, summary
from battleship.tournament.state import Pairing, Tournament
from battleship.tournament.story import Story
from battleship.tournament.terms import choose_terms
from tests.tournament.evening import Evening, stronger

SEEDS = st.integers(0, 10**6)


@settings(max_examples=40)
@given(st.integers(2, 8), st.integers(1, 9), SEEDS)
def test_a_small_swiss_has_a_repeat_only_when_all_have_met(size, length, seed):
    evening = Evening("swiss", size, seed, rounds=length)
    state = evening.run()
    assert len(state.rounds) == (min(length, size) if size % 2 else length)
    assert max(evening.meetings().values()) == 1 or length >= size


@settings(max_examples=20)
@given(st.integers(10, 70), SEEDS)
def test_a_usual_swiss_has_no_repeat_one_bye_at_most_and_fair_first_shots(size, seed):
    evening = Evening("swiss", size, seed)
    state = evening.run()
    assert set(evening.meetings().values()) == {1}
    assert max(each.byes for each in state.entrants.values()) == size % 2
    for each in state.entrants.values():
        before_last = [p.players[0] == each.key for p in each.pairings[:-1] if p.played]
        assert not has_three_running(before_last)
        assert abs(2 * sum(before_last) - len(before_last)) <= 2
    points = [row.points for row in standings(state)]
    assert points == sorted(points, reverse=True)
    assert sum(points) == len(state.rounds) * ((size + 1) // 2)


def has_three_running(history):
    return any(len(list(run)) > 2 for _, run in groupby(history))


@pytest.mark.parametrize("size", [6, 9, 130])
def test_in_round_one_the_top_half_meets_the_bottom_half(size):
    evening = Evening("swiss", size)
    evening.pair()
    half = size // 2
    assert set(evening.meetings()) == {frozenset((f"p{n}", f"p{n + half}")) for n in range(half)}


def test_a_large_swiss_pairs_everybody_once_a_round_with_no_repeat():
    evening = Evening("swiss", 141, rounds=3)
    assert {len(each.pairings) for each in evening.run().entrants.values()} == {3}
    assert set(evening.meetings().values()) == {1}


def test_a_swiss_latecomer_is_given_a_game_and_not_the_bye():
    evening = Evening("swiss", 4)
    evening.pair()
    evening.add(requests.enter(evening.state, "p9", "p9"))
    evening.play_round()
    evening.pair()
    late = evening.state.entrants["p9"]
    assert (late.pairings[0].round, late.pairings[0].state) == (2, "playing")


@settings(max_examples=30)
@given(st.integers(2, 14), SEEDS)
def test_in_a_round_robin_everybody_meets_everybody_once_and_a_bye_is_no_point(size, seed):
    evening = Evening("round-robin", size, seed)
    state = evening.run(stronger)
    assert evening.meetings() == Counter(map(frozenset, combinations(state.entrants, 2)))
    assert [(row.name, row.points) for row in standings(state)] == [
        (f"p{number}", size - 1 - number) for number in range(size)
    ]
    for key, each in state.entrants.items():
        assert abs(2 * sum(each.fired_first) - len(each.fired_first)) <= 1
        assert not has_three_running(each.fired_first)
        schedule = round_robin.opponents(list(state.entrants), key)
        assert schedule == [pairing.opponent_of(key) for pairing in each.pairings]


@settings(max_examples=30)
@given(st.integers(2, 40), SEEDS)
def test_a_knockout_gives_the_best_seeds_the_byes_and_keeps_them_apart(size, seed):
    evening = Evening("knockout", size, seed)
    state = evening.run(stronger)
    byes = {key for key, each in state.entrants.items() if each.byes}
    assert byes == {f"p{number}" for number in range(2 ** len(state.rounds) - size)}
    for left, pairings in enumerate(reversed(state.rounds[1:]), 1):
        assert {key for p in pairings for key in p.players} == {f"p{n}" for n in range(2**left)}
    assert (evening.meetings().total(), summary(state).winner) == (size - 1, "p0")
    assert [row.name for row in standings(state)[:2]] == ["p0", "p1"]


def test_the_bracket_of_six():
    assert knockout.bracket("abcdef") == ["a", None, "d", "e", "b", None, "c", "f"]


def test_best_of_three_stops_at_two_wins_and_takes_turns_to_fire_first():
    evening = Evening("knockout", 2, games=3)
    evening.pair()
    [pairing], first = evening.state.rounds[0], []
    for winner in ("p1", "p0", "p1"):
        first.append(pairing.first_to_fire)
        evening.play_game(lambda _, winner=winner: winner)
    assert (pairing.state, pairing.winner, len(set(pairing.games))) == ("won", "p1", 3)
    assert first == [*pairing.players, pairing.players[0]]
    swept = Evening("knockout", 2, games=3).run(stronger)
    assert len(swept.rounds[0][0].games) == 2


@pytest.mark.parametrize("format_name", ["swiss", "round-robin"])
@pytest.mark.parametrize("players", [3, 5, 8])
def test_ending_early_leaves_the_table_as_it_stands(format_name, players):
    evening = Evening(format_name, players)
    evening.pair()
    evening.play_round()
    evening.pair()
    before = standings(evening.state)
    evening.add(requests.finish(evening.state))
    assert standings(evening.state) == before


def test_a_knockout_that_is_ended_early_has_no_winner():
    evening = Evening("knockout", 5)
    evening.pair()
    evening.play_round()
    evening.pair()
    evening.play_game()
    evening.add(requests.finish(evening.state))
    assert (summary(evening.state).state, summary(evening.state).winner) == ("finished", None)


def check_counts_and_story(state, viewer):
    for key, each in state.entrants.items():
        own = [p for pairings in state.rounds for p in pairings if key in p.players]
        assert own == each.pairings
        assert each.wins + each.byes == sum(p.winner == key for p in own)
    coming = []
    if rounds.is_between_rounds(state):
        pairs = enumerate(rounds.next_round(state), 1)
        coming = [Pairing(len(state.rounds) + 1, number, pair, "next") for number, pair in pairs]
    if state.terms.format == "knockout":
        coming += rounds.bracket_to_come(state, coming or state.rounds[-1])
    story, table = Story(state, {key: key for key in state.entrants}, coming), standings(state)
    assert story.progress(table).text
    part = story.own_part(viewer, table)
    for gone in (each.key for each in state.entrants.values() if each.state != "in"):
        assert not part or f"you play {gone} " not in f"{part.text} "
    if "enter" in story.offers(viewer, moderator=False):
        assert requests.enter(state, viewer, viewer)


@settings(max_examples=150)
@given(st.sampled_from(["swiss", "round-robin", "knockout"]), st.integers(2, 9), SEEDS)
def test_whatever_anybody_does_it_ends_and_its_log_replays_to_the_same(format_name, size, seed):
    evening = Evening(
        format_name, size, seed, games=3, third=format_name == "knockout" and seed % 2
    )
    state, rng = evening.state, evening.rng
    while state.playing or evening.pair():
        key, chance = f"p{rng.randrange(size + 3)}", rng.random()
        with suppress(Illegal):
            if chance < 0.1:
                evening.add(requests.enter(state, key, key))
            elif chance < 0.17:
                evening.add(requests.withdraw(state, key))
            elif chance < 0.2:
                evening.add(requests.remove(state, key, key))
            elif chance < 0.3:
                number = rng.randint(1, len(state.rounds))
                evening.add(requests.correct(state, number, key, key, void=chance < 0.23))
            elif state.playing and chance < 0.4:
                game, pairing = next(iter(state.playing.items()))
                played = log.Played(game, rng.choice([None, *pairing.players]), no_show=True)
                evening.add(
                    requests.count(state, played, sorted({*pairing.players} - {played.winner}))
                )
            elif state.playing:
                evening.play_game()
        playing = [key for pairing in state.playing.values() for key in pairing.players]
        assert len(playing) == len(set(playing))
        assert all(state.entrants[key].state == "in" for key in playing)
        check_counts_and_story(state, key)
    check_counts_and_story(state, "p0")
    assert len(state.rounds) <= state.total_rounds
    if format_name == "swiss":
        assert all(each.byes <= 1 for each in state.entrants.values())
    assert summary(state).winner not in state.barred
    again = Tournament.replay(evening.lines)
    assert (standings(again), summary(again)) == (standings(state), summary(state))


def test_the_limit_on_entrants_is_refused_by_name():
    evening = Evening("swiss", requests.MOST_ENTRANTS)
    with pytest.raises(Illegal, match="takes 512 entrants"):
        requests.enter(evening.state, "late", "late")


@pytest.mark.parametrize(
    ("format_name", "rules", "terms", "cause"),
    [
        ("swiss", "players=3", {}, "two players"),
        ("swiss", "quick", {"rated": True}, "only the classic rules"),
        ("knockout", "", {"rounds": 3}, "rounds= is for swiss"),
        ("swiss", "", {"rounds": 0}, "1 to 30"),
        ("swiss", "", {"third": True}, "third is for a knockout"),
        ("swiss", "", {"games": 2}, "odd"),
        ("swiss", "", {"wait": 0}, "wait must be from 1 s"),
    ],
)
def test_bad_terms_name_their_cause(format_name, rules, terms, cause):
    with pytest.raises(Malformed, match=cause):
        choose_terms(format_name, Rules.parse(rules), **terms)
