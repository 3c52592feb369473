"""Players that tests steer: a person typing lines, a raw bot, and a bot on `Client`."""

import asyncio
from random import Random

from tests.harness import PATIENCE

# Ships 1 to 5 at the left of rows 0 to 4.
FLEET = "".join(row.ljust(10, "0") for row in ("11", "222", "333", "4444", "55555")) + "0" * 50
FLEET_CELLS = [f"{'ABCDE'[at % 10]}{at // 10}" for at, ship in enumerate(FLEET) if ship != "0"]
WATER_CELLS = [f"{col}{row}" for row in range(5, 10) for col in "ABCDEFGHIJ"]


class Talker:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.heard = []

    @classmethod
    async def connect(cls, port, *, hints=False, **options):
        talker = cls(*await asyncio.open_connection("127.0.0.1", port, **options))
        await talker.expect("BATTLESHIP")
        if not hints:
            await talker.ask("HINTS OFF", "HINTS")
        return talker

    def send(self, line):
        self.writer.write(line.encode() + b"\n")

    async def line(self):
        """Empty once the server has hung up."""
        async with asyncio.timeout(PATIENCE):
            line = (await self.reader.readline()).decode().removesuffix("\n")
        self.heard.append(line)
        return line

    async def until(self, *starts):
        """The lines up to one that begins so. An ERROR that was not asked for fails the test."""
        lines = [await self.line()]
        while not lines[-1].startswith(starts):
            assert lines[-1], f"hung up before {starts}: {self.heard[-8:]}"
            assert not lines[-1].startswith("ERROR"), f"{lines[-1]}, not {starts}"
            lines.append(await self.line())
        return lines

    async def expect(self, *starts):
        return (await self.until(*starts))[-1]

    async def ask(self, line, *starts):
        self.send(line)
        return await self.expect(*starts)

    async def refusal(self, line):
        """The code of the ERROR that answers this line."""
        return (await self.ask(line, "ERROR")).split()[1]

    async def open(self, line):
        """The code of the game in which this command leaves the player waiting."""
        return (await self.ask(line, "SEATED")).split()[1]

    async def drain(self):
        """All that the server has to say so far."""
        self.send("PING drained")
        return (await self.until("PONG drained"))[:-1]

    def close(self):
        self.writer.close()


async def seat_at_one_game(talkers, rules="", how="CREATE"):
    """Returns the game's code once everybody has been asked to place."""
    host, *guests = talkers
    code = (await host.ask(f"{how} {rules}", "WAITING")).split()[1]
    for guest in guests:
        await guest.ask(f"JOIN {code}" if how != "PLAY" else f"PLAY {rules}", "SEATED", "GAME")
    for talker in talkers:
        await talker.expect("PLACING")
    return code


async def open_fire(talkers, fleet=FLEET):
    """Everybody places `fleet`. Returns them in the order of their turns."""
    for talker in talkers:
        await talker.ask(f"PLACE {fleet}", "PLACED")
    [first] = {(await talker.expect("TURN")).split()[1] for talker in talkers}
    at = [talker.name for talker in talkers].index(first)
    return [*talkers[at:], *talkers[:at]]


async def take_turn(shooter, others, cells):
    """Returns the lines that everybody heard, up to the next TURN or OVER."""
    shooter.send(f"FIRE {cells}")
    return [await talker.until("TURN", "OVER") for talker in (*others, shooter)][-1]


async def resign_after_a_shot_each(loser, winner):
    """From PLACING. This is the shortest classic game that is rated."""
    first, second = await open_fire([loser, winner])
    await take_turn(first, [second], "J9")
    await take_turn(second, [first], "J9")
    await loser.ask("RESIGN", "OVER")
    await winner.expect("OVER")


async def sink_fleet(winner, loser):
    """From `open_fire`, with `winner` first, to the end of a classic game."""
    for hit, miss in zip(FLEET_CELLS, WATER_CELLS, strict=False):
        if (await take_turn(winner, [loser], hit))[-1].startswith("TURN"):
            await take_turn(loser, [winner], miss)
    for talker in (winner, loser):
        await talker.drain()


class RawBot:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.heard = []

    @classmethod
    async def connect(cls, port):
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    async def request(self):
        async with asyncio.timeout(PATIENCE):
            self.heard.append((await self.reader.readline()).decode().removesuffix("\n"))
        return self.heard[-1]

    def send(self, reply):
        self.writer.write(reply if isinstance(reply, bytes) else str(reply).encode())

    async def play(self, ending=""):
        """Fire at the first cell not shot, until the server hangs up. Returns what was heard."""
        while request := await self.request():
            if request != "GameOver":
                self.send(f"{FLEET if request == 'Board request' else request.index('0')}{ending}")
        self.close()
        return self.heard

    def close(self):
        self.writer.close()


async def play_out(client, seed=0):
    """Place and fire at random until the client's game is over. Returns the game."""
    game, rng = client.game, Random(seed)
    view = game.view
    while True:
        await client.until(
            lambda: view.outcome or view.my_turn or (game.phase == "placing" and view.must_place)
        )
        if view.outcome:
            return game
        if view.must_place:
            await client.place()
        else:
            target = rng.choice(view.opponents)
            cells = rng.sample(view.unshot_cells(target), view.shots_at(target))
            await client.fire(*cells, at=game.players[target])
