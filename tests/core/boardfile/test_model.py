import pytest

from battleship.core.boardfile.model import check_name, describe_ships
from battleship.core.boardfile.reader import read_board_file
from battleship.core.errors import Malformed
from tests.core.boardfile.samples import CLEAN


def summary(text):
    return read_board_file(text.encode()).summary()


def test_a_file_is_written_plainly_however_it_was_read():
    saved = CLEAN.replace(",", " ; ").replace("\n", "\r\n").encode("utf-16")
    assert b"".join(read_board_file(saved).encode()) == CLEAN.encode()


def test_the_summary():
    assert summary(CLEAN) == "2 players ('Alice', 'Bob'), 3x4, ships 2, 3"


def test_the_summary_says_when_fleets_differ():
    assert summary("A\n1\n2\n1,0\nB\n0,1\nC\n2,2\n").endswith(
        "fleets differ: 'A' has ship 1 and 'C' has ship 2"
    )


def test_the_summary_of_a_crowd_is_short():
    assert summary("A\n1\n1\n1\n" + "B\n1\n" * 99).endswith("'B' and 92 more), 1x1, ship 1")


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        ([], "no ships"),
        ([4], "ship 4"),
        ([2, 3], "ships 2, 3"),
        ([1, 2, 3, 5, 7, 8, 9], "ships 1 to 3, 5, 7 to 9"),
        (range(1, 20, 2), "ships 1, 3, 5, 7, 9, 11, 13, 15 and 2 more"),
    ],
)
def test_describe_ships(ids, words):
    assert describe_ships(ids) == words


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("", "empty"),
        (" \t\u3000", "white space"),
        ("n" * 65, "at most 64"),
        ("a\nb", "line break"),
        ("a\rb", "line break"),
        ("a\udcff", "must be text"),
    ],
    ids=ascii,
)
def test_names_that_a_file_cannot_hold(name, cause):
    with pytest.raises(Malformed, match=cause):
        check_name(name)
