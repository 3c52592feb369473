"""Bots that play as fast as they are asked, firing in random order, one game after another."""

import asyncio
import itertools
from functools import lru_cache
from random import Random
from time import perf_counter

from websockets.frames import Frame, Opcode

from battleship.core import Board, Rules
from tests.benchmarks.rig import cpu_seconds

_RNG = Random(8)
_RULES = Rules()
FLEETS = itertools.cycle([str(Board.random(_RULES, _RNG)).encode() for _ in range(101)])
ORDERS = [_RNG.sample(range(100), 100) for _ in range(103)]
_MISSILES = itertools.cycle([[b"%d" % index for index in order] for order in ORDERS])
_FIRES = itertools.cycle([[f"FIRE {_RULES.cells[i]}\n".encode() for i in o] for o in ORDERS])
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
        self.running = True
        self.transports = set()
        self._kind, self._bots, self._ports = kind, bots, ports
        self._connecting = set()

    async def __aenter__(self):
        for number in range(self._bots):
            await self.connect(self._ports[number % len(self._ports)], number)
        return self

    async def __aexit__(self, *_):
        self.running = False
        await asyncio.gather(*self._connecting)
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

    def connection_lost(self, _):
        self.load.transports.discard(self.transport)


class FloorBot(_Bot):
    """Stands for a whole game, in which one message is under way at a time."""

    def connection_made(self, transport):
        super().connection_made(transport)
        transport.write(b"57")

    def data_received(self, data):
        self.load.moves += 1
        self.transport.write(b"57")


class RawBot(_Bot):
    def data_received(self, data):
        if len(data) == 101:
            self.fire()
        elif data == b"Board request\n":
            self.missiles = iter(next(_MISSILES))
            self.transport.write(next(FLEETS))
        else:
            self.load.games += 0.5
            self.transport.close()
            if self.load.running:
                self.load.connect(self.port, self.number)

    def fire(self):
        self.load.moves += 1
        self.transport.write(next(self.missiles))


class TextBot(_Bot):
    """Has a name, so its games are rated."""

    play = b"PLAY\n"
    after_hello = b""

    def connection_made(self, transport):
        super().connection_made(transport)
        name = b"bot%d" % next(_NAMES)
        self.my_turn, self.unread = b"TURN %s " % name, b""
        self.greeting = b"HINTS OFF\nHELLO %s\n%s%s" % (name, self.after_hello, self.play)
        self.connected()

    def connected(self):
        self.send(self.greeting)

    def send(self, lines):
        self.transport.write(lines)

    def data_received(self, data):
        *lines, self.unread = (self.unread + data).split(b"\n")
        self.heard(lines)

    def heard(self, lines):
        for line in lines:
            if line.startswith(self.my_turn):
                self.load.moves += 1
                self.send(next(self.fires))
            elif line.startswith(b"PLACING"):
                self.fires = iter(next(_FIRES))
                self.send(b"PLACE %s\n" % next(FLEETS))
            elif line.startswith(b"OVER"):
                self.load.games += 0.5
                self.send(self.play)
            else:
                assert not line.startswith((b"ERROR", b"BYE")), line


class OverWebSocket:
    """Put before a text bot among the bases. It is lean, or the load would be the slower side."""

    upgraded = False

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
            self.send(self.greeting)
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


@lru_cache(maxsize=1024)
def _masked_frames(lines):
    return b"".join(Frame(Opcode.TEXT, line).serialize(mask=True) for line in lines.splitlines())


class WebSocketBot(OverWebSocket, TextBot):
    pass


class BrowserBot(WebSocketBot):
    """Also follows its status, as the browser client does, which changes with every move."""

    after_hello = b"STATUS\n"


async def measure(kind, games, moves, ports, pids):
    """As `Load.measure`, once the games are in full swing."""
    async with Load(kind, games if kind is FloorBot else 2 * games, *ports) as load:
        await load.until(lambda: load.moves >= moves / 5)
        result = await load.measure(moves, *pids)
    await asyncio.sleep(0.2 + games / 2000)  # for the server to clear up, before the next turn
    return result
