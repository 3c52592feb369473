"""Replaying logs on the games' thread. The longest would hold it for 40 ms, so it goes in steps."""

from battleship._tasks import in_slices
from battleship.core.match import Match
from battleship.core.replay import replay_by_entry


async def replay_in_steps(log: str) -> Match:
    """Raises `Malformed`."""
    return [match async for match in in_slices(replay_by_entry(log))][-1]
