"""The answer to STATUS, kept true by watching the player's games as a spectator does."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from battleship.core.news import Update
from battleship.protocol.messages import Message, Status, Yours
from battleship.server.fair_share import Share
from battleship.server.games.table import Table


class StatusFeed:
    confirms = False

    def __init__(self, key: str, share: Share, send: Callable[[Sequence[Message]], None]) -> None:
        self.owner: str | None = None  # so that it takes no seat
        self.seat: int | None = None
        self.share = share
        self._key, self._send = key, send
        self._tables: dict[str, Table] = {}
        self._untold: str | None = None
        self._status: Status | None = None
        self._sent: object = None

    def show(self, tables: Sequence[Table], untold: str | None, status: Status) -> None:
        self.close()
        self._tables = {table.code: table for table in tables}
        for table in self._tables.values():
            table.viewers += (self,)
        self._untold, self._status = untold, status
        self._send_if_changed()

    def repeat_next(self) -> None:
        self._sent = None

    def close(self) -> None:
        tables, self._tables = self._tables, {}
        for table in tables.values():
            table.detach(self)

    def hear(self, update: Update) -> None:
        self._send_if_changed()

    def hear_room(self, message: Message | None, speaker: str | None = None) -> None:
        pass

    def drop(self) -> None:
        self._send_if_changed()

    def _rows(self) -> list[Yours]:
        rows = (table.summary(self._key) for table in self._tables.values())
        return [row for row in rows if row and (row.reason is None or row.game == self._untold)]

    def _send_if_changed(self) -> None:
        rows = self._rows()
        # The seconds run down by themselves, but a new turn for the same player restarts them.
        turns = [self._tables[row.game].seq for row in rows if row.state == "turn"]
        state = [replace(row, seconds=None) for row in rows], turns, self._status
        if self._status and state != self._sent:
            self._sent = state
            self._send([*rows, self._status])
