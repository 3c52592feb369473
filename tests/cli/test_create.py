import errno
import os
import shlex
import tempfile
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from battleship.core.boardfile.reader import read_board_file
from tests.cli.boardfiles import outcome, run
from tests.core.boardfile.samples import CLEAN, names

SMALL = "--row 3 --col 4 --player Alice --place 2:A0:H 3:B2:H --player Bob --place 3:A0:V 2:C1:V"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "game.txt"


def create(file, options):
    return run("create", file, *shlex.split(options))


def fleets(file):
    return [player.fleet() for player in read_board_file(file.read_bytes()).players]


@pytest.mark.parametrize(
    "options",
    [
        SMALL,
        SMALL.lower().replace("alice", "Alice").replace("bob", "Bob"),
        SMALL.replace("2:A0:H 3:B2:H", "[2:A0:H 3:B2:H]"),
        SMALL.replace("2:A0:H 3:B2:H", "[ 2:A0:H 3:B2:H ]"),
        SMALL.replace("2:A0:H 3:B2:H", "'[2:A0:H] [3:B2:H]'"),
        SMALL.replace("2:A0:H 3:B2:H", "2:A0:H --place 3:B2:H"),
        SMALL.replace("--player ", "--player=").replace("--place ", "--place="),
        SMALL.removeprefix("--row 3") + " --row 3 --ships 2 3",
    ],
)
def test_ships_placed_by_hand(file, options):
    result = create(file, options)
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout.startswith("DONE: ")
    assert file.read_bytes() == CLEAN.encode()
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("before", [[], ["--"]])
def test_the_file_may_come_last(file, before):
    run("create", *SMALL.split(), *before, file)
    assert file.read_text() == CLEAN


def test_the_defaults_are_ten_by_ten_and_ships_two_to_five(file):
    assert "10x10, ships 2 to 5" in create(file, "--player A --random").stdout
    assert fleets(file) == [[2, 3, 4, 5]]


@pytest.mark.parametrize("block", ["--place 5:A0:H --random", "--random --place 5:A0:H"])
def test_random_places_the_ships_not_given(file, block):
    create(file, f"--player A {block}")
    assert file.read_text().split()[3].startswith("5,5,5,5,5,")
    assert fleets(file) == [[2, 3, 4, 5]]


def test_with_nothing_random_the_ships_placed_are_the_fleet(file):
    result = create(file, "--col 30 --player A --place 1:AB9:V --player B --place 12:A0:H")
    assert "fleets differ" in result.stdout
    assert fleets(file) == [[1], [12]]
    assert file.read_text().split()[12].split(",").index("1") == 27


def test_a_seed_repeats_and_players_differ():
    def written(*seed):
        return run("create", "-", *seed, *["--player", "A", "--random"] * 2).stdout

    assert written("--seed", 0) == written("--seed", 0) != written("--seed", 1)
    assert len({written() for _ in range(3)}) > 1
    first, second = read_board_file(written("--seed", 0).encode()).players
    assert first.grid != second.grid


@pytest.mark.parametrize(
    ("rows", "cols", "longest"), [(3, 5, 5), (5, 9, 9), (9, 5, 9), (50, 99, 99)]
)
def test_fleets_that_fill_the_board(file, rows, cols, longest):
    create(file, f"--row {rows} --col {cols} --ships 1 {longest} --player A --random")
    assert run("verify", file).exit_code == 0
    assert 0 not in read_board_file(file.read_bytes()).players[0].grid


