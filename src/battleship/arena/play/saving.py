"""Saves games as finished games of a database, where `battleship replay` finds them."""

import asyncio
import shlex
from pathlib import Path

from filelock import AsyncFileLock, Timeout

from battleship import _defaults
from battleship.core.errors import BattleshipError
from battleship.store.base import Store
from battleship.store.codes import random_code
from battleship.store.opening import open_store
from battleship.store.records import Ending, Unavailable, Verdict

_LOCK_SECONDS = 30


class GameSaver:
    """The file is open only while games are being written, so that arenas can share it."""

    def __init__(self, path: Path | None) -> None:
        self.path = (path or _defaults.arena_db()).expanduser()
        self._db_option = f" --db {shlex.quote(str(self.path))}" if path else ""
        self._waiting: dict[int, Ending] = {}
        self.codes: dict[int, str] = {}
        """Of the games that are saved, by their number."""
        self.error: str | None = None
        """Why some are not."""

    def add(self, number: int, ending: Ending) -> None:
        self._waiting[number] = ending

    def replay_command(self, number: int) -> str | None:
        code = self.codes.get(number)
        return code and f"battleship replay {code}{self._db_option}"

    async def flush(self) -> None:
        """A failure is only noted: results matter more, and the next flush tries again."""
        if self._waiting:
            try:
                await self.write()
            except BattleshipError as error:
                self.error = str(error)
            else:
                self.error = None

    async def write(self) -> None:
        """Raises `BattleshipError` if the database cannot be used, even with nothing to save."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            turn = AsyncFileLock(f"{self.path.resolve()}.arena.lock", run_in_executor=False)
            async with await turn.acquire(_LOCK_SECONDS):
                store = await open_store(str(self.path), serving=True)
                try:
                    await asyncio.gather(*(self._save(store, number) for number in self._waiting))
                finally:
                    await store.close()
        except Timeout:
            raise Unavailable(f"another arena has kept {self.path} busy") from None
        except OSError as error:
            raise Unavailable(f"cannot write to {self.path}: {error.strerror}") from None

    async def _save(self, store: Store, number: int) -> None:
        ending, verdict = self._waiting[number], Verdict.CONFLICT
        while verdict is Verdict.CONFLICT:  # the code was taken
            code = random_code()
            verdict = await store.file(code, ending)
        if verdict is Verdict.FAILED:
            raise Unavailable(f"cannot write to {self.path}")
        self.codes[number] = code
        del self._waiting[number]
