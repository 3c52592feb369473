from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import Board, Illegal, Malformed, Rules, Turn, View, WrongPhase
from battleship.core.errors import GameFull
from battleship.core.log import (
    Fired,
    Forfeited,
    Joined,
    Kind,
    Laid,
    Left,
    Opened,
    Present,
    Role,
    Started,
    read_entries,
    write_entry,
)
from battleship.core.match import Match
from battleship.core.news import Begun, Placing, Seating, visible_news
from battleship.core.replay import replay
from battleship.core.seats import DAY, Pauses
from battleship.protocol.events import write_update
from tests.core.tables import LAYOUT, TINY, any_rules, cells, random_turn, state

ABSENCE = 500_000
BOARD = Board.parse(LAYOUT, Rules.parse(TINY))


def player(name, role=Role.NAMED, clock=None):
    return Joined(name, role, "host", clock=clock)


def opened(*entries, words="", kind=Kind.PUBLIC):
    match = Match(Opened(kind, True, ABSENCE, None, Rules.parse(f"{TINY} {words}")), 0)
    for entry in entries:
        match.apply(entry, 0)
    return match


def begun(*entries, **options):
    return opened(player("al"), player("bo"), Started(0), *entries, **options)


def deadline(match, seat, pauses=Pauses()):  # noqa: B008
    return pauses.deadline(match.seats[seat].since, match.seats[seat].allowed)


def test_seats_fill_empty_and_start():
    match = opened()
    assert match.apply(player("cy"), 1) == match.prompt() == [Seating()]
    assert (match.ended, match.awaited) == (False, [0])
    assert match.apply(Left(0), 2) == [Seating()]
    assert match.ended
    match.apply(player("al"), 3)
    assert match.apply(player("bo"), 4) == []
    assert [match.seat_of(name) for name in ("bo", "cy", None)] == [1, None, None]
    assert match.apply(Started(1), 5) == [Begun(), Placing()]
    assert match.prompt() == [Placing()]


@pytest.mark.parametrize(
    ("entries", "refused", "error"),
    [
        ([player("al")], player("al"), Illegal),
        ([player("al")], Started(0), WrongPhase),
        ([player("al")], Laid(0, BOARD), WrongPhase),
        ([player("al"), player("bo")], player("cy"), GameFull),
        ([player("al"), player("bo"), Started(0)], player("cy"), GameFull),
        ([player("al"), player("bo"), Started(0)], Left(0), WrongPhase),
        ([player("al"), player("bo"), Started(0)], Fired(0, None, cells("A0")), WrongPhase),
    ],
)
def test_a_refused_entry_changes_nothing(entries, refused, error):
    match = opened(*entries)
    with pytest.raises(error):
        match.apply(refused, 99)
    assert everything(match) == everything(opened(*entries))


def test_placing_gets_three_clocks_and_each_turn_one():
    match = begun(words="clock=10 shots=chain")
    match.apply(Laid(0, BOARD), 1_000)
    assert (match.awaited, deadline(match, 1)) == ([1], 30_000)
    match.apply(Laid(1, BOARD), 2_000)
    assert (match.awaited, deadline(match, 0), match.prompt()) == ([0], 12_000, [Turn(0, 1)])
    match.apply(Fired(0, None, cells("A0")), 3_000)
    assert (match.awaited, deadline(match, 0)) == ([0], 13_000)
    assert deadline(match, 0, Pauses(50_000)) == 60_000
    match.apply(Forfeited([0], "timeout"), 13_000)
    assert (match.ended, match.awaited, match.prompt()) == (True, [], [])


def test_another_players_leaving_does_not_restart_the_clock():
    seats = [player(name) for name in ("al", "bo", "cy")]
    match = opened(*seats, Started(0), *(Laid(n, BOARD) for n in range(3)), words="players=3")
    match.apply(Forfeited([2], "left"), 5_000)
    assert (match.seats_in(), deadline(match, 0)) == ([0, 1], 60_000)


