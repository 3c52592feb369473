"""Replaying logs on the games' thread. The longest would hold it for 40 ms, so it goes in steps."""

import asyncio

from battleship.core.match import Match
from battleship.core.replay import replay_by_entry

_ENTRIES_A_TICK = 300


async def replay_in_steps(log: str) -> Match:
    """Raises `Malformed`."""
    for count, match in enumerate(replay_by_entry(log), 1):  # noqa: B007 - the last is wanted
        if not count % _ENTRIES_A_TICK:
            await asyncio.sleep(0)
    return match
