"""Taking a command's words apart. A reader is given the words after the verb."""

from collections.abc import Callable, Sequence

from battleship.core.errors import Malformed
from battleship.core.text import quote, whole_number
from battleship.protocol.commands import MAX_ROWS, USUAL_ROWS, Command, game_code
from battleship.protocol.names import check_name

Reader = Callable[[list[str]], Command]

_MOST_SKIPPED = 100_000


class Usage(Exception):
    """The words do not fit the command; its usage line is the answer."""


def one(words: Sequence[str]) -> str:
    if len(words) != 1:
        raise Usage
    return words[0]


def at_most_one(words: Sequence[str]) -> str | None:
    return one(words) if words else None


def take(words: list[str], key: str) -> str | None:
    """Remove `key=value` from the words, and return the value."""
    found = [word for word in words if word.lower().startswith(f"{key}=")]
    for word in found:
        words.remove(word)
    return one(found).partition("=")[2] if found else None


def flag(words: list[str], name: str) -> bool:
    """Remove that word, and say whether it was there."""
    found = [word for word in words if word.lower() == name]
    for word in found:
        words.remove(word)
    return bool(found)


def one_code(words: Sequence[str]) -> str:
    return game_code(one(words))


def optional_code(words: Sequence[str]) -> str | None:
    return one_code(words) if words else None


def rows(text: str | None) -> int:
    count = USUAL_ROWS if text is None else whole_number(text)
    if not count or count > MAX_ROWS:
        raise Malformed(f"ask for 1 to {MAX_ROWS} rows, not {quote(text or '')}")
    return count


def optional_player(words: Sequence[str]) -> str | None:
    return check_name(one(words)) if words else None


def bare(command: Command) -> Reader:
    def read(words: list[str]) -> Command:
        if words:
            raise Usage
        return command

    return read


def take_skip(words: list[str]) -> int:
    text = take(words, "skip") or "0"
    if (skip := whole_number(text)) is None or skip > _MOST_SKIPPED:
        raise Malformed(f"skip 0 to {_MOST_SKIPPED} rows, not {quote(text)}")
    return skip
