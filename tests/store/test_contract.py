"""What the server may count on, whichever store it has."""

import asyncio

import pytest

from battleship.store.acts import Act
from battleship.store.opening import open_store
from battleship.store.prune import count_old, prune
from battleship.store.records import Deserted, Ending, Standing, Verdict
from tests.harness import on_both_stores
from tests.store.databases import append, listing

pytestmark = on_both_stores
STORED, CONFLICT = Verdict.STORED, Verdict.CONFLICT


@pytest.fixture
async def store(database, clock):
    store = await open_store(database, serving=True, clock=clock)
    yield store
    await store.close()


def ending(log, winner="al", loser="bo"):
    standings = [Standing(winner, True, 20, 17), Standing(loser, False, 19, 3)]
    return Ending(log, [winner, loser], "rules", winner, "sunk", standings, rated=True)


async def test_an_append_is_taken_only_at_the_expected_number(store):
    assert await append(store, "G", 0, "a\nb\n", listing()) is STORED
    assert [await append(store, "G", seq, "c\n") for seq in (1, 3, 2)] == [
        *(CONFLICT, CONFLICT, STORED)
    ]
    assert await append(store, "G", 0, "x\n", listing()) is CONFLICT
    assert await append(store, "NONE", 1, "x\n") is CONFLICT
    assert (await store.read("G"), await store.read("NONE")) == ("a\nb\nc\n", None)


async def test_of_two_appends_in_one_batch_one_wins_and_others_are_untouched(store):
    await asyncio.gather(*(append(store, game, 0, "a\n", listing()) for game in "GH"))
    rivals = [append(store, "G", 1, line) for line in ("x\n", "y\n")]
    assert await append(store, "H", 1, "z\n") is STORED
    verdicts = [await rival for rival in rivals]
    assert set(verdicts) == {STORED, CONFLICT}
    assert await store.read("G") == ("a\nx\n", "a\ny\n")[verdicts.index(STORED)]


async def test_of_a_move_and_a_filing_in_one_batch_one_wins(store):
    await append(store, "G", 0, "a\n", listing())
    rivals = [append(store, "G", 1, "x\n"), append(store, "G", 1, "y\n", listing(), after="a\n")]
    verdicts = await asyncio.gather(*rivals)
    assert set(verdicts) == {STORED, CONFLICT}
    assert await append(store, "G", 2, "z\n") is STORED
    assert await store.live_logs() == {"G": f"a\n{'xy'[verdicts.index(STORED)]}\nz\n"}


async def test_a_claim_has_one_holder_in_each_lane_until_its_game_begins(store):
    verdicts = await asyncio.gather(
        append(store, "G", 0, "a\n", listing(), claim=("queue", 0)),
        append(store, "H", 0, "a\n", listing(), claim=("queue", 0), bound=["al"]),
        append(store, "J", 0, "a\n", listing(), claim=("queue", 1)),
    )
    assert verdicts == [STORED, CONFLICT, STORED]
    assert await store.holders("queue") == {0: "G", 1: "J"}
    assert (await store.read("H"), await store.seats.of("al")) == (None, [])
    assert await append(store, "G", 1, "b\n", listing(started=True), after="a\n") is STORED
    assert await append(store, "J", 1, "b\n", Deserted()) is STORED
    assert (await store.holders("queue"), await store.read("J")) == ({}, None)


async def test_a_player_has_one_live_game_and_a_refused_append_leaves_nothing(store):
    verdicts = await asyncio.gather(
        append(store, "G", 0, "a\n", listing(), bound=["al"]),
        append(store, "H", 0, "a\n", listing(), bound=["bo", "al"]),
        append(store, "J", 0, "a\n", listing()),
    )
    assert verdicts == [STORED, CONFLICT, STORED]
    assert await append(store, "J", 1, "b\n", listing(), after="a\n", bound=["al"]) is CONFLICT
    assert (await store.read("H"), await store.read("J")) == (None, "a\n")
    assert [[row.game for row in await store.seats.of(key)] for key in ("al", "bo")] == [["G"], []]


