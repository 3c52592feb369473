from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core import (
    AlreadyPlaced,
    AlreadyShot,
    BadBoard,
    BadTarget,
    Board,
    Cell,
    Game,
    Illegal,
    NotYourTurn,
    OffBoard,
    Out,
    Over,
    Placed,
    Result,
    Revealed,
    Rules,
    Shot,
    Turn,
    WrongPhase,
    WrongShotCount,
)
from tests.core.tables import LAYOUT, TINY, any_rules, cells, random_turn, started, state

BOARD = Board.parse(LAYOUT, Rules.parse(TINY))


def test_a_whole_game():
    game = Game(Rules.parse(TINY), first=1)
    assert game.place(0, BOARD) == [Placed(0, BOARD)]
    assert game.place(1, BOARD) == [Placed(1, BOARD), Turn(1, 1)]
    assert game.fire(1, cells("A1")) == [Shot(1, 0, Cell(1, 0), Result.HIT), Turn(0, 1)]
    assert game.fire(0, cells("C2")) == [Shot(0, 1, Cell(2, 2), Result.MISS), Turn(1, 1)]
    assert game.fire(1, cells("B1"))[0] == Shot(1, 0, Cell(1, 1), Result.SUNK, BOARD.ships[1])
    game.fire(0, cells("C1"))
    assert game.fire(1, cells("A0"))[1:] == [
        Over(1, "sunk"),
        Revealed(0, BOARD),
        Revealed(1, BOARD),
    ]


def test_placing_is_refused_without_a_trace():
    game = Game(Rules.parse(TINY))
    with pytest.raises(BadBoard):
        game.place(0, Board(3, 3))
    with pytest.raises(Illegal, match="no seat -1"):
        game.place(-1, BOARD)
    game.place(0, BOARD)
    with pytest.raises(AlreadyPlaced):
        game.place(0, Board.parse("000220001", game.rules))
    with pytest.raises(WrongPhase, match="not every fleet is placed"):
        game.fire(0, cells("A0"))
    assert game.view(0).sides[0].board == BOARD


def test_the_first_seat_must_exist():
    with pytest.raises(Illegal, match="no seat 2"):
        Game(Rules(), first=2)


@pytest.mark.parametrize(
    ("seat", "aimed", "target", "refusal"),
    [
        (0, cells("A0 B0"), 2, NotYourTurn),
        (9, cells("A0 B0"), 2, NotYourTurn),
        (1, cells("A0 B0"), None, BadTarget),
        (1, cells("A0 B0"), 1, BadTarget),
        (1, cells("A0 B0"), 3, BadTarget),
        (1, cells("A0 B0"), 4, BadTarget),
        (1, cells("A0 B0"), -2, BadTarget),
        (1, cells("A0 D0"), 2, OffBoard),
        (1, cells("A0 A3"), 2, OffBoard),
        (1, [Cell(0, 0), Cell(0, -1)], 2, OffBoard),
        (1, cells("A0 C2"), 2, AlreadyShot),
        (1, cells("A0 A0"), 2, AlreadyShot),
        (1, [], 2, WrongShotCount),
        (1, cells("A0"), 2, WrongShotCount),
        (1, cells("A0 B0 C0"), 2, WrongShotCount),
    ],
)
def test_a_turn_is_refused_whole(seat, aimed, target, refusal):
    game = started("players=4 salvo")
    game.forfeit([3], "left")
    game.fire(0, cells("B2 C2"), 2)
    before = state(game.view(None))
    with pytest.raises(refusal):
        game.fire(seat, aimed, target)
    assert state(game.view(None)) == before
    assert game.fire(1, cells("A0 B0"), 2)[0].result is Result.SUNK


def test_nothing_happens_after_the_end():
    game = started()
    game.forfeit([0], "resigned")
    for command in (
        lambda: game.fire(1, cells("A0")),
        lambda: game.place(1, BOARD),
        lambda: game.forfeit([1], "left"),
    ):
        with pytest.raises(WrongPhase, match="over"):
            command()


