"""The seat's table, held to the five rules under any order of steps. No socket is used."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from battleship.core import Board, Rules
from battleship.core.errors import Illegal
from battleship.core.events import Out, Over
from battleship.core.log import Fired, Invitation, Joined, Kind, Laid, Opened, Role, write_entry
from battleship.core.match import Match
from battleship.core.news import Because
from battleship.core.replay import replay
from battleship.core.seats import DAY, NEVER, TRANSITIONS, State
from battleship.server.games import actions
from battleship.store import filing
from battleship.store.seats import GONE, TO_BE_SEEN
from tests.core.tables import random_turn
from tests.harness.clock import FakeClock

PLAYERS = st.sampled_from("abc")
SECONDS = st.sampled_from([1, 3, 25, 70, 200, 4000, 90_000, 31 * 86_400])


class OneGame(RuleBasedStateMachine):
    @initialize(
        kind=st.sampled_from([Kind.PRIVATE, Kind.QUICK, Kind.TOURNAMENT]),
        words=st.sampled_from(["clock=20", "clock=20 players=3", "clock=1h", "clock=off"]),
        seated=st.integers(1, 3),
    )
    def open_it(self, kind, words, seated):
        self.clock, self.rng = FakeClock(), Random(0)
        rules = Rules.parse(f"size=2x2 fleet=2 {words}")
        wait = {Kind.PRIVATE: DAY, Kind.QUICK: 30_000, Kind.TOURNAMENT: 0}[kind]
        opened = Opened(kind, True, 120_000, None, rules, Invitation(wait))
        self.match = Match(opened, self.clock.now())
        self.log = write_entry(opened, self.clock.now(), rules.cols)
        self.rows, self.looked, self.saw_clock = {}, {}, set()
        self.own_doing = set()
        for player in "abc"[:seated]:
            self.sit(player)

    def do(self, action, *arguments):
        match, now = self.match, self.clock.now()
        try:
            entries = action(match, self.clock, *arguments)
        except Illegal:
            return []
        lines, news = match.record(entries, now)
        self.log += lines
        self.own_doing.add(match.closed and match.closed.by)
        for seat in match.changed:
            # The clock counts as seen only by somebody who was looking as it started.
            if seat.state is State.PLAYING and now - self.looked[seat.owner] <= actions.TOGETHER:
                self.saw_clock.add(seat.owner)
        self.rows |= {row.player: row for row in filing.rows_of(match, "G", 0)}
        match.changed = ()
        for item in news:
            if isinstance(item, Over) and item.reason == "aborted":
                assert any(isinstance(each, Because) for each in news)
        return news

    def in_game(self, player):
        number = self.match.seat_of(player)
        return number if self.match.game and number in self.match.seats_in() else None

    @rule(player=PLAYERS)
    def sit(self, player):
        if not self.match.full:
            self.do(actions.sit, [Joined(player, Role.NAMED, "host")])

    @rule(player=PLAYERS)
    def look(self, player):
        self.looked[player] = self.clock.now()
        self.do(actions.look, [player])

    @rule(player=PLAYERS)
    def look_away(self, player):
        self.looked[player] = 0
        self.do(lambda *given: actions.look_away(*given, "host"), player)

    @rule(player=PLAYERS)
    def move(self, player):
        if (number := self.in_game(player)) in self.match.awaited:
            self.looked[player] = self.clock.now()
            if self.match.game.public.turn:
                _, cells, target = random_turn(self.match.game.public, self.rng)
                self.do(actions.move, Fired(number, target, cells))
            else:
                self.do(actions.move, Laid(number, Board.random(self.match.rules, self.rng)))

    @rule(player=PLAYERS, action=st.sampled_from([actions.call_off, actions.stand_up]))
    def nobody_voids_a_game_that_only_they_hold_up(self, player, action):
        match, number = self.match, self.in_game(player)
        others = (set(match.absent) if not match.fired else set()) | set(match.awaited)
        held_up = number not in match.awaited or set(match.absent) - {number}
        never_saw = number is not None and match.seats[number].state is State.UNSEEN
        clocked = match.running
        if Over(None, "aborted") in self.do(action, player):
            assert never_saw or (held_up and others - {number} and not clocked)

    @rule(seconds=SECONDS)
    def wait(self, seconds):
        match, end = self.match, self.clock.now() + seconds * 1000
        while not match.ended and (due := match.due(self.clock.pauses)) <= end:
            self.clock.jump((due - 1 - self.clock.now()) / 1000)
            assert not actions.overdue(match, self.clock)
            self.clock.jump(0.001)
            shown = {row.since + row.allowed for row in self.rows.values()}
            assert due in shown, "a deadline that was on nobody's screen"
            before = [match.seats[number] for number in match.seats_in()]
            news = self.do(actions.overdue)
            assert news
            reasons = {item.reason for item in news if isinstance(item, Out | Over)}
            for seat in before if reasons - {"aborted"} else ():
                if self.rows[seat.owner].state in ("lost", "closed"):
                    no_show = match.terms.forfeit and reasons == {"left"}
                    assert no_show or seat.owner in self.saw_clock
        self.clock.jump((end - self.clock.now()) / 1000)

    @invariant()
    def only_a_running_clock_or_a_queue_keeps_a_player_from_another_game(self):
        for player, row in self.rows.items():
            queued = self.match.terms.queue and row.state == "waiting"
            assert not row.bound or (
                not self.match.rules.slow and (queued or player in self.saw_clock)
            )

    @invariant()
    def only_a_queue_can_wait_for_ever(self):
        match = self.match
        if not (match.ended or (match.terms.queue and not match.game)):
            assert match.due(self.clock.pauses) < NEVER

    @invariant()
    def an_ended_game_leaves_each_player_something_to_see(self):
        for player, row in self.rows.items() if self.match.ended else ():
            own_doing = (
                not self.match.game or player not in self.match.names or player in self.own_doing
            )
            assert row.state in TO_BE_SEEN or (row.state == GONE and own_doing)

    def teardown(self):
        if hasattr(self, "match"):
            assert replay(self.log).seats == self.match.seats


TestOneGame = OneGame.TestCase
TestOneGame.settings = settings(max_examples=300, stateful_step_count=30)


def test_every_state_has_its_row_in_the_table_and_can_be_reached():
    reached = {state for steps in TRANSITIONS.values() for state in steps.values()}
    assert set(TRANSITIONS) == reached == set(State)