async def test_a_resting_game_is_checked_in_its_row_and_may_run_again(store):
    await append(store, "G", 0, "a\n", listing())
    await append(store, "G", 1, "b\n")
    assert await append(store, "G", 2, "c\n", listing(rests=True), after="a\nb\n") is STORED
    assert await append(store, "G", 2, "x\n", listing(rests=True), after="a\nb\n") is CONFLICT
    assert await append(store, "G", 3, "d\n", listing(), after="a\nb\nc\n") is STORED
    assert await append(store, "G", 4, "e\n") is STORED
    assert await store.live_logs() == {"G": "a\nb\nc\nd\ne\n"}


async def test_an_ending_is_filed_once_and_its_code_is_never_used_again(store):
    for key in ("al", "bo"):
        await store.players.claim(key, key, guest=False, now=0)
    await append(store, "G", 0, "a\n", listing(), claim=("queue", 0))
    endings = [append(store, "G", 1, "b\n", ending("a\nb\n")) for _ in range(2)]
    assert await asyncio.gather(*endings) == [STORED, CONFLICT]
    assert await append(store, "G", 0, "a\n", listing()) is CONFLICT
    assert (await store.read("G"), await store.holders("queue")) == ("a\nb\n", {})
    assert [(r.name, r.games, r.hits) for r in await store.players.top(9)] == [
        ("al", 1, 17),
        ("bo", 1, 3),
    ]


async def test_listings_put_free_seats_first_and_hide_private_games(store):
    await append(store, "FULL", 0, "a\n", listing(started=True))
    await append(store, "HIDDEN", 0, "a\n", listing(public=False))
    await append(store, "OPEN", 0, "a\n", listing())
    assert list(await store.listings(9)) == ["OPEN", "FULL"]


@pytest.mark.parametrize("rests", [False, True])
async def test_a_game_past_its_due_time_is_reported(store, clock, rests):
    await append(store, "G", 0, "a\n", listing(rests=rests), due=clock.now() + 5000)
    assert await store.overdue() == []
    clock.jump(7)
    assert await store.overdue() == ["G"]


async def test_closing_commits_what_is_waiting(database):
    store = await open_store(database, serving=True)
    await append(store, "G", 0, "Zoë '; --\n", listing())
    waiting = append(store, "G", 1, "李\n")
    await store.close()
    again = await open_store(database, serving=True)
    assert (waiting.result(), await again.read("G")) == (STORED, "Zoë '; --\n李\n")
    await again.close()


async def test_a_token_opens_only_its_name_until_it_is_reset(store):
    players = store.players
    token = await players.claim("al", "Al", guest=False, now=0)
    assert await players.claim("al", "AL", guest=False, now=0) is None
    assert (await players.sign_in("al", token.upper(), 0)).name == "Al"
    assert await players.sign_in("bo", token, 0) is None
    new_token = await store.acts.reset_token(Act(0, None, "reset-token", "al"))
    assert await players.sign_in("al", token, 0) is None
    assert await players.sign_in("al", new_token, 0)


async def test_pruning_takes_old_games_and_idle_guests_and_keeps_records(store, clock):
    for key, guest in (("al", False), ("old", True), ("new", True), ("seated", True)):
        await store.players.claim(key, key, guest=guest, now=clock.now())
    await append(store, "LIVE", 0, "a\n", listing(), bound=["seated"])
    for game, loser in (("OLD", "old"), ("NEW", "new")):
        clock.jump(10)
        await append(store, game, 0, "a\n", ending("a\n", "al", loser))
    old = {"games": 1, "tournaments": 0, "acts": 0}
    assert await count_old(store, clock.now()) == old
    assert await prune(store, clock.now()) == old
    assert len(await store.query("SELECT 1 FROM devices")) == 3
    assert [game.game for game in await store.history.page("al", "al", None, 9)] == ["NEW"]
    assert (await store.players.record("al")).games == 2
    assert [bool(await store.players.find(key)) for key in ("old", "new", "seated")] == [
        *(False, True, True)
    ]
