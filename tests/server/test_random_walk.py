"""Many clients do anything in any order, through restarts, and the rules of a seat hold."""

import asyncio
from collections import Counter
from random import Random

import pytest

from battleship.core.replay import replay
from battleship.protocol.parsing import parse_message
from battleship.store import filing
from battleship.store.check import check
from battleship.store.seats import TO_BE_SEEN
from tests.harness import on_both_stores

NAMES = ["ann", "ben", "cat", "dan", "eve", "fay"]
CLOCKS = ["clock=20", "clock=20", "clock=2h", "clock=off", "clock=20 players=3"]


class Walk:
    def __init__(self, server, rng):
        self.server, self.rng, self.talkers = server, rng, {}
        self.codes, self.looked, self.results = [], set(), {}

    async def connect(self, name):
        old, confirm = self.talkers.get(name), name < "dan"
        talker = await self.server.talker(name, old.token if old else "", confirm=confirm)
        self.talkers[name], talker.confirms, talker.at = talker, confirm, None
        if old:
            old.close()
        await self.send(talker, "STATUS")

    async def send(self, talker, line):
        """Any refusal but an internal one is a proper answer."""
        talker.send(f":walk {line}")
        while (heard := await talker.line()) != "DONE walk":
            assert heard
            assert not heard.startswith(("ERROR internal", "ERROR unavailable")), line
            kind, *words = heard.split()
            if kind in ("GAME", "SEATED"):
                talker.at = words[0]
                self.codes.append(words[0])
            if kind in ("PLACED", "SEEN") or (kind == "GAME" and not talker.confirms):
                self.looked.add((talker.name, talker.at))

    async def status(self, talker):
        await self.send(talker, "PING")
        start = len(talker.heard)
        await self.send(talker, "STATUS")
        lines = [parse_message(line) for line in talker.heard[start:]]
        last = [line.kind for line in lines].index("STATUS")
        return [line for line in lines[:last] if line.kind == "YOURS"]

    async def step(self):
        rng, server = self.rng, self.server
        talker = self.talkers[name := rng.choice(NAMES)]
        rules = f"size=1x3 fleet=1 {rng.choice(CLOCKS)}"
        own = rng.choice([row.game for row in await self.status(talker)] or ["NONE"])
        luck = rng.random()
        if luck < 0.015:
            await asyncio.gather(server.stop(), *map(hang_up, self.talkers.values()))
            server.clock.jump(rng.choice([1, 5000]))
            await server.start()
            for each in NAMES:
                await self.connect(each)
        elif luck < 0.07:
            await server.clock.advance(rng.choice([3, 3, 35, 70, 8000, 90_000]))
            await server.games.take_what_is_due()
        elif luck < 0.12:
            await self.connect(name)
        elif luck < 0.55:
            for line in (
                f"JOIN {own}",
                f"SEEN {own}",
                "PLACE RANDOM",
                f"FIRE {rng.choice('ABC')}0",
            ):
                if line.startswith("SEEN"):
                    self.results.pop((name, own), None)
                await self.send(talker, line)
        else:
            code = rng.choice(self.codes[-8:] or ["NONE"])
            line = rng.choice([
                *(f"PLAY {rules}", f"PLAY {rules}", f"PLAY vs=easy {rules}", f"CREATE {rules}"),
                *(f"CREATE {rules} for={rng.choice(NAMES)}", f"JOIN {code}", f"JOIN {code}"),
                *(f"WATCH {code}", f"CANCEL {own}", "CANCEL", "DECLINE", "RESIGN", "CALLOFF"),
                *("REMATCH", "FILL vs=easy", f"{rng.choice(['', 'UN'])}BLOCK {rng.choice(NAMES)}"),
            ])  # fmt: skip
            await self.send(talker, line)
        if talker.confirms and (talker := self.talkers[name]):
            rows = {(name, row.game): row.state for row in await self.status(talker) if row.reason}
            unseen = {key: state for key, state in self.results.items() if key[0] == name}
            assert rows.items() >= unseen.items(), "a result went before it was seen"
            self.results |= rows


async def hang_up(talker):
    talker.heard += (await talker.reader.read()).decode().splitlines()
    talker.close()


async def check_rows_against_logs(store):
    expected = {}
    for code, log in (await store.live_logs()).items():
        for row in filing.rows_of(replay(log), code, 0):
            expected[row.player, code] = row.bound or row.state
    rows = [row for name in NAMES for row in await store.seats.of(name)]
    assert {
        row[:2]: row.bound or row.state for row in rows if row.state not in TO_BE_SEEN
    } == expected
    assert max(Counter(row.player for row in rows if row.bound).values(), default=0) <= 1


@on_both_stores
@pytest.mark.parametrize("seed", range(3))
async def test_the_rules_hold_on_a_random_walk(serve, clock, seed):
    server = await serve(clock, commands_per_second=100_000, durability="process")
    walk = Walk(server, Random(seed))
    for name in NAMES:
        await walk.connect(name)
    for _ in range(400):
        await walk.step()
    await asyncio.gather(server.stop(), *map(hang_up, walk.talkers.values()))
    await server.start()
    for table in server.games:
        await table.settled()
    await check_rows_against_logs(server.store)
    assert (await check(server.store)).faults == []
    reasons = Counter()
    for code, reason in await server.store.query("SELECT code, reason FROM games"):
        reasons[reason] += 1
        match = replay(await server.store.history.log(code))
        for seat, side in zip(match.seats, match.game.public.sides, strict=True):
            if side.out == "timeout" and match.opened.invitation and seat.name < "dan":
                assert (seat.name, code) in walk.looked, "lost on a clock that they never saw"
    assert len(reasons) >= 3
