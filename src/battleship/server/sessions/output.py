"""Messages and hints as bytes. An update is encoded once, however many viewers share it."""

from collections.abc import Iterable
from dataclasses import replace

from battleship.core.events import Shot, Turn
from battleship.core.news import Update
from battleship.core.view import View
from battleship.protocol.events import write_update
from battleship.protocol.messages import Message
from battleship.server.fair_share import SECONDS_A_MOVE, Share
from battleship.server.sessions import hints

_NOT_DRAWN = b"# This game is too large to draw at this speed. SHOW draws it.\n"
_LARGE_GAME = 1000
"""Cells, on all the boards together."""
_drawn: dict[Update, tuple[bytes, bytes]] = {}


def lines(messages: Iterable[Message]) -> bytes:
    return "".join([f"{message}\n" for message in messages]).encode()


def hint_lines(hint: Iterable[str]) -> bytes:
    return "".join([f"# {line}".rstrip() + "\n" for line in hint]).encode()


def news(update: Update) -> bytes:
    if update.text is None:
        update.text = write_update(update).encode()
    return update.text


def draw(update: Update, view: View | None, payer: Share) -> bytes:
    """The hints for an update. A large game's turn is left out if the payer cannot afford it."""
    large = len(update.rules.cells) * update.rules.players > _LARGE_GAME
    if large and {type(item) for item in update.news} <= {Shot, Turn} and payer.used_up:
        return _NOT_DRAWN if any(isinstance(item, Turn) for item in update.news) else b""
    return payer.call_charged(hint_lines, hints.for_update(update, view), free=SECONDS_A_MOVE)


def for_spectators(update: Update, payer: Share, hinted: bool) -> tuple[bytes, bytes]:
    """The lines and hints, and then the picture of the boards, which the next turn's replaces.

    The first spectator to ask pays for all.
    """
    if not hinted:
        return news(update), b""
    if update not in _drawn:
        cut = len(update.news) - any(isinstance(item, Turn) for item in update.news[-1:])
        said, picture = (
            draw(replace(update, news=part), update.public, payer)
            for part in (update.news[:cut], update.news[cut:])
        )
        _drawn.clear()
        _drawn[update] = news(update) + said, picture
    return _drawn[update]
