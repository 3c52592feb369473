"""A process that plays the pairings and builds the bots that it is sent.

It ends its bots when its input closes. That happens however the arena ends, even by SIGKILL.
Messages are pickles.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
from contextlib import suppress
from typing import Any

from battleship._loop import new_event_loop
from battleship.arena.play.records import Pairing
from battleship.arena.play.referee import Referee
from battleship.core.errors import BattleshipError


def _send(message: object) -> None:
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        pickle.dump(message, output)


async def _work() -> None:
    loop = asyncio.get_running_loop()
    requests: asyncio.Queue[Any] = asyncio.Queue()
    task = asyncio.current_task()
    assert task is not None
    done = False

    def stop() -> None:
        nonlocal done
        if not done:  # a second cancel would cut the clearing up short
            done = True
            task.cancel()

    def read_requests() -> None:
        with suppress(RuntimeError), os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            with suppress(EOFError, pickle.UnpicklingError):
                while True:
                    loop.call_soon_threadsafe(requests.put_nowait, pickle.load(pipe))
            loop.call_soon_threadsafe(stop)

    with suppress(NotImplementedError):
        # This also keeps bots from inheriting an ignored SIGINT.
        for number in (signal.SIGINT, signal.SIGTERM):
            loop.add_signal_handler(number, stop)
    threading.Thread(target=read_requests, daemon=True).start()
    async with Referee(await requests.get()) as referee:
        try:
            _send(None)
            while True:
                request = await requests.get()
                is_game = isinstance(request, Pairing)
                _send(await (referee.play(request) if is_game else referee.build(request)))
        finally:
            done = True


def main() -> None:
    with suppress(asyncio.CancelledError, BrokenPipeError):
        try:
            with asyncio.Runner(loop_factory=new_event_loop) as runner:
                runner.run(_work())
        except BattleshipError as error:
            _send(BattleshipError(str(error)))


if __name__ == "__main__":
    main()
