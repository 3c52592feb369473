"""Reading a transcript, and replaying it against a real server. README.md has the format."""

import asyncio
import json
import re
from pathlib import Path

import aiohttp

from tests.harness import PATIENCE

TRANSCRIPTS = sorted(Path(__file__).with_name("transcripts").glob("*.txt"))
KINDS = {
    *("BATTLESHIP", "WELCOME", "WAITING", "SEATED", "CANCELLED", "GAME", "PLACING", "PLACED"),
    *("READY", "TURN", "SHOT", "OUT", "OVER", "FLEET", "BOARD", "CHAT", "AWAY", "BACK", "REMATCH"),
    *("PAUSED", "RESUMED", "LISTED", "PAST", "RANK", "PRESET", "LEVEL", "RULES", "BEGIN", "END"),
    *("HINTS", "PONG", "ERROR", "BYE"),
}
_GROWING_LISTS = ("PRESET", "LEVEL")
_RANDOM = {
    "GAME": r"^(?:WAITING|GAME|LISTED|PAST) ([A-Z0-9]+)\b",
    "token": r"^WELCOME \S+ (\S+)",
    "guest-bot-": r"\b(guest-bot-[a-z0-9]+)",
    "guest-": r"^WELCOME (guest-[a-z0-9]+) ",
}


def steps(path):
    """Each step as (line number, who, what, text)."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line and not line.startswith("#"):
            yield number, *re.fullmatch(r"(\S+) +(\S+) ?(.*)", line).groups()


def heard_by(path, who):
    """Every line that the server sent to one connection."""
    return [text for _, name, what, text in steps(path) if (name, what) == (who, "<")]


def is_same(released, line):
    """Fields may be added at the end, and the columns of a hint may be spaced differently."""
    if released.startswith("#"):
        return line.split() == released.split()
    return line == released or line.startswith(f"{released} ")


def is_addition(line, *, hints):
    """Whether a later release may send this text line where the release sent none."""
    kind = line.partition(" ")[0]
    if kind == "#":
        return hints
    return kind in _GROWING_LISTS or (kind.isupper() and kind.isalpha() and kind not in KINDS)


class StandIns:
    """Fixed words, such as GAME01, for what the server chooses at random."""

    def __init__(self):
        self._by_value = {}

    def hide(self, line):
        for prefix, pattern in _RANDOM.items():
            for value in re.findall(pattern, line):
                number = sum(word[:-2] == prefix for word in self._by_value.values()) + 1
                self._by_value.setdefault(value, f"{prefix}{number:02}")
        return _swap(line, self._by_value)

    def reveal(self, line):
        return _swap(line, {word: value for value, word in self._by_value.items()})


def _swap(line, words):
    return re.sub(r"[\w-]+", lambda word: words.get(word[0], word[0]), line)


class _Tcp:
    def __init__(self, reader, writer):
        self._reader, self._writer = reader, writer

    async def send(self, text):
        self._writer.write(text.encode())

    async def send_line(self, line):
        await self.send(f"{line}\n")

    async def receive(self):
        """None once the server has hung up."""
        line = await self._reader.readline()
        assert line.endswith(b"\n") or not line
        return line.decode().removesuffix("\n") if line else None

    async def close(self):
        self._writer.close()


class _WebSocket:
    def __init__(self, socket):
        self.send_line, self.close, self._socket = socket.send_str, socket.close, socket

    async def receive(self):
        message = await self._socket.receive()
        assert message.type is not aiohttp.WSMsgType.BINARY
        return message.data if message.type is aiohttp.WSMsgType.TEXT else None


class Replay:
    """With `text_port="web"`, those who used the text port use a WebSocket instead."""

    def __init__(self, serve, clock, opened, text_port="text"):
        self._serve, self._clock, self._opened = serve, clock, opened
        self._text_port = text_port
        self._raw, self._hints_off = set(), set()
        self.connections = {}
        self.stand_ins = StandIns()

    async def run(self, path):
        for number, who, what, text in steps(path):
            try:
                async with asyncio.timeout(PATIENCE):
                    await self.take_step(who, what, text)
            except (AssertionError, TimeoutError) as error:
                error.add_note(f"{path.name}, line {number}: {who} {what} {text}")
                raise
        for who in self.connections.keys() - self._raw:
            await self.take_step(who, ">", "PING nothing-more")
            await self.take_step(who, "<", "PONG nothing-more")

    async def take_step(self, who, what, text):
        match who, what:
            case "server", "starts":
                # Limits on speed run on real time, which a replay must not depend on.
                settings = {"commands_per_second": 100_000} | json.loads(text or "{}")
                self.server = await self._serve(self._clock, web_port=0, **settings)
            case "server", "stops":
                await self.server.stop()
            case "clock", "advances":
                await self._clock.advance(float(text))
            case _, "connects":
                await self._connect(who, self._text_port if text == "text" else text)
            case _, "leaves":
                await self.connections.pop(who).close()
            case _, "speaks":
                self._raw.add(who)
            case _, ">":
                await self.connections[who].send_line(self.stand_ins.reveal(text))
            case _, ">>":
                await self.connections[who].send(text)
            case _, "<":
                await self._expect(who, text)
            case _, "closed":
                await self._expect(who, None)
                await self.connections.pop(who).close()
            case _:
                raise AssertionError("no such step")

    async def _connect(self, who, port):
        if port == "web":
            session = await self._opened.enter_async_context(aiohttp.ClientSession())
            connection = _WebSocket(await session.ws_connect(f"{self.server.url}/ws"))
        else:
            connection = _Tcp(*await asyncio.open_connection("127.0.0.1", self.server.ports[port]))
        self._opened.push_async_callback(connection.close)
        self.connections[who] = connection
        if port == "raw":
            self._raw.add(who)

    async def _expect(self, who, released):
        if who in self._raw:
            line = await self.connections[who].receive()
            assert line == released, f"the server sent {line!r}"
            return
        hints = who not in self._hints_off or (released or "").startswith("#")
        while (line := await self.connections[who].receive()) is not None:
            line = self.stand_ins.hide(line)
            if released and is_same(released, line):
                break
            assert is_addition(line, hints=hints), f"the server sent {line!r}"
        else:
            assert released is None, "the server hung up"
        if released == "HINTS OFF":
            self._hints_off.add(who)
        elif released == "HINTS ON":
            self._hints_off.discard(who)
