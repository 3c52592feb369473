"""What the server and the arena both need of a TCP socket."""

import asyncio
import socket
import sys
from contextlib import suppress


def acknowledge_now(transport: asyncio.BaseTransport) -> None:
    """Linux would wait 40 ms, and the rest of a reply written in pieces would wait with it."""
    if sys.platform == "linux":
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(
                socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1
            )
