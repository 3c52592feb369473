"""What `create`, `verify`, `display` and `play --board` share: reading files, listing faults."""

import errno
import string
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import wraps
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TextIO

import click

from battleship.cli.shared.output import say, verdict
from battleship.core.boardfile.model import MAX_BYTES
from battleship.core.boardfile.spelling import NotText, decode
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import counted, quote

_RAW_HELP = "A bot's 100-character board instead of a file; - reads standard input."
_MOST_STRING_BYTES = 4096
_MOST_LISTED = 200
_MOST_COUNTED = 10_000  # a file can hold a fault for each of its millions of cells


def file_or_raw(command: Callable[[str | None, str], None]) -> Callable[..., None]:
    """Gives the command `file`, or None and the board string `raw`."""

    @click.argument("file", required=False, type=click.Path(readable=False))
    @click.option("--raw", metavar="STRING", help=_RAW_HELP)
    @wraps(command)
    def with_one_source(file: str | None, raw: str | None) -> None:
        if (file is None) == (raw is None):
            raise click.UsageError("give either a FILE or --raw STRING")
        command(file, raw or "")

    return with_one_source


def read_raw(argument: str) -> str:
    """The string given, or standard input for `-`, stripped as a server would."""
    if argument == "-":
        data = read_bytes("-", _MOST_STRING_BYTES)
        if len(data) > _MOST_STRING_BYTES:
            raise Malformed("a board string has 100 characters, not thousands")
        try:
            argument = decode(data)
        except NotText:
            raise Malformed("standard input is not text") from None
    return argument.strip(string.whitespace)


def read_bytes(path: str, limit: int = MAX_BYTES) -> bytes:
    """The whole file (`-` is standard input), or just enough of it to be over `limit`."""
    try:
        with nullcontext(_standard_input()) if path == "-" else Path(path).open("rb") as stream:
            data = BytesIO()
            while data.tell() <= limit and (chunk := stream.read(2**20)):
                data.write(chunk)
            return data.getvalue()
    except OSError as error:
        raise BattleshipError(f"cannot read {describe(path)}: {error.strerror}") from None


def _standard_input() -> BinaryIO:
    stdin: TextIO | None = sys.stdin
    if stdin is None:
        raise OSError(errno.EBADF, "it is closed")
    return stdin.buffer


def describe(path: str) -> str:
    return "standard input" if path == "-" else quote(path, 300)


def report_faults(word: str, faults: Iterable[object]) -> bool:
    """Print the first fault as the verdict and the others under it. False if there is none."""
    remaining = iter(faults)
    listed = list(islice(remaining, _MOST_LISTED))
    if not listed:
        return False
    verdict(word, listed[0])
    unlisted = sum(1 for _ in islice(remaining, _MOST_COUNTED + 1))
    if unlisted > _MOST_COUNTED:
        listed.append(f"and over {_MOST_COUNTED:,} more faults")
    elif unlisted:
        listed.append(f"and {counted(unlisted, 'more fault')}")
    for fault in listed[1:]:
        say(f"{'':{len(word) + 2}}{fault}")
    return True
