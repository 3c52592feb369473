"""Saves games as finished games of a database, where `battleship replay` finds them."""

import asyncio
import shlex
from collections.abc import Callable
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
    """Unless given its `store`, it opens the file only to write, so that arenas can share it."""

    def __init__(self, path: Path | None, store: Store | None = None) -> None:
        self._store = store
        self.path = (path or _defaults.arena_db()).expanduser()
        self._db_option = f" --db {shlex.quote(str(self.path))}" if path else ""
        self._waiting: list[tuple[Ending, Callable[[str], None]]] = []
        self.error: str | None = None
        """Why some games are not saved."""

    def add(self, ending: Ending, on_saved: Callable[[str], None]) -> None:
        """`on_saved` is given its code."""
        self._waiting.append((ending, on_saved))

    def replay_command(self, code: str | None) -> str | None:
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
        if self._store:
            await self._save_all(self._store)
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            turn = AsyncFileLock(f"{self.path.resolve()}.arena.lock", run_in_executor=False)
            async with await turn.acquire(_LOCK_SECONDS):
                store = await open_store(str(self.path), serving=True)
                try:
                    await self._save_all(store)
                finally:
                    await store.close()
        except Timeout:
            raise Unavailable(f"another arena has kept {self.path} busy") from None
        except OSError as error:
            raise Unavailable(f"cannot write to {self.path}: {error.strerror}") from None

    async def _save_all(self, store: Store) -> None:
        games, self._waiting = self._waiting, []
        codes = await asyncio.gather(*(_file(store, ending) for ending, _ in games))
        for game, code in zip(games, codes, strict=True):
            if code:
                game[1](code)
            else:
                self._waiting.append(game)
        if not all(codes):
            raise Unavailable(f"cannot write to {self.path}")


async def _file(store: Store, ending: Ending) -> str | None:
    verdict = Verdict.CONFLICT
    while verdict is Verdict.CONFLICT:  # the code was taken
        verdict = await store.file(code := random_code(), ending)
    return code if verdict is Verdict.STORED else None
