import pytest

from battleship.core import Board, Malformed, Rules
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
    without_times,
    write_entry,
)
from tests.core.tables import cells

RULES = Rules.parse("size=2x3 fleet=1,2 salvo clock=off")
WORDS = "size=2x3 fleet=Dinghy:1,Scoutship:2 shots=salvo touch=yes players=2 clock=off"

# Databases hold lines like these: add to the list, and change none.
STORED = {
    f"1700000000000 open private 0 300000 - {WORDS}": Opened(
        Kind.PRIVATE, False, 300_000, None, RULES
    ),
    f"0 open rematch 1 5 ABCD {WORDS}": Opened(Kind.REMATCH, True, 5, "ABCD", RULES),
    "1 join Zoë named h1 - -": Joined("Zoë", Role.NAMED, "h1"),
    "2 join hal computer h2 hard 10000": Joined("hal", Role.COMPUTER, "h2", "hard", 10_000),
    "3 leave 1": Left(1),
    "4 here 0 h3": Present(0, "h3"),
    "5 start 1": Started(1),
    "6 place 0 100220": Laid(0, Board.parse("100220", RULES)),
    "7 f 1 4": Fired(1, None, cells("B1")),
    "8 f 1 5,2 0": Fired(1, 0, cells("C1 C0")),
    "-9 out 0,1 timeout": Forfeited([0, 1], "timeout"),
    "0 out 1 left bob exited with status 1": Forfeited([1], "left", "bob exited with status 1"),
}
LOG = "".join(f"{line}\n" for line in STORED)


def test_stored_lines_are_read_and_written_as_they_always_were():
    timed = list(read_entries(LOG))
    assert [entry for _, entry in timed] == list(STORED.values())
    assert "".join(write_entry(entry, delay, RULES.cols) for delay, entry in timed) == LOG


def test_reading_on_from_the_middle_takes_the_rules():
    assert list(read_entries("7 f 1 4\n", RULES)) == [(7, Fired(1, None, cells("B1")))]


def test_without_times_keeps_only_when_the_game_was_opened():
    log = LOG.replace("-9", "9")
    opened, *rest = read_entries(log)
    assert list(read_entries(without_times(log))) == [opened, *((0, entry) for _, entry in rest)]


@pytest.mark.parametrize(
    "line",
    [
        "\n",
        "x start 0",
        "0 dance",
        "0 start",
        "0 f 0 100",
        "0 f 0 ",
        "0 join al king h - -",
        "0 open quick 1 5 - size=0x0",
        "0 place 0 123",
        "0 place 0 " + "0" * 100,
    ],
)
def test_a_damaged_line_is_malformed(line):
    with pytest.raises(Malformed, match="is not a line of a game's log"):
        list(read_entries(line))


def test_any_note_makes_one_readable_line():
    line = write_entry(Forfeited([0], "left", "C:\\bot\n0 f 1 4\xa0\x1b \u200d"), 0, RULES.cols)
    assert list(read_entries(line)) == [(0, Forfeited([0], "left", "C:/bot/n0 f 1 4 /x1b"))]
