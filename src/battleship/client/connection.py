"""One connection to a server's text port, from its banner until it breaks or falls silent."""

import asyncio
import socket
import ssl
from contextlib import suppress

from battleship.client.address import Address
from battleship.client.errors import Unreachable
from battleship.core.errors import Malformed
from battleship.protocol import commands, messages
from battleship.protocol.parsing import parse_message

_LONGEST_LINE = 1 << 16


class Connection:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, silence: float
    ) -> None:
        self._reader = reader
        self._writer = writer
        self._silence = silence
        self.wants_password = False

    @classmethod
    async def open(
        cls, address: Address, tls: ssl.SSLContext | None, silence: float
    ) -> "Connection":
        """Raises `Unreachable`."""
        context = (tls or ssl.create_default_context()) if address.tls else None
        try:
            async with asyncio.timeout(silence):
                streams = await asyncio.open_connection(
                    address.host, address.port, ssl=context, limit=_LONGEST_LINE
                )
        except OSError as error:
            raise Unreachable(f"cannot reach a server at {address}: {_cause(error)}") from None
        connection = cls(*streams, silence)
        try:
            await connection._read_banner(address)
        except BaseException:
            connection.close()
            raise
        connection.send(commands.Hints(on=False))
        return connection

    async def _read_banner(self, address: Address) -> None:
        banner = None
        with suppress(OSError, ValueError):
            async with asyncio.timeout(self._silence / 2):
                banner = parse_message((await self._reader.readline()).decode())
        if isinstance(banner, messages.Bye):
            raise Unreachable(f"{address} turned us away: {banner.text or banner.reason}")
        if not isinstance(banner, messages.Banner):
            advice = "" if address.tls else ", or does it want tls:// before its address"
            raise Unreachable(
                f"{address} does not greet like a Battleship server: is that its text port{advice}?"
            )
        self.wants_password = "password" in banner.limits.split()

    def send(self, command: commands.Command, tag: str = "") -> None:
        line = f"{tag}{command}\n".encode(errors="replace")
        if not self._writer.is_closing():
            self._writer.write(line)

    async def receive(self) -> messages.Message:
        """The next line that means something here. Raises `Unreachable`."""
        try:
            while not (message := parse_message(await self._read_line())):
                pass
        except TimeoutError:
            raise Unreachable("the server has stopped answering") from None
        except Malformed as error:
            raise Unreachable(str(error)) from None
        except (OSError, EOFError, asyncio.LimitOverrunError):
            raise Unreachable("the connection to the server was lost") from None
        return message

    async def _read_line(self) -> str:
        try:
            async with asyncio.timeout(self._silence / 2):
                line = await self._reader.readuntil()
        except TimeoutError:
            self.send(commands.Ping(None))
            async with asyncio.timeout(self._silence / 2):
                line = await self._reader.readuntil()
        return line.decode(errors="replace")

    def close(self) -> None:
        self._writer.close()


def _cause(error: OSError) -> str:
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate is not trusted ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return "it does not speak TLS"
    if isinstance(error, socket.gaierror):
        return "no host has that name"
    if isinstance(error, TimeoutError):
        return "it does not answer"
    return "nothing is listening there (battleship serve starts one)"
