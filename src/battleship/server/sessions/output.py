"""Messages and hints as bytes. An update is encoded once, however many viewers share it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from battleship.core.events import Turn
from battleship.core.news import Update
from battleship.protocol.events import update_as_text
from battleship.protocol.messages import Message
from battleship.server.sessions import hints


def lines(messages: Iterable[Message]) -> bytes:
    return "".join([f"{message}\n" for message in messages]).encode()


def hint_lines(hint: Iterable[str]) -> bytes:
    return "".join([f"# {line}".rstrip() + "\n" for line in hint]).encode()


@lru_cache(maxsize=2)
def news(update: Update) -> bytes:
    return update_as_text(update).encode()


@lru_cache(maxsize=2)
def for_spectators(update: Update, with_hints: bool) -> tuple[bytes, bytes]:
    """The lines, and then the picture of the boards, which the next turn's makes out of date."""
    if not with_hints:
        return news(update), b""
    cut = len(update.news) - any(isinstance(item, Turn) for item in update.news[-1:])
    said, drawn = (
        hint_lines(hints.for_update(replace(update, news=part), update.public))
        for part in (update.news[:cut], update.news[cut:])
    )
    return news(update) + said, drawn
