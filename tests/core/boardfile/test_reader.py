import codecs
import csv
import io
import tracemalloc
from contextlib import suppress
from random import Random

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from battleship.core.boardfile import model, reader, spelling
from battleship.core.boardfile.builder import PlayerSpec, build
from battleship.core.boardfile.reader import Unparsable, read_board_file
from battleship.core.errors import Malformed
from tests.core.boardfile.samples import AWKWARD_NAMES, CLEAN, contents, names, with_line

ALICE = [2, 2, 0, 0, 0, 0, 0, 0, 0, 3, 3, 3]
BOB = [3, 0, 0, 0, 3, 0, 2, 0, 3, 0, 2, 0]
COUNTED = CLEAN.replace("Alice\n3\n4\n", "3\n4\n2\nAlice\n")


def read(text):
    return contents(read_board_file(text if isinstance(text, bytes) else text.encode()))


def faults_in(text):
    try:
        faults = read_board_file(text if isinstance(text, bytes) else text.encode()).faults()
    except Unparsable as error:
        faults = error.all_faults()
    return [str(fault) for fault in faults]


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line) + "\n" for line in text.splitlines())


def as_spreadsheet(rows, **dialect):
    width, saved = max(map(len, rows)), io.StringIO()
    csv.writer(saved, **dialect).writerows([*row, *[""] * (width - len(row))] for row in rows)
    return saved.getvalue()


TABLE = [line.split(",") for line in CLEAN.splitlines()]
SAME_AS_CLEAN = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line breaks": CLEAN.replace("\n", "\r\n", 4),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "UTF-32": CLEAN.encode("utf-32"),
    "no final newline": CLEAN.rstrip(),
    "blank lines": "\n \n" + CLEAN.replace("Bob", "\n\t\nBob") + "\n\n",
    "blank lines in a grid": with_line(5, " \n\n0,0,0,0"),
    "double spaced": CLEAN.replace("\n", "\r\r\n"),
    "double spaced, size repeated": CLEAN.replace("Bob", "Bob\n3\n4").replace("\n", "\n\n"),
    "spreadsheet with an empty row in a grid": as_spreadsheet([*TABLE[:4], [], *TABLE[4:]]),
    "spaces round numbers": CLEAN.replace(",", " , ").replace("\n3\n4", "\n 3 \n 4 "),
    "tabs after commas": CLEAN.replace(",", ",\t"),
    "indented": each_line("    {}"),
    "trailing spaces": each_line("{}  "),
    "trailing separator on rows": CLEAN.replace("0\n", "0,\n").replace(",3\n", ",3,\n"),
    "trailing separator on every line": each_line("{},"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " "),
    "spaces lined up": each_line("  {} ", CLEAN.replace(",", "   ")),
    "no-break spaces": CLEAN.replace(",", "\xa0"),
    "spaces, counted header": COUNTED.replace(",", " "),
    "UTF-32 BE": codecs.BOM_UTF32_BE + CLEAN.encode("utf-32-be"),
    "leading zeros": CLEAN.replace("2", "02"),
    "spreadsheet": as_spreadsheet(TABLE),
    "spreadsheet with semicolons": as_spreadsheet(TABLE, delimiter=";"),
    "spreadsheet as Unicode text": as_spreadsheet(TABLE, delimiter="\t").encode("utf-16"),
    "spreadsheet quoting all": as_spreadsheet(TABLE, quoting=csv.QUOTE_ALL),
    "spreadsheet with empty rows": as_spreadsheet([[], *TABLE[:6], [], *TABLE[6:], [], []]),
    "spreadsheet with spare columns": as_spreadsheet([*TABLE, [""] * 9]),
    "bare separators at the end": CLEAN + ",,,\n",
    "size repeated": CLEAN.replace("Bob\n", "Bob\n3\n4\n"),
    "counted header": COUNTED,
    "counted header, spaced out": COUNTED.replace("Alice", "\nAlice").replace("Bob", "\nBob"),
    "counted header in a spreadsheet": as_spreadsheet([x.split(",") for x in COUNTED.split()]),
}


