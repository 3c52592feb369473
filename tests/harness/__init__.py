"""Servers, players and faults for tests. Everything here stays on loopback."""

import asyncio

PATIENCE = 30
"""Seconds that a test waits for what should come at once. Only a failing test uses them up."""


async def eventually(condition):
    """The first true value of `condition()`."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.005)
    return value
