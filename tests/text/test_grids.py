from battleship.core import Board, Game, Rules
from battleship.text.grids import draw_board, draw_view
from tests.core.tables import LAYOUT, TINY, cells, started


def test_a_board():
    board = Board.parse(LAYOUT, Rules.parse(TINY))
    assert draw_board(board) == ["   A B C", " 0 1 . .", " 1 2 2 .", " 2 . . ."]


def test_the_viewers_waters_come_first_and_only_theirs_show_ships():
    game = started("shots=2")
    game.fire(0, cells("A1 C2"))
    game.fire(1, cells("A0 B0"))
    assert draw_view(game.view(1), ["al", "bo"]) == [
        "   bo (you)          al",
        "   A B C             A B C",
        " 0 1 . .           0 # ~ .",
        " 1 X 2 .           1 . . .",
        " 2 . . ~           2 . . .",
        "   afloat: 1 2       afloat: 2",
    ]


def test_both_fleets_show_at_the_end():
    game = started("shots=3")
    game.fire(0, cells("A0 A1 B1"))
    lines = draw_view(game.view(None), ["al", "bo"])
    assert lines[3].split() == ["1", "2", "2", ".", "1", "#", "#", "."]
    assert lines[-1].endswith("afloat: none")


def test_many_players_wrap_within_eighty_columns():
    names = [f"player{seat}" for seat in range(8)]
    lines = draw_view(Game(Rules.parse("players=8")).view(None), names)
    assert max(map(len, lines)) < 80
    assert [word for line in lines for word in line.split() if word in names] == names