@pytest.mark.parametrize("saved", SAME_AS_CLEAN.values(), ids=SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_as_the_clean_one(saved):
    assert read(saved) == (3, 4, [("Alice", ALICE), ("Bob", BOB)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Zoë €", "<?xml encoding='koi8-r'?> é", "“Al”"])
def test_a_name_in_each_encoding(name, encoding):
    assert read(CLEAN.replace("Alice", name).encode(encoding))[2][0] == (name, ALICE)


@pytest.mark.parametrize(
    ("text", "boards"),
    [
        ("2\n1\n1\n\n1\n2\n1\n2\n2\n", (2, 1, [("1", [2, 2])])),
        ("A\n1\n1\n1\n,\n\n7\n1\n", (1, 1, [("A", [1]), ("7", [1])])),
    ],
)
def test_a_blank_line_settles_which_of_two_readings_is_meant(text, boards):
    assert read(text) == boards


def test_spaces_between_cells_leave_names_as_they_are():
    text = with_line(1, "Al  Smith", with_line(7, "0 0 0 0", CLEAN.replace(",", " ")))
    assert read(text) == (3, 4, [("Al  Smith", ALICE), ("0 0 0 0", BOB)])


@pytest.mark.parametrize("name", AWKWARD_NAMES, ids=ascii)
def test_a_name_is_read_by_position(name):
    text = "\ufeff" + with_line(7, name, with_line(1, name))
    assert read(text) == (3, 4, [(name, ALICE), (name, BOB)])


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("name", ["Smith, J", 'Al "the Admiral"', "a;b", "10", "0,0,0,0", ","])
def test_a_spreadsheets_quotes_are_not_part_of_a_name(name, delimiter):
    saved = as_spreadsheet([[name], *TABLE[1:6], [name], *TABLE[7:]], delimiter=delimiter)
    assert read(saved) == (3, 4, [(name, ALICE), (name, BOB)])


@pytest.mark.parametrize(("saved", "name"), [("Smith, J,,", "Smith, J"), ('"A" B,,,', '"A" B')])
def test_a_padded_name_that_is_not_quoted_stays_whole(saved, name):
    assert read(with_line(1, saved, each_line("{},,,")))[2][0][0] == name


def test_the_usual_layout_wins_where_the_counted_header_fits_too():

    assert read("1\n1\n2\n1,0\n") == (1, 2, [("1", [1, 0])])
    assert read("2\n1\n1\n1\n1\n1\n") == (1, 1, [("2", [1]), ("1", [1])])


def test_with_one_column_a_repeated_size_is_told_from_rows():
    boards = (2, 1, [("A", [2, 2]), ("B", [0, 1])])
    assert read("A\n2\n1\n2\n2\nB\n2\n1\n0\n1\n") == boards
    assert read("A\n2\n1\n2\n2\nB\n2\n1\n")[2][1] == ("B", [2, 1])


FAILS = {
    "empty": ("", "line 1: the file is empty"),
    "blank": (" \n\n", "line 1: the file is empty"),
    "only a name": ("Alice\n", "line 1, player 'Alice': the file ends before the number of rows"),
    "no name": (CLEAN[6:], "line 1: the first player has no name"),
    "title": ("My game\n" + CLEAN, "line 1: 'My game' looks like a title above the name 'Alice'"),
    "long title": ("\nGame\nby me\n\n" + CLEAN, "line 2: 'Game' looks like a title above"),
    "long name": (with_line(7, "n" * 65), "a name has at most 64 characters, not 65"),
    "size in words": (with_line(2, "three"), "line 2, player 'Alice': expected the number of rows"),
    "size on one line": (with_line(2, "3,4", with_line(3, None)), "rows, found '3,4'"),
    "size blank": (with_line(3, ""), "line 4, player 'Alice': expected the number of columns"),
    "no rows": (with_line(2, "0"), "line 2, player 'Alice': rows must be from 1 to 65,535, not 0"),
    "too wide": (with_line(3, "65536"), "columns must be from 1 to 65,535, not 65,536"),
    "endless size": (with_line(2, "9" * 5000), "expected the number of rows"),
    "size differs": (with_line(7, "Bob\n4\n3"), "line 8, player 'Bob': this board is 4x3, but"),
    "empty cell": (with_line(4, "2,2,,0"), "line 4, player 'Alice': cell C0 is empty"),
    "empty last cell": (with_line(4, "2,2,0,"), "line 4, player 'Alice': cell D0 is empty"),
    "empty first cell": (with_line(5, "\t0\t0\t0"), "line 5, player 'Alice': cell A1 is empty"),
    "tabs, empty first cell": (with_line(5, "\t0\t0\t0\t0\t0"), "line 5, player 'Alice'"),
    "a comma left out": (with_line(4, "2,2 0,0"), "separate all of a row's cells the same way"),
    "spaces, short row": (with_line(4, "2  2 0 "), "line 4, player 'Alice': row 0 has 3 cells"),
    "spaces, long row": (with_line(4, "2 2 0 0 0"), "line 4, player 'Alice': row 0 has 5 cells"),
    "spaces, bad cell": (with_line(4, "2 2 x 0"), "line 4, player 'Alice': cell C0 is 'x'"),
    "only a BOM": (codecs.BOM_UTF8, "line 1: the file is empty"),
    "short row": (with_line(9, "3,0,2"), "line 9, player 'Bob': row 1 has 3 cells, not 4"),
    "long row": (with_line(9, "3,0,2,0,0"), "line 9, player 'Bob': row 1 has 5 cells, not 4"),
    "last row missing": (with_line(10, None), "line 9, player 'Bob': the file ends after 2 of"),
    "row missing": (with_line(5, None), "line 6, player 'Alice': 'Bob' is not a row of numbers"),
    "row too many": (with_line(7, "0,0,0,0\nBob"), "line 7, player 'Alice': the board has more"),
    "row too many at the end": (CLEAN + "0,0,0,0\n", "line 11, player 'Bob': the board has more"),
    "later name missing": (with_line(7, None), "is the name above it missing?"),
    "row left blank": (with_line(5, ""), "line 7, player 'Alice': 'Bob' is not a row of numbers"),
    "bad ship below a blank": (with_line(6, "\n\n3,0,3,3"), "line 8, player 'Alice': ship 3"),
    "count too high": (with_line(3, "3", COUNTED), "line 3: the header says 3 players, and there"),
    "count too low": (with_line(3, "1", COUNTED), "line 3: the header says 1 player, and there"),
    "count of none": (with_line(3, "0", COUNTED), "line 3: the number of players must"),
    "counted, short row": (with_line(5, "2,2", COUNTED), "line 5, player 'Alice': row 0 has 2"),
    "number as name, short row": (with_line(1, "7", with_line(4, "2,2")), "line 4, player '7'"),
    "not in any encoding": (b"Al\n3\n\x81", "line 3: a byte here is not text"),
    "no ship": ("Al\n2\n2\n0,0\n0,0\n", "line 4, player 'Al': the board has no ship"),
    "bent": ("Al\n2\n2\n3,3\n3,0\n", "line 4, player 'Al': ship 3 is not one straight"),
    "diagonal": ("Al\n2\n2\n2,0\n0,2\n", "line 4, player 'Al': ship 2 is not one straight"),
    "broken": ("Al\n1\n3\n2,0,2\n", "line 4, player 'Al': ship 2 is not one straight"),
    "wraps": ("Al\n2\n3\n0,0,2\n2,0,0\n", "line 4, player 'Al': ship 2 is not one straight"),
    "twice": (with_line(5, "0,0,2,2"), "line 4, player 'Alice': ship 2 covers 4 of"),
    "crossed": (with_line(9, "2,2,0,0", with_line(10, "3,0,0,0")), "line 8, player 'Bob': ship 3"),
}


@pytest.mark.parametrize(("saved", "cause"), FAILS.values(), ids=FAILS)
def test_whatever_else_fails_with_its_cause(saved, cause):
    assert cause in faults_in(saved)[0]


@pytest.mark.parametrize("cell", ["-1", "+1", "1.0", "1e0", "1_0", "0x1", "２", "٢", "32768", "x"])
def test_a_cell_is_plain_digits_up_to_the_limit(cell):
    assert faults_in(with_line(5, f"0,{cell},0,0")) == [
        f"line 5, player 'Alice': cell B1 is '{cell}', not a whole number from 0 to 32,767"
    ]


@pytest.mark.parametrize(
    ("saved", "advice"),
    [
        (b"PK\x03\x04\x14\0", "save the sheet as CSV"),
        (CLEAN.encode("utf-16-le"), "with no BOM"),
        (CLEAN.encode("utf-16")[:-1], "UTF-16 cut short"),
        (b"\x89PNG\r\n\x1a\n\0\0\x81", "this is not text"),
    ],
)
def test_other_kinds_of_file_are_named(saved, advice):
    with pytest.raises(Malformed, match=advice):
        read_board_file(saved)


def test_faults_of_rows_and_of_ships_are_listed_together_from_the_top():
    text = with_line(4, "2,0,2,0", with_line(8, "3,0", with_line(10, "3,x,2,0")))
    assert [fault.split(",")[0] for fault in faults_in(text)] == ["line 4", "line 8", "line 10"]


def test_reading_stops_after_a_hundred_faults():
    faults = faults_in("Al\n500\n2\n" + "0,x\n" * 500)
    assert len(faults) == 101
    assert faults[-1].endswith("reading stopped after 100 faults")


def test_the_longest_ship_on_the_widest_board():
    row = ",".join(["32767"] * 32_767 + ["0"] * 32_768)
    assert faults_in(f"Al\n1\n65535\n{row}\n") == []


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ("Al\n65535\n65535\n0,0\n", "at most 20,000,000 cells"),
        ("10\n11\n200000\nAl\n", "at most 20,000,000 cells"),
        ("1\n1\n200001\nAl\n", "at most 200,000 players"),
        ("Al\n4000\n5000\n0,0\n", "row 0 has 2 cells, not 5000"),
    ],
)
def test_nothing_is_allocated_on_a_headers_word(header, cause):
    read(CLEAN)  # so that loading libraries is not counted
    tracemalloc.start()
    try:
        faults = faults_in(header)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cause in faults[0]
    assert peak < 200_000


def test_the_cell_limit_counts_every_player(monkeypatch):
    monkeypatch.setattr(model, "MAX_CELLS", 24)
    assert faults_in(CLEAN) == []
    monkeypatch.setattr(model, "MAX_CELLS", 23)
    assert faults_in(CLEAN) == [
        "line 7, player 'Bob': a file holds at most 23 cells, and 2 boards of 3x4 would be 24"
    ]


def test_the_player_limit(monkeypatch):
    monkeypatch.setattr(model, "MAX_PLAYERS", 2)
    assert faults_in(CLEAN) == []
    monkeypatch.setattr(model, "MAX_PLAYERS", 1)
    assert "line 7, player 'Bob': a file holds at most 1 " in faults_in(CLEAN)[0]
    with pytest.raises(Malformed, match="at most 1 "):
        build(9, 9, [PlayerSpec("A", random=True)] * 2, None, Random(0))


def test_the_limit_on_lines(monkeypatch):
    monkeypatch.setattr(reader, "MAX_LINES", 10)
    assert faults_in(CLEAN) == faults_in(CLEAN.rstrip()) == []
    with pytest.raises(Malformed, match="at most 10 lines, not 11"):
        read(CLEAN + " ")


def test_the_limit_on_a_lines_length():
    assert faults_in(with_line(5, "0,0,0,0".ljust(1_000_000))) == []
    with pytest.raises(Malformed, match="line 5: a line has at most 1,000,000 characters"):
        read(with_line(5, "0,0,0,0".ljust(1_000_001)))


def test_only_so_many_spellings_of_a_cell_are_remembered(monkeypatch):
    monkeypatch.setattr(spelling, "_MOST_SPELLINGS", 2)
    values = spelling.CellValues()
    assert [values["0" * zeros + "7"] for zeros in range(5)] == [7] * 5
    assert len(values) == 2


def test_the_byte_limit(monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", len(CLEAN))
    assert faults_in(CLEAN) == []
    with pytest.raises(Malformed, match="this is larger"):
        read(CLEAN + "\n")


@st.composite
def valid_files(draw, names=names):
    rows, cols = draw(st.integers(1, 4)), draw(st.integers(1, 4))
    fleet = range(1, min(rows, cols) + 1)
    orders = [
        PlayerSpec(name, random=True) for name in draw(st.lists(names, min_size=1, max_size=4))
    ]
    return build(rows, cols, orders, fleet, Random(draw(st.integers(0, 99))))


@settings(max_examples=250)
@given(
    valid_files(),
    st.sampled_from([b"\n", b"\r\n", b"\r"]),
)
def test_any_file_reads_back_the_same(file, line_break):
    data = b"".join(file.encode()).replace(b"\n", line_break)
    assert read(data) == contents(file)
    assume(data[0])  # a NUL after UTF-16's BOM spells UTF-32's
    assert read(data.decode("utf-8-sig").encode("utf-16")) == contents(file)


@given(valid_files(st.sampled_from(["Al", "Bo b"])), st.data())
def test_a_lost_or_doubled_line_never_passes(file, data):
    lines = list(file.encode())
    at = data.draw(st.integers(0, len(lines) - 1))
    lines[at : at + 1] = data.draw(st.sampled_from([[], [lines[at]] * 2]))
    assert faults_in(b"".join(lines))


@settings(max_examples=250)
@given(
    st.binary(max_size=40)
    | st.lists(st.text('012,;"\t A\0', max_size=4), max_size=12).map("\n".join).map(str.encode)
)
def test_any_bytes_parse_or_are_malformed(data):
    with suppress(Malformed):
        file = read_board_file(data)
        assert file.players
        assert {len(player.grid) for player in file.players} == {file.rows * file.cols}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_empty_file_is_not_said_to_have_undecodable_characters(encoding, caplog):
    assert (spelling.decode("".encode(encoding)), caplog.records) == ("", [])
