import gc
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from battleship.core import Board, Game, NoLayout, Rules
from battleship.core.log import Fired, Joined, Kind, Laid, Opened, Role, Started
from battleship.core.match import Match
from battleship.core.tell_rules import TELL_RULES
from battleship.protocol.events import write_update
from battleship.protocol.raw import RawConnection
from battleship.server.sessions import hints
from battleship.text import narration
from tests.core.tables import any_rules, random_turn, state


def begin(rules, boards):
    match = Match(Opened(Kind.PUBLIC, True, 1000, None, rules), 0)
    seats = [Joined(f"p{seat}", Role.NAMED, "host") for seat in range(rules.players)]
    return match, [*seats, Started(0), *map(Laid, range(rules.players), boards)]


def told(match, news):
    """Every byte for the spectators and for each seat but the first, by whatever door."""
    doors = []
    for seat in (None, *range(1, len(match.seats))):
        update, view = match.update("G", news, seat), match.game and match.game.view(seat)
        doors += [write_update(update), list(hints.for_update(update, view))]
        if view:  # all that SHOW, HINT and a computer player are given
            doors += [narration.boards(view, match.names), repr(state(view)), view.afloat(0)]
        if view and seat and match.rules.players == 2:
            doors.append(RawConnection(match.rules).ask(match.game.public, seat))
    return doors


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


def answers(tell, board, cells):
    """What the manual says that these shots tell, worked out without the referee."""
    said = []
    for number, cell in enumerate(cells, 1):
        ship = next((ship for ship in board.ships if cell in ship.cells), None)
        sunk = ship and set(ship.cells) <= set(cells[:number])
        by_rule = ship and {
            "cells": sunk and ship,
            "sunk": sunk and ship.id,
            "ship": (sunk, ship.id),
            "hit": False,
        }
        said.append(by_rule[tell] if ship else None)
    return said


@pytest.mark.parametrize("tell", TELL_RULES)
@settings(max_examples=30)
@given(
    st.sampled_from(["size=3x3 fleet=2,2,1", "size=2x4 fleet=2,3", "size=3x4 fleet=1,2 touch=no"]),
    st.sampled_from([1, 2, "chain", "salvo"]),
    st.sampled_from([2, 3]),
    st.integers(0, 2**32),
)
def test_fleets_that_a_rule_cannot_tell_apart_look_the_same(tell, waters, shots, players, seed):
    assume((tell, shots) != ("hit", "salvo"))
    rules, rng = Rules.parse(f"{waters} shots={shots} players={players} tell={tell}"), Random(seed)
    fleets = [Board.random(rules, rng) for _ in range(players)]
    match, opening = begin(rules, fleets)
    story = [told(match, match.apply(entry, 0)) for entry in opening]
    twins = dict.fromkeys(Board.random(rules, rng) for _ in range(150))
    twins, turns, fired = [twin for twin in twins if twin != fleets[0]], [], []
    while True:  # for as long as some other fleet would have given the same answers
        seat, cells, target = random_turn(match.game.public, rng)
        news = match.apply(turn := Fired(seat, target, cells), 0)
        fired += cells * (target == 0)
        heard = answers(tell, fleets[0], fired)
        alike = [twin for twin in twins if answers(tell, twin, fired) == heard]
        if match.ended or not alike:
            break
        twins, turns = alike, [*turns, turn]
        story.append(told(match, news))
    for twin in twins[:2]:
        other, opening = begin(rules, [twin, *fleets[1:]])
        assert [told(other, other.apply(entry, 0)) for entry in opening + turns] == story


@pytest.mark.parametrize(
    ("tell", "twins", "cells", "waters", "own_waters"),
    [
        (
            "sunk",
            ["1:A0:H 2:B1:H", "1:B0:V 2:A0:V"],
            "A0 B1 B0",
            "XS000X000000",
            "SS000X000000",
        ),
        ("ship", ["1:A0:H 2:B1:H", "1:A0:V 2:B0:V"], "A0 B1", "X0000X000000", "X0000X000000"),
        ("hit", ["1:A0:H 2:B1:H", "1:B1:H 2:A0:H"], "A0 B0 B1", "XX000X000000", "SS000X000000"),
    ],
)
async def test_a_server_says_the_same_of_both_whatever_it_is_asked(
    server, tell, twins, cells, waters, own_waters
):
    owner = await server.talker("owner")
    shooter, watcher = [await server.talker(name, hints=True) for name in ("shooter", "watcher")]

    async def play_against(fleet):
        code = await owner.open(f"CREATE size=3x4 fleet=2,3 shots=chain tell={tell}")
        await shooter.ask(f"JOIN {code}", "GAME")
        await owner.ask(f"PLACE {fleet}", "PLACED")
        if (await shooter.ask("PLACE 1:A0:H 2:A1:H", "TURN")).startswith("TURN owner"):
            await owner.ask("RESIGN", "OVER")  # who begins is drawn by lot
            await shooter.expect("OVER")
            return await play_against(fleet)
        await shooter.drain()
        since = len(shooter.heard)
        for cell in cells.split():
            await shooter.ask(f"FIRE {cell}", "TURN")
        await shooter.ask("SHOW", "END SHOW")
        shooter.send("STATUS")
        await shooter.drain()
        await watcher.drain()
        watcher.send(f"WATCH {code}")
        heard = shooter.heard[since:] + await watcher.until("TURN") + await watcher.drain()
        seen = [await talker.ask("SHOW", "BOARD owner") for talker in (shooter, watcher, owner)]
        await owner.ask("RESIGN", "OVER")
        await shooter.expect("OVER")
        return [line.replace(code, "GAME") for line in heard], [line.split()[2] for line in seen]

    (first, seen), (second, _) = [await play_against(fleet) for fleet in twins]
    assert first == second
    assert seen == [waters, waters, own_waters]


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
