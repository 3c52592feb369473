"""A server in the test's own event loop, or in a process of its own."""

import re
import signal
import subprocess
import sys
from contextlib import AsyncExitStack

from battleship.client import Client
from battleship.server.server import Server
from battleship.server.settings import Settings
from tests.harness import PATIENCE
from tests.harness.players import Talker

BATTLESHIP = [sys.executable, "-m", "battleship"]


class _Doors:
    """Ways in, for a server with `ports`. Whatever they open is closed with `_opened`."""

    @property
    def address(self):
        return f"127.0.0.1:{self.ports['text']}"

    @property
    def url(self):
        return f"http://127.0.0.1:{self.ports['web']}"

    async def client(self, name=None, token=None, *, via=None, **options):
        """A `Client` that has said HELLO, perhaps `via` a proxy."""
        client = await self._opened.enter_async_context(Client((via or self).address, **options))
        await client.hello(name, token)
        return client

    async def people(self, names="alice bob"):
        return [await self.talker(name) for name in names.split()]

    async def again(self, talker, **options):
        """A new connection for the same player."""
        return await self.talker(talker.name, talker.token, **options)

    async def talker(self, name=None, token="", *, hints=False, confirm=False):
        """A bare text connection. With a name, it has said HELLO."""
        talker = await Talker.connect(self.ports["text"], hints=hints)
        self._opened.callback(talker.close)
        if confirm:
            await talker.ask("CONFIRM ON", "CONFIRM")
        if name:
            talker.name, talker.token = (
                await talker.ask(f"HELLO {name} {token}", "WELCOME")
            ).split()[1:]
        return talker


class LocalServer(_Doors):
    def __init__(self, opened, clock=None, **settings):
        self._opened = opened
        self._running = AsyncExitStack()
        self.clock = clock
        self.settings = {"raw_port": 0, "text_port": 0, "web_port": None, "thinkers": 0} | settings

    async def start(self):
        """After `stop`, on the same ports and database."""
        server = Server(Settings(**self.settings), self.clock)
        await self._running.enter_async_context(server)
        self.ports, self.stats, self.store = server.ports, server.stats, server.store
        self.games, self.connections = server.lobby.tables, server.connections
        self.cluster, self.thinkers = server.cluster, server.thinkers
        self.directors = server.lobby.directors
        self.settings |= {f"{name}_port": port for name, port in self.ports.items()}
        return self

    async def stop(self):
        await self._running.aclose()


class ServerProcess(_Doors):
    """`battleship serve`, with its log in a file."""

    def __init__(self, db, log_path, *options, opened=None):
        self._opened = opened
        self._command = [*BATTLESHIP, "serve", "--db", str(db), *map(str, options)]
        self._log_path = log_path
        self.ports = {"raw": 0, "text": 0, "web": 0}
        if "--web-port=off" in options:  # it then starts in half the time
            del self.ports["web"]
        self.process = None

    def start(self):
        """After `stop`, on the same ports and database."""
        ports = [f"--{name}-port={port}" for name, port in self.ports.items()]
        with self._log_path.open("a") as log:
            self.process = subprocess.Popen(
                self._command + ports, stdout=subprocess.PIPE, stderr=log, text=True
            )
        self.banner = ""
        while "database" not in self.banner:
            line = self.process.stdout.readline()
            assert line, f"the server did not start: {self.log}"
            self.banner += line
        rows = {"raw": "raw bots", "text": "terminal", "web": "browser"}
        for name in self.ports:
            self.ports[name] = int(re.search(rf"{rows[name]} .*:(\d+)", self.banner)[1])
        return self

    @property
    def log(self):
        return self._log_path.read_text()

    def stop(self, how=signal.SIGTERM):
        """Returns the exit status."""
        self.process.send_signal(how)
        self.process.stdout.close()
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)
