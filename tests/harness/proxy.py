"""A TCP proxy that fails as networks do."""

import asyncio
from contextlib import suppress


class Proxy:
    """Use it in an `async with`. New connections go to `target_port`, which may be changed."""

    def __init__(self, target_port):
        self.target_port = target_port
        self.refusing = False
        self._writers = set()
        self._muted = set()
        self._to_clients = set()
        self._tasks = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._accept, "127.0.0.1", 0)
        self.port = self._server.sockets[0].getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        await asyncio.gather(*self._tasks)

    def cut(self):
        """Reset every open connection."""
        for writer in self._writers:
            writer.transport.abort()

    def fall_silent(self, *, answers_only=False):
        """Open connections drop their traffic, and neither end is told."""
        self._muted |= self._to_clients if answers_only else self._writers

    async def _accept(self, reader, writer):
        self._tasks.add(asyncio.current_task())
        self._writers.add(writer)
        self._to_clients.add(writer)
        try:
            if self.refusing:
                raise ConnectionRefusedError
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.target_port)
        except OSError:
            writer.transport.abort()
            return
        self._writers.add(far_writer)
        await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def _carry(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                if writer not in self._muted and not writer.is_closing():
                    writer.write(data)
        if writer not in self._muted:
            writer.close()
