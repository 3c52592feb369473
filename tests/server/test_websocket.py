"""The WebSocket's own transport, frame by frame."""

import asyncio
import socket

import pytest
from websockets import ClientProtocol, Frame, Opcode
from websockets.uri import parse_uri

from battleship.server.ports import websocket
from tests.harness import PATIENCE, eventually
from tests.harness.players import FLEET, play_out


class Browser:
    """It answers no ping by itself."""

    @classmethod
    async def connect(cls, server, opened):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", server.ports["web"])
        opened.callback(self.writer.close)
        self.protocol, self.frames = ClientProtocol(parse_uri("ws://localhost/ws?from=test")), []
        self.protocol.send_request(self.protocol.connect())
        request = b"".join(self.protocol.data_to_send())
        self.writer.write(request[:-2] + "Cookie: of-another-site=é漢\r\n\r\n".encode())
        await self.ask("HINTS OFF", "HINTS", after="BATTLESHIP")
        return self

    def send(self, *frames):
        self.writer.write(b"".join(frame.serialize(mask=True) for frame in frames))

    async def frame(self):
        while not self.frames:
            data = await asyncio.wait_for(self.reader.read(1 << 16), PATIENCE)
            assert data, "hung up"
            self.protocol.receive_data(data)
            self.frames = [e for e in self.protocol.events_received() if isinstance(e, Frame)]
        return self.frames.pop(0)

    async def until(self, start):
        lines = [(await self.frame()).data.decode()]
        while not lines[-1].startswith(start):
            lines.append((await self.frame()).data.decode())
        return lines

    async def ask(self, line, start, after=None):
        if after:
            await self.until(after)
        self.send(Frame(Opcode.TEXT, line.encode()))
        return await self.until(start)

    async def close_code(self):
        while (frame := await self.frame()).opcode is not Opcode.CLOSE:
            pass
        return int.from_bytes(frame.data[:2])


@pytest.fixture
async def server(serve):
    return await serve(web_port=0)


@pytest.fixture
async def browser(server, opened):
    return await Browser.connect(server, opened)


async def test_a_message_may_come_in_fragments_and_byte_by_byte(browser):
    word = "Łódź".encode()
    frames = [
        Frame(Opcode.TEXT, b"PING " + word[:1], fin=False),
        Frame(Opcode.PING, b"still there?"),
        Frame(Opcode.CONT, word[1:]),
    ]
    for byte in b"".join(frame.serialize(mask=True) for frame in frames):
        browser.writer.write(bytes([byte]))
        await asyncio.sleep(0)
    assert await browser.frame() == Frame(Opcode.PONG, b"still there?")
    assert await browser.frame() == Frame(Opcode.TEXT, b"PONG " + word)


async def test_messages_that_arrive_together_are_separate_commands(browser):
    sizes = [1, 120, 121, 4000]
    browser.send(*(Frame(Opcode.BINARY, b"PING " + b"x" * size) for size in sizes))
    for size in sizes:
        assert (await browser.frame()).data == b"PONG " + b"x" * min(size, 64)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (Frame(Opcode.CLOSE, (1001).to_bytes(2)).serialize(mask=True), 1001),
        (Frame(Opcode.TEXT, b"QUIT").serialize(mask=True), 1000),
        (Frame(Opcode.TEXT, b"PING").serialize(mask=False), 1002),
        (Frame(Opcode.CONT, b"PING").serialize(mask=True), 1002),
        (Frame(Opcode.TEXT, b"x" * 70_000).serialize(mask=True)[:20], 1009),
        (Frame(Opcode.TEXT, b"PI", fin=False).serialize(mask=True) * 2, 1002),
        (Frame(Opcode.TEXT, b"PING \xff").serialize(mask=True), 1007),
        (Frame(Opcode.TEXT, b"PING " + b"x" * 200 + b"\xc5").serialize(mask=True), 1007),
        (
            Frame(Opcode.TEXT, b"PING \xed\xa0", fin=False).serialize(mask=True)
            + Frame(Opcode.CONT, b"\x80").serialize(mask=True),
            1007,
        ),
    ],
    ids=[
        *("close", "quit", "unmasked", "stray fragment", "too long", "unfinished"),
        *("not UTF-8", "half a letter", "bad fragment"),
    ],
)
async def test_it_closes_with_the_right_code(server, browser, data, code):
    browser.writer.write(data)
    assert await browser.close_code() == code
    assert await browser.reader.read() == b""
    browser.writer.close()
    await eventually(lambda: not server.connections)