@pytest.mark.parametrize(
    ("ships", "lines"),
    [
        ("3:I0:H", ["3 OffScreen"]),
        ("3:A8:V", ["3 OffScreen"]),
        ("1:K0:V", ["1 OffScreen"]),
        ("3:A0:H 2:B0:V", ["2 Intersection"]),
        ("2:B0:V 3:A0:H", ["3 Intersection"]),
        ("2:I0:H 3:I0:H", ["3 OffScreen"]),
        ("3:I0:H 2:I0:V", ["3 OffScreen", "2 Intersection"]),
        ("2:A0:H 3:A0:V 4:A2:H 5:J9:V", ["3 Intersection", "4 Intersection", "5 OffScreen"]),
    ],
)
@pytest.mark.parametrize("fleet", ["", "--ships 1 6"])
def test_a_line_for_each_misplaced_ship_and_no_word_of_missing_ones(file, ships, lines, fleet):
    result = create(file, f"{fleet} --player Al --place 4:A0:H --player Bo --place {ships}")
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [f"Invalid {line}" for line in lines]
    assert result.stderr.count("player 'Bo'") == len(lines)
    assert not file.exists()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("--player A --place 3:A0:H 3:A0:H", 1, "ship 3 is placed more than once"),
        ("--ships 2 3 --player A --place 4:A0:H --random", 1, "ship 4 is not in the fleet"),
        ("--ships 2 3 --player A --place 2:A0:H", 1, "player 'A': ship 3 not placed"),
        ("--player A --random --player B --place 2:A0:H", 1, "'B': ships 3 to 5 not placed"),
        ("--player A", 1, "no ship placed"),
        ("--row 4 --col 4 --player A --random", 1, "cannot fit: a ship of 5 is too long"),
        ("--row 2 --col 6 --player A --random", 1, "cannot fit"),
        ("--row 6 --col 12 --ships 5 12 --player A --random", 1, "cannot fit"),
        ("--row 1 --ships 2 5 --col 14 --player A --place 2:B0:H --random", 1, "placed by hand"),
        ("--row 65535 --col 65535 --player A --random", 1, "at most 20,000,000 cells"),
        ("", 2, "no player"),
        ("--random --player A", 2, "put --player NAME before it"),
        ("--place 2:A0:H --player A", 2, "put --player NAME before it"),
        ("--player", 2, "--player needs a value"),
        ("--player - --random --row 0", 2, "--row"),
        ("--player ' ' --random", 2, "white space"),
        (f"--player {'n' * 65} --random", 2, "at most 64"),
        ("--player A --place []", 2, "--place needs a ship"),
        ("--player A --place --random", 2, "'--random' is not a position"),
        ("--player A --place 2:A0:H 3:A1", 2, "'3:A1' is not a position"),
        ("--player A --place 2:A0:X", 2, "is not a position"),
        ("--player A --place 2:0A:H", 2, "'0A' is not a cell"),
        ("--player A --place 0:A0:H", 2, "from 1 to 32,767"),
        ("--player A --place 32768:A0:H", 2, "from 1 to 32,767"),
        ("--row 0 --player A --random", 2, "--row"),
        ("--col x --player A --random", 2, "--col"),
        ("--ships 5 2 --player A --random", 2, "smallest ship first"),
        ("--player A --random --ships 2", 2, "--ships"),
        ("--player A --random --\x1b[2J", 2, "\\x1b[2J"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_the_old_file(file, options, status, cause):
    file.write_text("old")
    result = create(file, options)
    assert result.exit_code == status
    assert result.stdout.startswith("ERROR: ")
    assert cause in result.stdout
    assert file.read_text() == "old"


def test_giving_up_is_not_called_cannot_fit(file):
    result = create(file, "--row 20 --col 200 --ships 54 102 --player A --place 54:BV10:H --random")
    assert "cannot fit" not in result.stdout
    assert "gave up looking" in result.stdout


@pytest.mark.parametrize("path", ["missing/game.txt", "", "new/"])
def test_an_unwritable_path(tmp_path, path):
    result = create(f"{tmp_path}/{path}", SMALL)
    assert result.exit_code == 1
    assert result.stdout.startswith("ERROR: cannot write")
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_old_file_and_no_draft(file, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    file.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in create(file, SMALL).stdout
    assert file.read_text() == "old"
    assert list(file.parent.iterdir()) == [file]


def test_a_read_only_file_is_not_replaced(file, monkeypatch):
    file.write_text("old")
    monkeypatch.setattr(os, "access", lambda *_: False)  # a mode would not stop root
    assert "Permission denied" in create(file, SMALL).stdout
    assert file.read_text() == "old"


def test_replacing_keeps_links_and_permissions_and_spares_a_reader(file):
    file.write_text("old")
    file.chmod(0o600)
    link = file.with_name("link")
    link.symlink_to(file)
    with file.open() as reader:
        create(link, SMALL)
        assert reader.read() == "old"
    assert link.is_symlink()
    assert (file.read_text(), file.stat().st_mode & 0o777) == (CLEAN, 0o600)


def test_a_named_pipe_is_written_to_and_not_replaced(file):
    os.mkfifo(file)
    with os.fdopen(os.open(file, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        create(file, SMALL)
        assert reader.read() == CLEAN
    assert file.is_fifo()


def test_to_standard_output_the_verdict_goes_aside():
    result = create("-", SMALL)
    assert result.stdout == CLEAN
    assert result.stderr.startswith("DONE: ")


@pytest.mark.parametrize("options", ["--player A --place 2:J0:H", "--player A", "--row 0"])
def test_to_standard_output_a_failure_goes_aside(options):
    result = create("-", options)
    assert result.exit_code
    assert not result.stdout
    assert result.stderr.startswith(("Invalid", "ERROR"))


@settings(max_examples=200)
@given(st.lists(names, min_size=1, max_size=4), st.integers(1, 5), st.integers(1, 5), st.integers())
def test_whatever_create_writes_passes_and_reads_back(players, rows, cols, seed):
    longest = min(rows, cols)
    blocks = [word for name in players for word in ("--player", name, "--random")]
    size = ["--row", rows, "--col", cols, "--ships", 1, longest, "--seed", seed]
    with tempfile.TemporaryDirectory() as folder, patch("os.fsync"):  # no waiting for a busy disk
        file = Path(folder, "game.txt")
        assert run("create", file, *size, *blocks).exit_code == 0
        status, verdict = outcome("verify", file)
        written = file.read_bytes()
    assert (status, verdict[:8]) == (0, "Passed: ")
    assert len(verdict.splitlines()) == 1
    read = read_board_file(written)
    assert (read.rows, read.cols, [p.name for p in read.players]) == (rows, cols, players)
    assert all(player.fleet() == list(range(1, longest + 1)) for player in read.players)
    assert b"".join(read.encode()) == written
