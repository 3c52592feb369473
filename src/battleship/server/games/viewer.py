"""Whoever is at a table, as the table sees them."""

from typing import Protocol

from battleship.core.news import Update
from battleship.protocol.messages import Message
from battleship.server.fair_share import Share


class Viewer(Protocol):
    owner: str | None
    """The player's key."""
    seat: int | None
    """Kept up to date by the table."""
    confirms: bool
    """It says when it has seen the game begin. Otherwise it has seen whatever it was told."""
    share: Share

    def hear(self, update: Update) -> None:
        """Stored news, as this viewer may know it."""

    def hear_room(self, message: Message | None, speaker: str | None = None) -> None:
        """Something that is in no log: chat, and who comes and goes."""

    def drop(self) -> None:
        """End a viewer that can no longer be told the truth."""
