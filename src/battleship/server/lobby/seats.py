"""What is a player's: the games that they have a seat in, and what they have not been told."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from battleship.protocol.errors import NotFound
from battleship.server.games.actions import Rename, StandUp
from battleship.server.games.registry import Registry
from battleship.server.games.table import Table
from battleship.store.base import Store
from battleship.store.records import Damaged, Note, seat_claim


class Seats:
    def __init__(self, games: Registry, store: Store) -> None:
        self._games, self._store = games, store

    async def kept(self, key: str) -> list[Table]:
        """Those that leave the player free to play another, oldest first."""
        return await self.tables(await self._store.kept_for(key))

    async def current(self, key: str) -> Table | None:
        """The game that they are playing, or else one whose end they have not seen."""
        code = await self._store.holder(seat_claim(key)) or await self.untold(key)
        return next(iter(await self.tables([code])), None)

    async def untold(self, key: str) -> str | None:
        account = await self._store.players.find(key)
        return account.untold if account else None

    async def to_resume(self, key: str) -> Table | None:
        """Where HELLO leads."""
        if table := await self.current(key):
            return table
        seated = [table for table in await self.kept(key) if table.seat_of(key) is not None]
        return next((table for table in seated if table.begun), seated[-1] if seated else None)

    async def tables(self, codes: Iterable[str | None]) -> list[Table]:
        found = []
        for code in filter(None, codes):
            with suppress(NotFound, Damaged):  # pruned since, or aborted as unreadable
                found.append(await self._games.find(code))
        return found

    async def notes(self, key: str) -> Sequence[Note]:
        notes = await self._store.notes.of(key)
        now = await self._store.names.current(note.who for note in notes)
        return [replace(note, who=note.who and now.get(note.who, note.who)) for note in notes]

    async def forget_note(self, key: str, about: str) -> None:
        await self._store.notes.remove(key, about)

    async def rename(self, key: str, name: str) -> None:
        """Show a new name at their tables. One that is missed gets it when they return."""
        finished = [t for t in self._games if t.ended and t.seat_of(key) is not None]
        for table in filter(None, [await self.current(key), *await self.kept(key), *finished]):
            await table.ask(Rename(key, name))

    async def give_up_waiting(self, key: str) -> None:
        """Withdraw from every game of theirs that has not begun, and turn down the others'."""
        for table in await self.kept(key):
            if not table.begun:
                table.submit(StandUp(key))
