from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from battleship.core import BattleshipError
from battleship.protocol.raw import BOARD_REQUEST, RawConnection, parse_board, parse_missile
from tests.harness.players import FLEET

BOARD, MISSILE = FLEET.encode(), b"0" * 100 + b"\n"


def replies(*steps):
    """Steps are requests, arriving bytes, or None for a silence."""
    reader, found = RawConnection(), []
    for step in steps:
        if step is BOARD_REQUEST or step is MISSILE:
            reader.request, reader.listening = step, True
        elif (reply := reader.receive(step) if step else reader.fall_silent()) is not None:
            found.append(reply)
    return found


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([BOARD_REQUEST, BOARD, MISSILE, b"5", MISSILE, b"57"], [BOARD, b"5", b"57"]),
        ([BOARD_REQUEST, BOARD[:40], BOARD[40:]], [BOARD]),
        ([BOARD_REQUEST, BOARD[:40], None], [BOARD[:40]]),
        ([BOARD_REQUEST, BOARD + b"00"], [BOARD + b"00"]),
        ([BOARD_REQUEST, BOARD + b"\r\n", MISSILE, b"5", b"7", b"\r", b"\n"], [BOARD, b"57"]),
        ([BOARD_REQUEST, BOARD, b"\n", MISSILE, b"5", b"7\n"], [BOARD, b"57"]),
        ([BOARD_REQUEST, BOARD, MISSILE, b"\n", b"5", b"7\n"], [BOARD, b"57"]),
        ([BOARD_REQUEST, BOARD + b"\n", MISSILE, b"5", None, MISSILE, b"6"], [BOARD, b"5", b"6"]),
        ([b"hello\n", BOARD_REQUEST, b"\r\n", BOARD, b"99", MISSILE, b"5"], [BOARD, b"5"]),
        ([MISSILE, b"1\n2\n3\n", None, MISSILE, None], [b"1"]),
    ],
)
def test_where_a_reply_ends(steps, expected):
    assert replies(*steps) == expected


@given(st.lists(st.integers(0, 99)), st.sampled_from([b"\n", b"\r\n"]), st.randoms())
def test_lines_are_read_alike_however_they_are_cut(indexes, ending, rng):
    sent = [BOARD, *(str(index).encode() for index in indexes)]
    steps = []
    for reply in sent:
        steps.append(BOARD_REQUEST if reply is BOARD else MISSILE)
        line = reply + ending
        while line:
            cut = rng.randint(1, len(line))
            steps.append(line[:cut])
            line = line[cut:]
    assert replies(*steps) == sent


@given(st.lists(st.binary(min_size=1, max_size=300) | st.just(BOARD) | st.just(b"7" * 900)))
def test_any_bytes_parse_or_are_refused_and_little_is_kept(chunks):
    reader = RawConnection()
    for number, chunk in enumerate(chunks):
        if not reader.listening:
            reader.request, reader.listening = (MISSILE, BOARD_REQUEST)[number % 2], True
        if (reply := reader.receive(chunk)) is not None:
            with suppress(BattleshipError):
                assert str(parse_board(reply)).encode() == reply
            with suppress(BattleshipError):
                row, col = parse_missile(reply)
                assert row * 10 + col == int(reply)
        assert len(reader.begun) < 1024
