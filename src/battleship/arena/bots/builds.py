"""Building a bot, under the same limits as it will run under."""

import asyncio
import shlex
from dataclasses import dataclass

from battleship.arena.bots.output import Output
from battleship.arena.bots.processes import BotProcess, ProcessTracker
from battleship.arena.bots.specs import Command

_LOG_BYTES = 32 << 10


@dataclass(frozen=True, slots=True)
class Build:
    name: str
    log: str
    failure: str | None = None
    """What the build did wrong, as the rest of a sentence."""


async def build(bot: Command, tracker: ProcessTracker, seconds: float) -> Build:
    output, failure = Output(_LOG_BYTES), None
    try:
        process = BotProcess(bot.build, bot.folder, {}, tracker)
    except OSError as error:
        return Build(bot.name, "", f"could not run {error.filename}: {error.strerror}")
    try:
        await process.connect(output.add, output.add)
        await asyncio.wait([process.status], timeout=seconds)
        if not process.status.done():
            failure = f"had not ended after {seconds:g} s"
        elif process.status.result():
            failure = process.describe_exit()
    finally:
        await process.stop()
    return Build(bot.name, f"$ {shlex.join(bot.build)}\n{output.take()}", failure)
