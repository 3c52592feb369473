from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import Board, Game
from battleship.core.news import Update, visible_news
from battleship.protocol.events import read_event, write_update
from battleship.protocol.parsing import parse_message
from tests.core.tables import any_rules, random_turn


@settings(max_examples=40)
@given(any_rules(side=4), st.randoms(use_true_random=True), st.booleans())
def test_every_event_of_a_game_reads_back_as_its_viewer_saw_it(rules, rng, resigning):
    game, names = Game(rules), [f"p{seat}" for seat in range(rules.players)]
    story = []
    for seat in range(rules.players):
        story += game.place(seat, Board.random(rules, rng))
    if resigning:
        story += game.forfeit([1], "resigned")
    while game.public.turn:
        story += game.fire(*random_turn(game.public, rng))
    for seat in (0, None):
        seen = visible_news(story, seat)
        lines = write_update(Update("X7", names, rules, seen, public=None)).splitlines()
        assert [read_event(parse_message(line), names, rules, seat) for line in lines] == seen
