"""SQLite before 3.51.3 can corrupt a file if one connection checkpoints while another commits."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from battleship.store.opening import open_store
from battleship.store.records import Ending, Verdict
from battleship.store.sqlite.checkpoints import WAL_BYTES, Checkpoints
from tests.harness import eventually
from tests.store.databases import add_finished_games, admin, append, listing, run_sql

MIB = 1 << 20
LONG_LINE = "x" * 50_000 + "\n"


@pytest.fixture
def looks_at_every_commit(monkeypatch):
    monkeypatch.setattr("battleship.store.sqlite.checkpoints._COMMITS_A_LOOK", 1)


@pytest.fixture
def checkpoints(database, monkeypatch):
    """For each checkpoint by any connection, whether another could have committed just then."""
    connect, found = sqlite3.connect, []

    def another_can_write():
        with closing(connect(database, timeout=0)) as rival:
            try:
                rival.execute("BEGIN IMMEDIATE")
            except sqlite3.OperationalError:
                return False
        return True

    class Watched(sqlite3.Connection):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.set_trace_callback(self.trace)

        def trace(self, statement):
            if "wal_checkpoint" in statement:
                found.append(another_can_write())

        def close(self):
            if self.total_changes:  # an automatic checkpoint follows a commit, with no lock held
                assert self.execute("PRAGMA wal_autocheckpoint").fetchall() == [(0,)]
            super().close()

    def watched(*arguments, **options):
        return connect(*arguments, **options, factory=Watched)

    monkeypatch.setattr(sqlite3, "connect", watched)
    return found


@pytest.fixture(params=["power", "process"])
async def store(request, database, checkpoints):
    store = await open_store(database, serving=True, durability=request.param)
    yield store
    await store.close()


def wal_size(database):
    return Path(f"{database}-wal").stat().st_size


async def checkpointed(store):
    if under_way := store._connection.writer.checkpoint:
        await under_way


@pytest.fixture
def slow_disk(monkeypatch):
    """Holds one step of the next checkpoint. Gives events for its beginning and its release."""
    begun, released = threading.Event(), threading.Event()

    def hold(step):
        real = getattr(Checkpoints, step)

        def held(self, *arguments):
            begun.set()
            released.wait(10)
            real(self, *arguments)

        monkeypatch.setattr(Checkpoints, step, held)
        monkeypatch.setattr("battleship.store.sqlite.checkpoints.WAL_BYTES", 0)
        monkeypatch.setattr("battleship.store.sqlite.checkpoints._COMMITS_A_LOOK", 1)
        return begun, released

    yield hold
    released.set()


async def write(store, game, mebibytes):
    await append(store, game, 0, "a\n", listing())
    for seq in range(1, mebibytes * MIB // len(LONG_LINE)):
        await append(store, game, seq, LONG_LINE)
        await checkpointed(store)


async def test_a_server_checkpoints_only_while_nobody_can_commit(store, database, checkpoints):
    for game in "GHJKL":
        await write(store, game, 1)
        assert wal_size(database) < 3 * WAL_BYTES  # shortening the journal writes each log again
    assert set(checkpoints) == {False}


@pytest.mark.usefixtures("looks_at_every_commit")
async def test_so_does_a_command_beside_it(store, database, checkpoints, monkeypatch):
    await append(store, "G", 0, "a\n", Ending("a\n", ["al"], "r" * 4000, None, "aborted"))
    await add_finished_games(database, 700)
    await append(store, "H", 0, "a\n", listing())
    await append(store, "H", 1, "b\n")
    await run_sql(database, "UPDATE games SET rules = rules || 's'")
    checkpoints.clear()
    monkeypatch.setattr("battleship.store.sqlite.checkpoints.WAL_BYTES", MIB)
    assert await admin(database, "prune", "--older-than=1", "--yes") == (0, "Deleted 700 games.\n")
    assert set(checkpoints) == {False}


async def test_a_command_that_ends_beside_a_server_makes_no_checkpoint(store, database, tmp_path):
    await store.players.claim("al", "al", guest=False, now=0)
    before = Path(database).stat()
    for command in (["check"], ["backup", tmp_path / "copy.db"], ["reset-token", "al"]):
        assert (await admin(database, *command))[0] == 0
    after = Path(database).stat()
    assert (after.st_size, after.st_mtime_ns) == (before.st_size, before.st_mtime_ns)


@pytest.mark.usefixtures("looks_at_every_commit")
async def test_the_log_that_a_long_reader_held_back_shrinks_afterwards(store, database):
    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT * FROM live")
        await write(store, "G", 3)
        assert wal_size(database) > WAL_BYTES + MIB
    await append(store, "H", 0, "a\n", listing())
    await checkpointed(store)
    await append(store, "H", 1, "b\n")
    assert wal_size(database) <= WAL_BYTES


@pytest.mark.parametrize("store", ["process"], indirect=True)
async def test_commits_go_on_while_the_log_is_forced_to_the_disk(store, slow_disk):
    begun, released = slow_disk("sync_log")
    await append(store, "G", 0, "a\n", listing())
    await eventually(begun.is_set)
    assert await append(store, "G", 1, "b\n") is Verdict.STORED
    assert store._connection.writer.checkpoint
    released.set()


async def test_while_it_is_copied_reads_go_on_and_commits_wait(store, slow_disk):
    begun, released = slow_disk("copy")
    await append(store, "G", 0, "a\n", listing())
    await eventually(begun.is_set)
    move = append(store, "G", 1, "b\n")
    assert not (await asyncio.wait([move], timeout=0.02))[0]
    assert (list(await store.listings(1)), await store.read("G")) == (["G"], "a\n")
    released.set()
    assert await move is Verdict.STORED


async def test_a_disk_that_hangs_pauses_the_games(store, slow_disk, monkeypatch):
    monkeypatch.setattr("battleship.store.sqlite.writer._STALL_SECONDS", 0.05)
    begun, released = slow_disk("copy")
    await append(store, "G", 0, "a\n", listing())
    await eventually(begun.is_set)
    await eventually(lambda: not store.healthy)
    assert await append(store, "G", 1, "b\n") is Verdict.FAILED
    released.set()
    monkeypatch.undo()
    await eventually(lambda: store.healthy)
    assert await append(store, "G", 1, "c\n") is Verdict.STORED
    assert await store.live_logs() == {"G": "a\nc\n"}
