"""Long work on the games' thread, done a little at a time."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from time import perf_counter
from typing import TypeVar

_SECONDS = 0.002
_Item = TypeVar("_Item")


async def in_slices(items: Iterable[_Item]) -> AsyncIterator[_Item]:
    """Unlike work in another thread, this is charged to the command that it is done for."""
    until = perf_counter() + _SECONDS
    for item in items:
        yield item
        if perf_counter() > until:
            await asyncio.sleep(0)
            until = perf_counter() + _SECONDS
