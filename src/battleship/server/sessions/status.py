"""The answer to STATUS, kept true by watching the player's games as a spectator does."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from battleship.core.news import Update
from battleship.protocol.messages import Message, Status, Yours
from battleship.server.fair_share import Share
from battleship.server.games.table import Table
from battleship.server.sessions import output

_LOOK_AGAIN_SECONDS = 0.25


class StatusFeed:
    confirms = False

    def __init__(self, key: str, share: Share, write: Callable[[bytes], None]) -> None:
        self.owner: str | None = None  # so that it takes no seat
        self.seat: int | None = None
        self.share = share
        self._key, self._write = key, write
        self._tables: dict[str, Table] = {}
        self._untold: str | None = None
        self._status: Status | None = None
        self._sent: object = None
        self._by_mover: dict[int, bytes] = {}
        """With a single game, the whole answer at the start of each seat's turn."""
        self._postponed: asyncio.TimerHandle | None = None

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
        if self._postponed:
            self._postponed.cancel()
        self._postponed = None
        self._by_mover.clear()
        tables, self._tables = self._tables, {}
        for table in tables.values():
            table.detach(self)

    def hear(self, update: Update) -> None:
        turn = update.ordinary_turn and update.public and update.public.turn
        if not turn or len(self._tables) > 1:
            self._changed()
            return
        # Every browser follows its status, and making it anew would treble the cost of a move.
        if (lines := self._by_mover.get(turn.seat)) is None:
            rows = [replace(row, seconds=update.seconds) for row in self._rows()]
            lines = self._by_mover[turn.seat] = self._answer(rows)
        self._sent = None
        self._write(lines)

    def hear_room(self, message: Message | None, speaker: str | None = None) -> None:
        pass

    def drop(self) -> None:
        self._changed()

    def _changed(self) -> None:
        self._by_mover.clear()
        if not self._postponed:
            self._send_within_share()

    def _send_within_share(self) -> None:
        """Shots never wait, so a client whose share is used up gets only the newest status."""
        self._postponed = None
        if self.share.used_up:
            loop = asyncio.get_running_loop()
            self._postponed = loop.call_later(_LOOK_AGAIN_SECONDS, self._send_within_share)
        else:
            with self.share.charging():
                self._send_if_changed()

    def _rows(self) -> list[Yours]:
        rows = (table.summary(self._key) for table in self._tables.values())
        return [row for row in rows if row and (row.reason is None or row.game == self._untold)]

    def _send_if_changed(self) -> None:
        rows = self._rows()
        # The seconds run down by themselves, but a new turn for the same player restarts them.
        turns = [self._tables[row.game].seq for row in rows if row.state == "turn"]
        state = [replace(row, seconds=None) for row in rows], turns, self._status
        if state != self._sent:
            self._sent = state
            self._write(self._answer(rows))

    def _answer(self, rows: Sequence[Yours]) -> bytes:
        return output.lines([*rows, self._status]) if self._status else b""
