"""By default a commit waits for the disk. Only those who write wait with it."""

import asyncio
import threading

import pytest

from battleship.store.records import Damaged, Unavailable
from battleship.store.sqlite import writer
from tests.harness import PATIENCE, eventually
from tests.harness.players import open_fire, seat_at_one_game, take_turn
from tests.store.databases import append, listing

ADD = "INSERT INTO pairings VALUES ($1, 0, 0)"


class Disk:
    """Stands between the writer and each COMMIT that has something to force to the disk."""

    def __init__(self):
        self.commits, self.waiting, self._free = 0, False, threading.Event()
        self.release()

    def hold(self):
        self.commits = 0
        self._free.clear()

    def release(self):
        self._free.set()

    async def held(self):
        await eventually(lambda: self.waiting)

    def wait(self):
        assert threading.current_thread() is not threading.main_thread()
        self.commits += 1
        self.waiting = not self._free.is_set()
        self._free.wait(PATIENCE)
        self.waiting = False


@pytest.fixture
def disk(server, monkeypatch):
    disk, commit = Disk(), writer.Writer._end_transaction

    def slow_commit(self):
        if self.db.total_changes != self._changes:
            disk.wait()
        commit(self)

    monkeypatch.setattr(writer.Writer, "_end_transaction", slow_commit)
    monkeypatch.setattr(writer, "_STALL_SECONDS", PATIENCE)
    yield disk
    disk.release()


async def duel(server):
    players = await server.people()
    code = await seat_at_one_game(players)
    return code, *await open_fire(players)


async def test_it_is_the_default(server):
    async with server.store.transaction() as sql:
        assert await sql("PRAGMA synchronous") == [(2,)]


async def test_nobody_hears_of_a_shot_before_it_is_on_the_disk_and_all_else_goes_on(server, disk):
    code, first, second = await duel(server)
    other = await server.talker("carol")
    disk.hold()
    first.send("FIRE A0")
    await disk.held()
    assert await second.drain() == []
    assert (await other.ask("LIST", "LISTED")).split()[1] == code
    await other.ask("RECORD alice", "RANK")
    await other.ask("HISTORY", "END HISTORY")
    await server.again(other)
    assert [line for line in first.heard + other.heard if line.startswith("SHOT")] == []
    disk.release()
    assert (await second.expect("SHOT")).endswith("A0 HIT")


async def test_nor_does_a_look_up_show_a_result_before_then(server, disk):
    code, first, second = await duel(server)
    reader = await server.talker()
    disk.hold()
    first.send("RESIGN")
    await disk.held()
    assert await second.refusal("PLACE x") != "wrong-phase"
    assert await reader.refusal(f"REPLAY {code}") == "not-found"
    reader.send("HISTORY")
    assert await reader.drain() == ["END HISTORY"]
    disk.release()
    await second.expect("OVER")
    await reader.ask("HISTORY", f"PAST {code}")


async def test_whoever_would_see_the_game_waits_for_a_shot_that_is_being_stored(server, disk):
    code, first, second = await duel(server)
    await take_turn(first, [second], "J9")
    log, tab, spectator = await server.store.read(code), *[await server.talker() for _ in "12"]
    disk.hold()
    second.send("FIRE A0")
    await disk.held()
    first.send("SHOW")
    tab.send(f"STATUS {first.name} {first.token}")
    spectator.send(f"WATCH {code}")
    table = server.games.get(code)
    await eventually(lambda: len(table._readers or ()) + len(table._queue) == 4)
    assert await server.store.read(code) == log
    disk.release()
    assert (await first.until("END SHOW"))[0].endswith("A0 HIT")
    assert (await tab.expect("YOURS")).split()[2] == "turn"
    assert sum(line.startswith("SHOT") for line in await spectator.until("TURN")) == 2


async def test_a_token_is_given_out_only_when_it_is_on_the_disk(server, disk):
    reader = await server.talker()
    disk.hold()
    newcomer = asyncio.create_task(server.talker("dan"))
    await disk.held()
    assert await reader.refusal("RECORD dan") == "not-found"
    assert not newcomer.done()
    disk.release()
    assert (await newcomer).token


async def gather_behind_a_commit(store, disk, *writes):
    disk.hold()
    first = asyncio.create_task(store.query(ADD, "first"))
    await disk.held()
    rest = asyncio.gather(*writes, return_exceptions=True)
    await asyncio.sleep(0)
    disk.release()
    await first
    return await rest, {pair for (pair,) in await store.query("SELECT pair FROM pairings")}


async def test_all_who_wait_share_one_commit_and_one_that_fails_undoes_only_its_own(server, disk):
    async def clash():
        async with server.store.transaction() as sql:
            await sql(ADD, "undone")
            await sql(ADD, "first")

    writes = [server.store.query(ADD, f"pair {number}") for number in range(50)]
    answers, stored = await gather_behind_a_commit(
        server.store, disk, clash(), *writes[:25], clash(), *writes[25:]
    )
    assert [n for n, answer in enumerate(answers) if isinstance(answer, Damaged)] == [0, 26]
    assert stored == {"first", *(f"pair {number}" for number in range(50))}
    assert disk.commits == 2


async def test_if_sqlite_undoes_a_shared_transaction_all_who_were_in_it_are_told(server, disk):
    store = server.store
    answers, stored = await gather_behind_a_commit(
        store,
        disk,
        store.query(ADD, "lost"),
        store.query("INSERT OR ROLLBACK INTO pairings VALUES ('first', 0, 0)"),
        store.query(ADD, "later"),
    )
    assert list(map(type, answers)) == [Unavailable, Damaged, list]
    assert stored == {"first", "later"}


async def test_a_game_whose_rows_can_be_seen_can_be_read(server, disk):
    store = server.store
    disk.hold()
    append(store, "NEW", 0, "a\n", listing())
    await disk.held()
    disk.release()
    while not await store.listings(1):  # it never yields, so the store has yet to hear of it
        pass
    assert await store.read("NEW") == "a\n"


async def test_a_disk_that_hangs_stops_the_clocks_and_loses_no_move(server, disk, monkeypatch):
    _, first, second = await duel(server)
    monkeypatch.setattr(writer, "_STALL_SECONDS", 0.01)
    disk.hold()
    first.send("FIRE A0")
    assert await second.line() == "PAUSED"
    monkeypatch.setattr(writer, "_STALL_SECONDS", PATIENCE)
    disk.release()
    for talker in (first, second):
        assert (await talker.expect("SHOT")).endswith("A0 HIT")
        await talker.expect("RESUMED")
        await talker.drain()
    assert (await take_turn(second, [first], "A0"))[0].endswith("A0 HIT")
