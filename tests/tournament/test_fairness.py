"""Who wins must not depend on a leaver, a removal or a restart, and the host can mend things."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import Illegal
from battleship.core.rules import Rules
from battleship.core.seats import Pauses
from battleship.tournament import games, knockout, requests, rounds
from battleship.tournament.standings import standings, summary
from battleship.tournament.story import Story
from battleship.tournament.terms import amend_terms, choose_terms
from tests.tournament.evening import AFTER_ANY_PAUSE, Evening, stronger

SEEDS = st.integers(0, 10**6)


def story_of(evening):
    return Story(evening.state, {key: key for key in evening.state.entrants})


def amend(evening, **settings):
    terms = amend_terms(evening.state.terms, None, settings.pop("rules", None), **settings)
    evening.add(requests.amend(evening.state, terms))


@settings(max_examples=25)
@given(st.integers(2, 6), SEEDS)
def test_a_no_show_is_paired_no_more_and_scores_nothing_until_back(pairs, seed):
    evening = Evening("swiss", 2 * pairs + 2, seed, rounds=4)
    state, gone = evening.state, evening.state.entrants["p1"]
    evening.pair()
    evening.miss_game("p1")
    evening.play_round()
    evening.play_rounds(2)
    assert (gone.state, len(gone.pairings), state.points(gone)) == ("absent", 1, 0)
    evening.add(requests.come_back(state, "p1"))
    evening.pair()
    assert gone.pairings[-1].state == "playing"


def test_a_swiss_that_has_run_out_of_players_waits_for_those_who_are_away():
    evening = Evening("swiss", 2, rounds=2, pause=0)
    evening.pair()
    evening.miss_game("p1")
    assert [rounds.is_over(evening.state, now) for now in (119_999, 120_000)] == [False, True]
    assert rounds.ends_at(evening.state, resumed=500_000) == 620_000


@settings(max_examples=40)
@given(st.integers(4, 9), st.integers(1, 2), SEEDS)
def test_a_round_robins_leaver_is_last_and_no_result_of_theirs_orders_the_rest(size, stay, seed):
    def table(leaver_wins):
        def choose(pair):
            if "p1" in pair:
                return "p1" if leaver_wins else pair[pair[0] == "p1"]
            return sorted(pair)[(seed >> sum(int(key[1:]) for key in pair)) % 2]

        evening = Evening("round-robin", size, seed)
        evening.play_rounds(stay, choose)
        evening.add(requests.withdraw(evening.state, "p1"))
        rows = standings(evening.run(choose))
        return [(row.name, row.points, (row.tie_break, row.accuracy)) for row in rows]

    won, lost = table(True), table(False)
    assert (won[:-1], won[-1][0]) == (lost[:-1], "p1")
    assert sum(points for _, points, _ in won[:-1]) == (size - 1) * (size - 2) // 2


def test_whoever_leaves_after_their_last_game_has_finished_the_round_robin():
    evening = Evening("round-robin", 4)
    evening.play_rounds(3, stronger)
    evening.add(requests.withdraw(evening.state, "p0"))
    assert summary(evening.run()).winner == "p0"


@settings(max_examples=20)
@given(st.integers(4, 20), st.booleans(), SEEDS)
def test_beaten_semi_finalists_share_third_or_play_for_it(size, third, seed):
    evening = Evening("knockout", size, seed, third=third)
    evening.run()
    assert list(evening.places().values())[:5] == [1, 2, 3, 4 if third else 3, 5][:size]


@pytest.mark.parametrize("third", [False, True])
@pytest.mark.parametrize("in_the_final", [False, True])
def test_the_host_puts_the_beaten_player_through_for_a_removed_finalist(third, in_the_final):
    evening = Evening("knockout", 4, third=third)
    state = evening.state
    evening.play_rounds(1, stronger)
    if in_the_final:
        evening.pair()
    earlier_games = set(state.playing)
    evening.add(requests.remove(state, "p0", "p0"))
    assert not rounds.is_over(state, AFTER_ANY_PAUSE)
    assert list(story_of(evening).news()) == [
        "p0 was removed. The host can put p3 through instead."
    ]
    evening.add(requests.correct(state, 1, "p3", "p3", void=False))
    assert not earlier_games & set(state.playing)
    evening.run(max)
    assert evening.places() == {"p3": 1, "p1": 2, "p2": 3, "p0": 4}


def test_an_old_result_of_a_knockout_stays_while_its_winner_plays_on():
    evening = Evening("knockout", 4)
    evening.play_rounds(1, stronger)
    evening.pair()
    assert requests.corrections(evening.state, evening.state.rounds[0][0]) == []
    with pytest.raises(Illegal, match="next round has begun"):
        requests.correct(evening.state, 1, "p3", "p3", void=False)


@settings(max_examples=20)
@given(st.sampled_from(["swiss", "knockout"]), st.integers(2, 12), SEEDS)
def test_removing_a_champion_makes_the_runner_up_champion(format_name, size, seed):
    evening = Evening(format_name, size, seed)
    champion, runner_up = (row.key for row in standings(evening.run())[:2])
    evening.add(requests.remove(evening.state, champion, champion))
    assert summary(evening.state).winner == runner_up or size == 2


def test_a_knockout_that_is_ended_in_its_final_tells_one_story():
    evening = Evening("knockout", 4)
    evening.play_rounds(1, stronger)
    evening.pair()
    evening.add(requests.finish(evening.state))
    story, table = story_of(evening), standings(evening.state)
    assert evening.places() == {"p0": 2, "p1": 2, "p2": 3, "p3": 3}
    assert story.progress(table).text == "It ended in the final, with no winner."
    assert story.own_part("p0", table).text == "You reached the final."


def test_a_banned_player_can_enter_again_and_one_whom_the_host_removed_cannot():
    state = (evening := Evening("swiss", 4)).state
    evening.play_rounds(1)
    evening.add([*requests.ban(state, "p0"), *requests.remove(state, "p1", "p1")])
    assert [each.key for each in state.still_in()] == ["p2", "p3"]
    assert requests.enter(state, "p0", "p0")
    with pytest.raises(Illegal, match="removed you"):
        requests.enter(state, "p1", "p1")


def test_a_swiss_of_two_grows_as_latecomers_enter_and_can_be_given_more_rounds():
    evening = Evening("swiss", 2)
    evening.pair()
    for key in ("p2", "p3"):
        evening.add(requests.enter(evening.state, key, key))
    assert evening.state.total_rounds == 3
    amend(evening, rounds=5)
    assert len(evening.run().rounds) == 5


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rules": Rules.parse("quick")}, "rules cannot be changed once"),
        ({"games": 3}, "during a round"),
        ({"rounds": 1}, "round 2 has begun"),
    ],
)
def test_a_setting_that_has_been_used_stays(settings, cause):
    evening = Evening("swiss", 4)
    evening.play_rounds(1)
    evening.pair()
    with pytest.raises(Illegal, match=cause):
        amend(evening, **settings)


def test_defaults_follow_new_rules_and_choices_do_not():
    old = choose_terms("swiss", Rules.parse("clock=10"), rounds=4, limit=77)
    new = amend_terms(old, "knockout", Rules.parse("clock=300"), pause=5)
    assert (old.wait, new.wait, new.limit, new.pause, new.rounds) == (120, 600, 77, 5, None)


@settings(max_examples=30)
@given(st.integers(6, 17), st.data())
def test_two_who_are_kept_apart_never_meet_in_a_swiss_nor_before_a_final(size, data):
    keys = [f"p{number}" for number in range(size)]
    two = data.draw(st.lists(st.sampled_from(keys), min_size=2, max_size=2, unique=True))
    (evening := Evening("swiss", size, apart=[two])).run(stronger)
    assert frozenset(two) not in evening.meetings()
    places = knockout.bracket(keys, evening.state.apart)
    assert sum(key in places[: len(places) // 2] for key in two) == 1
    assert sorted(filter(None, places)) == sorted(keys)


def test_a_score_has_the_winners_first_and_an_award_has_none():
    evening = Evening("knockout", 2, games=3)
    evening.pair()
    [pairing], story = evening.state.rounds[0], story_of(evening)
    first, second = pairing.players
    evening.play_round(lambda pair: pair[1])
    assert story.result(pairing) == f"{second} won 2\u20130"
    evening.add(requests.correct(evening.state, 1, first, first, void=False))
    assert story.result(pairing) == f"given to {first} by the host"


BEGUN = """0 invitation 0 0 a open tournament 1 120000 CUP size=3x3 fleet=Raft:2 clock=60
0 join a named h - -
0 join b named h - -
0 start 0
0 arrive 0
4000 arrive 1
"""


def test_each_player_is_charged_their_own_time_for_coming_and_placing():
    placed = BEGUN + "6000 place 0 110000000\n20000 place 1 110000000\n"
    assert games.time_taken(placed, 31_000, Pauses()) == [11_000, 30_000]


def test_nobody_is_charged_for_an_outage():
    fired = BEGUN + "0 place 0 110000000\n5000 place 1 110000000\n40500 f 0 8\n"
    outage = Pauses().plus((9_200, 49_200))
    assert games.time_taken(fired, 50_000, outage) == [4_500, 9_500]
    assert games.slower_seat(fired, 50_000, outage) == 1


@pytest.mark.parametrize(("rounds_later", "points"), [(0, 1), (1, 0)])
def test_a_bye_is_a_point_only_for_somebody_who_is_there_in_its_round(rounds_later, points):
    state = (evening := Evening("swiss", 5)).state
    evening.add(requests.begin_round(rounds.next_round(state), ["p4"]))
    evening.play_round()
    assert state.points(state.entrants["p4"]) == 0
    evening.play_rounds(rounds_later)
    evening.add(requests.come_back(state, "p4"))
    assert state.points(state.entrants["p4"]) == points


def test_in_the_last_round_coming_back_is_offered_only_where_it_does_something():
    state = (evening := Evening("swiss", 5, rounds=1)).state
    evening.add(requests.begin_round(rounds.next_round(state), ["p4"]))
    evening.miss_game("p0")
    story = story_of(evening)
    assert ["enter" in story.offers(key, moderator=False) for key in ("p0", "p4")] == [False, True]
    assert story.own_part("p0", []).text == "You missed a game, and there are no more."


@pytest.mark.parametrize(
    ("size", "gone_in", "left"),
    [(6, [5], False), (6, [4, 5], True), (6, [2, 3], False), (6, [2, 3, 4], True)],
)
def test_saying_that_one_is_back_does_not_undo_leaving_a_round_robin(size, gone_in, left):
    state = (evening := Evening("round-robin", size)).state
    for number in range(1, size):
        if number in gone_in:
            evening.add(requests.withdraw(state, "p0"))
        evening.play_rounds(1, stronger)
        evening.add(requests.enter(state, "p0", "p0"))
    table = standings(evening.run())
    assert (table[-1].key == "p0", any(story_of(evening).news())) == (left, left)
    assert sum(row.points for row in table if not row.left) == (10 if left else 15)


@settings(max_examples=60)
@given(st.integers(2, 9), st.booleans(), st.integers(0, 9), st.booleans(), SEEDS)
def test_ending_a_knockout_does_what_its_dialog_says(size, third, games_played, removal, seed):
    state = (evening := Evening("knockout", size, seed, third=third)).state
    for _ in range(min(games_played, size - 1)):
        while not state.playing:
            evening.pair()
        evening.play_game()
    if removal and state.rounds:
        key = evening.rng.choice(state.still_in()).key
        evening.add(requests.remove(state, key, key))
    said = story_of(evening).on_finishing()
    evening.add(requests.finish(state))
    end = summary(state)
    words = (
        "cancelled" if end.state == "cancelled" else "as it stands" if end.winner else "no winner"
    )
    assert words in said
