"""Whole tournaments with random results, comings and goings, and no server."""

from collections import Counter
from contextlib import suppress
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import Illegal, Malformed
from battleship.core.rules import CLASSIC, Rules
from battleship.tournament import knockout, log, requests, rounds, swiss
from battleship.tournament.standings import standings, summary
from battleship.tournament.state import Tournament
from battleship.tournament.terms import choose_terms

SEEDS = st.integers(0, 10**6)


class Evening:
    """Players are p0, p1 and so on, in the order of their ratings."""

    def __init__(self, format_name, players, seed=0, **terms):
        self.rng = Random(seed)
        hosted = log.Hosted("h", "H", str(seed), choose_terms(format_name, CLASSIC, **terms))
        self.state, self.lines = Tournament(hosted, 0), log.write_entry(hosted, 0)
        keys = [f"p{number}" for number in range(players)]
        for key in self.rng.sample(keys, players):
            self.add(requests.enter(self.state, key, key))
        self.add(requests.start(self.state, {key: -int(key[1:]) for key in keys}))

    def add(self, entries):
        for entry in entries:
            self.state.apply(entry, 0)
            self.lines += log.write_entry(entry, 0)

    def pair(self):
        """False once it is over."""
        if self.state.finished or rounds.is_over(self.state, 0):
            self.add(requests.finish(self.state))
            return False
        self.add([log.Paired(rounds.next_round(self.state))])
        return True

    def play_game(self, choose=None):
        game, pairing = next(iter(self.state.playing.items()))
        self.add(
            [log.Played(game, (choose or self.rng.choice)(pairing.players), False, (9, 9), (3, 4))]
        )

    def play_round(self, choose=None):
        while self.state.playing:
            self.play_game(choose)

    def run(self, choose=None):
        while self.pair():
            self.play_round(choose)
        return self.state

    def meetings(self):
        pairs = (p.players for pairings in self.state.rounds for p in pairings)
        return Counter(frozenset(pair) for pair in pairs if None not in pair)


def stronger(pair):
    return min(pair, key=lambda key: int(key[1:]))


def every_pairing(players):
    """All the ways to pair them, with one bye if they are an odd number."""
    if len(players) % 2:
        for bye in (player for player in players if not player.had_bye):
            yield from (
                [*rest, (bye, None)] for rest in every_pairing([p for p in players if p is not bye])
            )
    elif not players:
        yield []
    else:
        for other in players[1:]:
            others = [player for player in players[1:] if player is not other]
            yield from ([(players[0], other), *rest] for rest in every_pairing(others))


def faults(pairs):
    """Repeats, then how strong the bye's player is, then how unequal the pairs are."""
    games = [(one, other) for one, other in pairs if other]
    return (
        sum(one.met.count(other.key) ** 2 for one, other in games),
        [(not one.met, one.points) for one, other in pairs if other is None],
        sum((one.points - other.points) ** 2 for one, other in games),
    )


@settings(max_examples=40)
@given(st.integers(2, 9), st.integers(1, 9), SEEDS)
def test_no_other_swiss_round_has_fewer_repeats_or_more_equal_scores(size, length, seed):
    evening = Evening("swiss", size, seed, rounds=length)
    state = evening.state
    while True:
        players = {
            key: swiss.Player(key, state.points(each), each.opponents, each.byes > 0)
            for key, each in state.entrants.items()
        }
        if not evening.pair():
            break
        chosen = [[players.get(key) for key in pairing.players] for pairing in state.rounds[-1]]
        assert faults(chosen) == min(map(faults, every_pairing(list(players.values()))))
        evening.play_round()
    assert len(state.rounds) == (min(length, size) if size % 2 else length)


@settings(max_examples=20)
@given(st.integers(10, 70), SEEDS)
def test_a_usual_swiss_has_no_repeat_one_bye_at_most_and_fair_first_shots(size, seed):
    evening = Evening("swiss", size, seed)
    state = evening.run()
    assert set(evening.meetings().values()) == {1}
    assert max(each.byes for each in state.entrants.values()) == size % 2
    assert max(abs(each.first_shots) for each in state.entrants.values()) <= 3
    points = [row.points for row in standings(state)]
    assert points == sorted(points, reverse=True)
    assert sum(points) == len(state.rounds) * ((size + 1) // 2)


def test_swiss_looks_further_than_the_neighbours_to_avoid_a_repeat():
    class Everybody(list):
        """Makes `met` look short, so that only a few neighbours are tried at first."""

        def __len__(self):
            return 0

    keys = [f"p{number}" for number in range(20)]
    players = [swiss.Player("p0", met=Everybody(keys[1:19]))]
    assert ("p0", "p19") in swiss.pair(players + [swiss.Player(key) for key in keys[1:]])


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
    assert max(abs(each.first_shots) for each in state.entrants.values()) <= 1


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


@given(st.sampled_from(["swiss", "round-robin", "knockout"]), st.integers(2, 9), SEEDS)
def test_whatever_anybody_does_it_ends_and_its_log_replays_to_the_same(format_name, size, seed):
    evening = Evening(format_name, size, seed, games=3)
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
                evening.add([log.Played(game, rng.choice([None, *pairing.players]), no_show=True)])
            elif state.playing:
                evening.play_game()
        playing = [key for pairing in state.playing.values() for key in pairing.players]
        assert len(playing) == len(set(playing))
        assert all(state.entrants[key].state == "in" for key in playing)
    assert len(state.rounds) <= state.total_rounds
    if format_name == "swiss":
        assert all(each.byes <= 1 for each in state.entrants.values())
    assert summary(state).winner not in state.removed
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
        ("swiss", "", {"games": 2}, "odd"),
        ("swiss", "", {"wait": 0}, "wait must be from 1 s"),
    ],
)
def test_bad_terms_name_their_cause(format_name, rules, terms, cause):
    with pytest.raises(Malformed, match=cause):
        choose_terms(format_name, Rules.parse(rules), **terms)
