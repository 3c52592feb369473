"""Replaying logs on the games' thread. The longest would hold it for 40 ms, so it goes in steps."""

import asyncio
from functools import lru_cache

from battleship.core.match import Replay

_LETTERS_A_TICK = 4000


async def replay_in_steps(log: str, replay: Replay | None = None) -> Replay:
    """Raises `Malformed`. Several callers may bring the same `replay` on at once."""
    replay = replay or _begin(log)
    while end := log.find("\n", len(replay.log) + _LETTERS_A_TICK) + 1:
        replay.add(log[len(replay.log) : end])
        await asyncio.sleep(0)
    replay.add(log[len(replay.log) :])
    return replay


def shared_replay(code: str, log: str) -> Replay:
    """Of this log or of its beginning. A crowd that arrives together needs only one."""
    kept = _kept(code)
    if not (kept and log.startswith(kept[0].log)):
        kept[:] = [_begin(log)]
    return kept[0]


def _begin(log: str) -> Replay:
    return Replay(log[: log.find("\n") + 1 or None])


@lru_cache(maxsize=8)
def _kept(code: str) -> list[Replay]:
    return []