def test_a_salvo_has_a_shot_for_each_of_the_shooters_ships():
    game = started("salvo")
    assert game.fire(0, cells("A0 C2"))[-1] == Turn(1, 1)
    assert game.fire(1, cells("A1"))[-1] == Turn(0, 2)


def test_a_turn_shrinks_when_the_only_roomy_waters_go():
    game = started("players=3 shots=7")
    game.fire(0, cells("B0 C0 B1 C1 A2 B2 C2"), 2)
    assert (game.public.turn, game.public.shots_at(2)) == (Turn(1, 7), 2)
    assert game.forfeit([0], "left") == [Out(0, "left"), Turn(1, 2)]


def test_a_forfeit_passes_the_turn_only_if_it_was_theirs():
    game = started("players=4")
    assert game.forfeit([1], "left") == [Out(1, "left")]
    assert game.forfeit([0], "timeout") == [Out(0, "timeout"), Turn(2, 1)]
    with pytest.raises(WrongPhase, match="you are out"):
        game.forfeit([2, 0], "left")
    assert game.public.opponents == [2, 3]


def test_the_shooting_begins_when_the_last_to_place_goes():
    game = Game(Rules.parse(f"{TINY} players=4"))
    game.place(2, BOARD)
    assert game.forfeit([1], "left") == [Out(1, "left")]
    game.place(3, BOARD)
    assert game.forfeit([0], "timeout") == [Out(0, "timeout"), Turn(2, 1)]


def test_if_all_go_together_nobody_wins():
    assert Game(Rules()).forfeit([0, 1], "timeout") == [Over(None, "timeout")]


class Referee:
    """The rules once more, in sets."""

    def __init__(self, rules, boards, first):
        self.rules, self.turn = rules, first
        self.afloat = [[set(ship.cells) for ship in board.ships] for board in boards]
        self.unshot = [set(rules.cells) for _ in boards]

    def playing(self):
        return [seat for seat, ships in enumerate(self.afloat) if ships]

    def shots_at(self, target):
        allowed = {"salvo": len(self.afloat[self.turn]), "chain": 1}
        return min(allowed.get(self.rules.shots, self.rules.shots), len(self.unshot[target]))

    def fire(self, aimed, target):
        results = [self.shoot(cell, target) for cell in aimed]
        if self.rules.shots != "chain" or results == ["MISS"]:
            self.pass_turn()
        return results

    def shoot(self, cell, target):
        self.unshot[target].remove(cell)
        for ship in self.afloat[target]:
            if cell in ship and ship & self.unshot[target]:
                return "HIT"
            if cell in ship:
                self.afloat[target].remove(ship)
                return "SUNK"
        return "MISS"

    def resign(self, seat):
        self.afloat[seat] = []
        if seat == self.turn:
            self.pass_turn()

    def pass_turn(self):
        self.turn = min(self.playing(), key=lambda seat: (seat <= self.turn, seat))


@settings(max_examples=400)
@given(any_rules(), st.integers())
def test_any_rules_play_out_as_a_second_referee_says(rules, seed):
    rng = Random(seed)
    boards = [Board.random(rules, rng) for _ in range(rules.players)]
    first = rng.randrange(rules.players)
    game, referee = Game(rules, first), Referee(rules, boards, first)
    for seat in rng.sample(range(rules.players), rules.players):
        game.place(seat, boards[seat])
    while len(referee.playing()) > 1:
        assert (game.public.turn.seat, game.public.opponents) == (referee.turn, referee.playing())
        if rng.random() < 0.03:
            referee.resign(seat := rng.choice(referee.playing()))
            game.forfeit([seat], "resigned")
            continue
        seat, aimed, target = random_turn(game.public, rng)
        assert len(aimed) == referee.shots_at(target)
        shots = [event for event in game.fire(seat, aimed, target) if isinstance(event, Shot)]
        told = {"SUNK": "HIT"} if rules.tell == "hit" else {}
        assert [s.result for s in shots] == [told.get(r, r) for r in referee.fire(aimed, target)]
        assert all(bool(s.ship) == (s.result == "SUNK" and rules.tell == "cells") for s in shots)
    assert [game.public.outcome.winner] == referee.playing()
    assert [side.board for side in game.public.sides] == boards
