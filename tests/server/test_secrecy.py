import gc
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from battleship.core import Board, Game, NoLayout, Rules
from battleship.core.log import Fired, Joined, Kind, Laid, Opened, Role, Started
from battleship.core.match import Match
from battleship.protocol.events import write_update
from battleship.server.sessions import hints
from tests.core.tables import any_rules, random_turn


def begin(rules, boards):
    match = Match(Opened(Kind.PUBLIC, True, 1000, None, rules), 0)
    seats = [Joined(f"p{seat}", Role.NAMED, "host") for seat in range(rules.players)]
    return match, [*seats, Started(0), *map(Laid, range(rules.players), boards)]


def told(match, news):
    """Every byte for the spectators, and for each seat but the first."""
    updates = {seat: match.update("G", news, seat) for seat in (None, *range(1, len(match.seats)))}
    return [
        (write_update(update), list(hints.for_update(update, match.game and match.game.view(seat))))
        for seat, update in updates.items()
    ]


@given(any_rules(), st.integers(0, 2**32))
def test_where_unhit_ships_lie_changes_no_byte_for_the_others(rules, seed):
    rng = Random(seed)
    boards = [Board.random(rules, rng) for _ in range(rules.players)]
    match, entries = begin(rules, boards)
    story = [told(match, match.apply(entry, 0)) for entry in entries]
    for _ in range(rng.randrange(12)):
        seat, cells, target = random_turn(match.game.public, rng)
        marks = bytes(match.game.public.sides[0].marks)
        news = match.apply(entry := Fired(seat, target, cells), 0)
        if match.ended:
            break
        entries.append(entry)
        story.append(told(match, news))
    else:
        marks = match.game.public.sides[0].marks

    shot = {cell for cell, mark in zip(rules.cells, marks, strict=True) if mark != ord("0")}
    hit = [ship for ship in boards[0].ships if shot & set(ship.cells)]
    try:
        moved = Board.random(rules, rng, keep=hit)
    except NoLayout:
        moved = boards[0]
    assume(moved != boards[0])
    assume(not any(shot & set(ship.cells) for ship in moved.ships if ship not in hit))
    twin, opening = begin(rules, [moved, *boards[1:]])
    same_play = opening + entries[len(opening) :]
    assert [told(twin, twin.apply(entry, 0)) for entry in same_play] == story


def reachable(root):
    """Every object that can be got at from this one, short of classes and functions."""
    found, unvisited = {}, [root]
    while unvisited:
        thing = unvisited.pop()
        if id(thing) not in found and not callable(thing):
            found[id(thing)] = thing
            unvisited += gc.get_referents(thing)
    return found.values()


@pytest.mark.parametrize("seat", [None, 0, 1])
def test_an_update_leads_to_no_fleet_but_the_viewers_own(seat):
    boards = [Board.random(Rules(), Random(seed)) for seed in range(2)]
    match, entries = begin(Rules(), boards)
    _, news = match.record(entries, 0)
    things = reachable(match.update("G", news, seat))
    assert [thing for thing in things if isinstance(thing, Board | Match | Game)] == (
        [] if seat is None else [boards[seat]]
    )


def test_an_event_with_no_projection_is_never_passed_on():
    match, _ = begin(Rules(), [])
    with pytest.raises(AssertionError):
        match.update("G", [Laid(0, Board.random(Rules(), Random(0)))], None)
