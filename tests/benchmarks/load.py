"""Bots that play as fast as they are asked, firing in random order, one game after another.

They say what `run_bot`, the terminal and the page say. `test_traffic.py` holds them to that.
"""

import asyncio
import itertools
from contextlib import asynccontextmanager, closing
from random import Random
from time import perf_counter

from websockets.frames import Frame, Opcode

from battleship.core import Board, Rules
from tests.benchmarks.rig import cpu_seconds
from tests.harness.players import Talker

_RNG = Random(8)
_RULES = Rules()
_BOARDS = [Board.random(_RULES, _RNG) for _ in range(1009)]
_FLEETS = itertools.cycle([str(board).encode() for board in _BOARDS])
_POSITIONS = itertools.cycle(
    [
        " ".join(f"{s.id}:{s.bow}:{'HV'[s.vertical]}" for s in board.ships).encode()
        for board in _BOARDS
    ]
)
_ORDERS = [_RNG.sample(range(100), 100) for _ in range(103)]
_MISSILES = itertools.cycle([[b"%d" % index for index in order] for order in _ORDERS])
_CELLS = itertools.cycle([[str(_RULES.cells[i]).encode() for i in order] for order in _ORDERS])
_PLAY = b":1 PLAY %s\n" % _RULES.words.encode()
_NAMES = itertools.count()
_HANDSHAKE = (
    b"GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n"
)
_PING, _PONG = 0x89, Frame(Opcode.PONG, b"").serialize(mask=True)


class Load:
    """`bots` connections of one kind, spread over `ports`, for the length of an `async with`."""

    def __init__(self, kind, bots, *ports):
        self.moves = self.games = 0
        self.running, self.failure = True, None
        self.transports = set()
        self._kind, self._bots, self.ports = kind, bots, ports
        self._connecting = set()

    async def __aenter__(self):
        for number in range(self._bots):
            await self.connect(self.ports[number % len(self.ports)], number)
        return self

    async def __aexit__(self, *_):
        self.running = False
        await asyncio.gather(*self._connecting)
        self.hang_up()

    def hang_up(self):
        for transport in list(self.transports):
            transport.close()

    def connect(self, port, number):
        connecting = asyncio.get_running_loop().create_connection(
            lambda: self._kind(self, port, number), "127.0.0.1", port
        )
        self._connecting.add(task := asyncio.create_task(connecting))
        task.add_done_callback(self._connecting.discard)
        return task

    async def until(self, condition):
        async with asyncio.timeout(600):
            while not condition():
                assert not self.failure, f"a bot has failed: {self.failure!r}"
                await asyncio.sleep(0.02)

    async def measure(self, moves, *pids):
        """Moves a second, then each process's CPU microseconds a move, over that many moves."""
        first, began, spent = self.moves, perf_counter(), list(map(cpu_seconds, pids))
        await self.until(lambda: self.moves >= first + moves)
        made, seconds = self.moves - first, perf_counter() - began
        costs = [(cpu_seconds(p) - before) / made for p, before in zip(pids, spent, strict=True)]
        return made / seconds, *(cost * 1e6 for cost in costs)


class _Bot(asyncio.Protocol):
    def __init__(self, load, port, number):
        self.load, self.port, self.number = load, port, number

    def connection_made(self, transport):
        self.transport = transport
        self.load.transports.add(transport)

    def connection_lost(self, error):
        self.load.failure = self.load.failure or error
        self.load.transports.discard(self.transport)


class FloorBot(_Bot):
    """Stands for a whole game, in which one message is under way at a time."""

    def connection_made(self, transport):
        super().connection_made(transport)
        self.move()

    def data_received(self, data):
        self.move()

    def move(self):
        self.load.moves += 1
        self.transport.write(b"57")


class RawBot(_Bot):
    door = "raw"

    def data_received(self, data):
        if len(data) == 101:
            self.fire()
        elif data == b"Board request\n":
            self.place()
        else:
            self.load.games += 0.5
            self.transport.close()
            self.play_again()

    def place(self):
        self.missiles = iter(next(_MISSILES))
        self.transport.write(next(_FLEETS))

    def play_again(self):
        if self.load.running:
            self.load.connect(self.port, self.number)

    def fire(self):
        self.load.moves += 1
        self.transport.write(next(self.missiles))