def test_a_seat_may_have_a_clock_of_its_own():
    match = opened(player("bot", clock=10), player("bo"), Started(0))
    assert [match.seats[seat].clock for seat in (0, 1)] == [30, 180_000]


def test_with_no_clock_a_game_waits_30_days_and_old_renewals_change_nothing():
    match = begun(words="clock=off")
    assert write_update(match.update("CODE", match.apply(Present(0, "host"), 7), 0)) == ""
    assert (match.seats[0].clock, deadline(match, 0)) == (None, 30 * DAY)


def test_which_seats_go_with_their_connection():
    def is_tied(match):
        return match.seats[0].is_tied(match.terms)

    assert is_tied(opened(player("al"), kind=Kind.QUICK))
    assert not is_tied(opened(player("al"), kind=Kind.PRIVATE))
    assert not is_tied(begun(kind=Kind.QUICK))
    assert is_tied(opened(player("bot", Role.ANONYMOUS), player("bo"), Started(0)))


def test_giving_up_before_and_after_the_start():
    assert opened(player("al"), player("bo")).giving_up([0, 1], "left") == [Left(1), Left(0)]
    assert begun().giving_up([1], "left") == [Forfeited([1], "left")]
    assert begun().giving_up([], "left") == []


@pytest.mark.parametrize("log", ["", "0 start 0\n"])
def test_a_log_must_begin_by_opening(log):
    with pytest.raises(Malformed, match="does not begin"):
        replay(log)


def test_recording_gives_the_lines_and_time_never_runs_backwards():
    match = opened()
    assert match.record([player("al"), Left(0)], 40) == (
        "40 join al named host - -\n0 leave 0\n",
        [Seating(), Seating()],
    )
    assert match.record([player("bo")], 30)[0].startswith("0 join")
    assert match.at == 40


def everything(match):
    views = match.game and [state(match.game.view(n)) for n in (None, *range(len(match.seats)))]
    deadlines = {seat: deadline(match, seat) for seat in match.awaited}
    return match.opened, match.at, match.seats, match.names, match.first, deadlines, views


def next_entry(match, rng):
    luck = rng.random()
    if match.seats_in() and luck < 0.05:
        return Present(rng.choice(match.seats_in()), f"host{rng.randrange(3)}")
    if match.seats_in() and luck < 0.08:
        return match.giving_up([rng.choice(match.seats_in())], "left")[0]
    if not match.full:
        role = rng.choice(list(Role))
        level = "easy" if role is Role.COMPUTER else None
        return Joined(f"p{rng.getrandbits(32)}", role, "host", level, rng.choice([None, 10]))
    if not match.game:
        return Started(rng.randrange(match.rules.players))
    if not match.game.public.turn:
        return Laid(rng.choice(match.awaited), Board.random(match.rules, rng))
    seat, aimed, target = random_turn(match.game.public, rng)
    return Fired(seat, target if len(match.seats_in()) > 2 else None, aimed)


@given(any_rules(side=4), st.sampled_from(Kind), st.integers())
def test_replaying_the_log_equals_the_live_match(rules, kind, seed):
    rng = Random(seed)
    timed = [(1_700_000_000_000, Opened(kind, True, ABSENCE, None, rules))]
    live = Match(timed[0][1], timed[0][0])
    while not (live.game and live.ended):
        delay, entry = rng.randrange(5_000), next_entry(live, rng)
        live.apply(entry, live.at + delay)
        timed.append((delay, entry))
        if (not live.ended and rng.random() > 0.1) or (live.full and not live.game):
            continue
        log = "".join(write_entry(entry, delay, rules.cols) for delay, entry in timed)
        assert list(read_entries(log)) == timed
        story = (replayed := replay(log)).story()
        assert everything(replayed) == everything(live)
        if live.game:
            newcomer = View(rules, seat=0)
            for news in visible_news(story, 0):
                newcomer.apply(news)
            assert state(newcomer) == state(live.game.view(0))