async def test_nothing_after_text_that_is_not_utf8_is_carried_out(server, browser):
    bob = await server.talker("bob")
    code = (await bob.ask("CREATE", "WAITING")).split()[1]
    await browser.ask("HELLO alice", "WELCOME")
    await browser.ask(f"JOIN {code}", "PLACING")
    broken = Frame(Opcode.TEXT, b"RESIGN ", fin=False), Frame(Opcode.CONT, b"\xff")
    browser.send(*broken, Frame(Opcode.TEXT, b"RESIGN"))
    assert await bob.expect("OVER", "AWAY") == "AWAY alice"


async def test_a_binary_message_that_is_not_utf8_is_only_refused(browser):
    browser.send(Frame(Opcode.BINARY, b"\xff"))
    await browser.until("ERROR")
    assert (await browser.ask("PING é", "PONG"))[-1] == "PONG é"


async def test_a_command_sent_just_before_the_close_is_carried_out(server, browser):
    bob = await server.talker("bob")
    code = (await bob.ask("CREATE", "WAITING")).split()[1]
    await browser.ask("HELLO alice", "WELCOME")
    await browser.ask(f"JOIN {code}", "PLACING")
    browser.send(Frame(Opcode.TEXT, b"RESIGN"), Frame(Opcode.CLOSE, b""))
    assert await bob.expect("OVER", "AWAY") == "OVER bob resigned"


@pytest.mark.parametrize("opcode", [Opcode.PING, Opcode.PONG, Opcode.TEXT])
async def test_a_flood_of_frames_is_cut_off(browser, opcode):
    browser.writer.write(Frame(opcode, b"").serialize(mask=True) * 10_000)
    assert (await browser.until("BYE"))[-1].startswith("BYE flood")


async def test_a_peer_that_answers_no_ping_is_let_go(server, opened, monkeypatch):
    monkeypatch.setattr(websocket, "_HEARTBEAT_SECONDS", 1e6)
    browser = await Browser.connect(server, opened)
    [connection] = server.connections
    for _ in range(3):
        connection._beat()
        assert (await browser.frame()).opcode is Opcode.PING
        await browser.ask("PING", "PONG")
    for _ in range(3):
        assert connection in server.connections
        connection._beat()
        await asyncio.sleep(0)
    await eventually(lambda: not server.connections)


async def test_a_move_leaves_in_one_write_and_a_connection_has_no_task(server, opened):
    tasks = len(asyncio.all_tasks())
    browser, bob = await Browser.connect(server, opened), await server.talker("bob")
    await browser.ask("HELLO alice", "WELCOME")
    await browser.ask("PLAY", "SEATED")
    await bob.ask("PLAY", "PLACING")
    await bob.ask(f"PLACE {FLEET}", "PLACED")
    if (await browser.ask(f"PLACE {FLEET}", "TURN"))[-1].startswith("TURN bob"):
        await bob.ask("FIRE A0", "SHOT")
        await browser.until("TURN")
    [connection] = [each for each in server.connections if each.port == "web"]
    writes, write = [], connection._transport.write
    connection._transport.write = lambda data: (writes.append(data), write(data))
    assert len(await browser.ask("FIRE A0", "TURN")) == 2
    assert len(writes) == 1
    await eventually(lambda: len(asyncio.all_tasks()) <= tasks)


async def test_answers_longer_than_the_output_limit_reach_a_prompt_reader(serve, opened):
    server = await serve(web_port=0, max_output=1024)
    player = await server.client("漢" * 32)
    await player.play("size=16x16", vs="random")
    game = await play_out(player)
    browser, talker = await Browser.connect(server, opened), await server.talker()
    for connection in server.connections:  # or the kernel would take a whole answer at once
        connection._transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_SNDBUF, 4096
        )
    browser.send(*[Frame(Opcode.TEXT, f"REPLAY {game.code}".encode())] * 3)
    talker.send(f"REPLAY {game.code}\n" * 3)
    for reader in (browser, talker) * 3:
        lines = await reader.until("END REPLAY")
        assert sum(line.startswith("SHOT") for line in lines) == len(game.shots)
    assert not server.stats.refusals


async def test_pings_from_a_peer_that_has_gone_leave_nothing_in_the_log(server, browser, caplog):
    browser.send(*[Frame(Opcode.PING, b"")] * 500)
    browser.writer.transport.abort()
    await eventually(lambda: not server.connections)
    assert caplog.records == []