class TextBot(_Bot):
    """`run_bot`. It has a name, so its games are rated. In a script, `$` is the game's code."""

    door = "text"
    greeting = b"HINTS OFF\n:1 RULES\n:1 HELLO $\n:1 BOT ON\n:1 STATUS\n"
    play = _PLAY
    at_the_start = at_the_end = b""
    fleets = _FLEETS

    def connection_made(self, transport):
        super().connection_made(transport)
        self.my_turn, self.unread = b"?", b""
        self.connected()

    def connected(self):
        self.send(self.greeting.replace(b"$", b"bot%d" % next(_NAMES)))

    def send(self, lines):
        self.transport.write(lines)

    def data_received(self, data):
        *lines, self.unread = (self.unread + data).split(b"\n")
        self.heard(lines)

    def fire(self):
        self.send(b"FIRE @%s %s\n" % (self.foe, next(self.cells)))

    def heard(self, lines):
        for line in lines:
            if line.startswith(self.my_turn):
                self.load.moves += 1
                self.fire()
            elif line.startswith((b"SHOT", b"TURN")):
                pass
            elif line.startswith(b"GAME"):
                _, self.code, names, _ = line.split(b" ", 3)
                self.foe = next(name for name in names.split(b",") if name != self.name)
                self.cells = iter(next(_CELLS))
                place = b":1 PLACE %s\n" % next(self.fleets)
                self.send(self.at_the_start.replace(b"$", self.code) + place)
            elif line.startswith(b"OVER"):
                self.load.games += 0.5
                self.send(self.at_the_end.replace(b"$", self.code) + self.play)
            elif line.startswith(b"WELCOME"):
                self.name = line.split()[1]
                self.my_turn = b"TURN %s " % self.name
                self.send(self.play)
            else:
                assert not line.startswith((b"ERROR", b"BYE")), line


class TerminalBot(TextBot):
    """The full-screen terminal, which goes through its lobby between games."""

    greeting = b"HINTS OFF\n:1 CONFIRM ON\n:1 HELLO $\n:1 STATUS\n:1 OPTIONS\n"
    play = b":1 DEVICES\n:1 OPTIONS\n:1 OPTIONS\n" + _PLAY + b":1 DEVICES\n"
    at_the_start = b":1 SEEN $\n"
    at_the_end = b":1 SEEN $\n:1 CANCEL\n"


class OverWebSocket:
    """Put before a text bot among the bases. It is lean, or the load would be the slower side."""

    door, upgraded = "web", False

    def connected(self):
        self.transport.write(_HANDSHAKE)

    def send(self, lines):
        self.transport.write(_masked_frames(lines))

    def data_received(self, data):
        data, at, lines = self.unread + data, 0, []
        if not self.upgraded:
            answer, _, data = data.partition(b"\r\n\r\n")
            assert answer.startswith(b"HTTP/1.1 101"), answer
            self.upgraded = True
            super().connected()
        while at + 2 <= len(data):
            start, length = at + 2, data[at + 1]
            if length == 126:
                start, length = at + 4, int.from_bytes(data[at + 2 : at + 4])
            if start + length > len(data):
                break
            if data[at] == _PING:
                self.transport.write(_PONG)
            else:
                lines.append(data[start : start + length])
            at = start + length
        self.unread = data[at:]
        self.heard(lines)


def _masked_frames(lines):
    """With a mask of zeros, which costs the server what any other does."""
    frames = b""
    for line in lines.splitlines():
        size = bytes([0x80 | len(line)]) if len(line) < 126 else b"\xfe" + len(line).to_bytes(2)
        frames += b"\x81" + size + bytes(4) + line
    return frames


class BrowserBot(OverWebSocket, TextBot):
    """The page, with a guest at it."""

    greeting = b":1 HINTS OFF\n:1 OPTIONS\n:1 CONFIRM ON\n:1 HELLO\n:1 STATUS\n"
    at_the_start = at_the_end = b":1 SEEN $\n"
    fleets = _POSITIONS


async def measure(kind, games, moves, ports, pids):
    """As `Load.measure`, once the games are in full swing."""
    async with Load(kind, games if kind is FloorBot else 2 * games, *ports) as load:
        await load.until(lambda: load.moves >= moves / 5)
        result = await load.measure(moves, *pids)
    await asyncio.sleep(0.2 + games / 2000)  # for the server to clear up, before the next turn
    return result


@asynccontextmanager
async def talker(ports, name=""):
    """A person at the text port, who is a guest unless named."""
    with closing(await Talker.connect(ports["text"])) as person:
        person.name = (await person.ask(f"HELLO {name}", "WELCOME")).split()[1]
        yield person


async def answer(person, command):
    """Waits for all of it, however long that takes."""
    person.send(f":a {command}")
    while not (line := await person.reader.readline()).startswith(b"DONE"):
        assert line
        assert not line.startswith(b"ERROR"), line
