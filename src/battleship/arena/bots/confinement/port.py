"""A port in a confined bot's own network.

Nothing outside can listen there. So a few lines run inside before the bot does: they open the
port, send its socket out, and become the bot. Nothing stands between the bot and its game.
"""

import asyncio
import socket
import sys
from collections.abc import Sequence

from battleship._defaults import RAW_PORT

PORT = RAW_PORT
"""Any would do, since every one is free there."""

# With the modules' C halves alone, since it runs at every start of a bot.
_OPENER = f"""
import _signal, _socket, os, sys
channel, port = _socket.socket(fileno=int(sys.argv[1])), _socket.socket()
port.bind(("127.0.0.1", {PORT}))
port.listen()
number = port.fileno().to_bytes(4, sys.byteorder)
channel.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, number)])
channel.close()
for ignored in _signal.SIGPIPE, _signal.SIGXFSZ:
    _signal.signal(ignored, _signal.SIG_DFL)
try:
    os.execvp(sys.argv[2], sys.argv[2:])
except OSError as error:
    sys.exit(f"cannot run {{sys.argv[2]}}: {{error.strerror}}")
"""


def opening_port(words: Sequence[str], channel: socket.socket) -> list[str]:
    """The command, after one that sends the port's socket through this inherited channel."""
    # -I: nothing in the bot's folder can be imported in place of a standard module.
    return [sys.executable, "-I", "-S", "-c", _OPENER, str(channel.fileno()), *words]


async def receive_port(channel: socket.socket, seconds: float | None) -> socket.socket | None:
    """None if the sandbox has ended without sending it, or the time is up."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(channel.fileno(), readable.set)
    try:
        await asyncio.wait_for(readable.wait(), seconds)
    except TimeoutError:
        return None
    finally:
        loop.remove_reader(channel.fileno())
    _, numbers, _, _ = socket.recv_fds(channel, 1, 1)
    return socket.socket(fileno=numbers[0]) if numbers else None
