"""Players' names."""

import unicodedata

from battleship.core.text import is_word, quote
from battleship.core.text import name_key as name_key
from battleship.protocol.errors import BadName

MAX_NAME = 32
GUEST, COMPUTER = "guest", "computer"


def check_name(text: str) -> str:
    """The name in its one spelling, or `BadName`."""
    name = unicodedata.normalize("NFC", text)
    if not (len(name) <= MAX_NAME and is_word(name, "_-.")):
        raise BadName(
            f"{quote(text)} is no name: use 1 to {MAX_NAME} letters, digits, _, - or ., "
            "starting with a letter or digit"
        )
    return name


def is_reserved(name: str) -> bool:
    return name_key(name).partition("-")[0] in (GUEST, COMPUTER)


def is_computer(name: str) -> bool:
    return name.startswith(f"{COMPUTER}-")


def computer_name(level: str, number: int = 1) -> str:
    """For the first, second, ... computer of that level in one game."""
    return f"{COMPUTER}-{level}" + (f"-{number}" if number > 1 else "")
