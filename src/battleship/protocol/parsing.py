"""Reading the server's lines."""

from contextlib import suppress
from dataclasses import fields
from typing import Any

from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.events import Result
from battleship.core.rules import is_ship_name
from battleship.core.text import printable, quote
from battleship.protocol import (  # noqa: F401 - their kinds join KINDS
    coaching,
    moderation,
    nudges,
    sign_in,
    tournaments,
)
from battleship.protocol.fields import read_field
from battleship.protocol.messages import KINDS, Message, Shot


def parse_message(line: str) -> Message | None:
    """None for a `#` line or an unknown kind; `Malformed` for a known kind with bad fields.

    Whatever a server sends, the text in the result is safe to print.
    """
    kind, *words = printable(line.rstrip("\r\n")).split() or [""]
    message_type = KINDS.get(kind.upper())
    if message_type is None:
        return None
    try:
        if message_type is Shot:
            return _read_shot(words)
        values: list[Any] = [
            read_field(field.type, words)
            for field in fields(message_type)
            if words or field.default != ""  # an empty word at the end leaves no trace
        ]
    except (ValueError, IndexError):
        raise Malformed(f"the server sent a line that makes no sense: {quote(line)}") from None
    return message_type(*values)


def _read_shot(words: list[str]) -> Shot:
    shot = Shot(words[0], words[1], Cell.parse(words[2]), Result(words[3]))
    if shot.result is Result.SUNK or (words[4:] and is_ship_name(words[4])):
        shot.ship = words[4]
        with suppress(Malformed):  # a field added by a later version
            for word in words[5:]:
                shot.ship_cells += (Cell.parse(word),)
    return shot
