"""Undoing in a bot's copy what Windows and macOS allow, and Linux does not."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath

from battleship.arena.bots.sources import HEADERS, is_source, quoted_in, text_of
from battleship.core.boardfile.spelling import NotText, decode

_SAYS_ITS_ENCODING = re.compile(rb"\A(.*\n)?[ \t]*#.*coding[:=]")


def repair(copy: Path, files: Sequence[Path]) -> None:
    """`files` are the author's own, relative to `copy`."""
    by_spelling = {path.as_posix().casefold(): path for path in files}
    includes = {up for path in files if path.suffix.lower() in HEADERS for up in path.parents}
    for path in files:
        if is_source(path) or path.name.lower() == "makefile" or _is_script(copy / path):
            _save_plainly(copy / path)
            for name in quoted_in(text_of(copy / path)):
                _link_other_spelling(copy, {Path(), path.parent, *includes}, name, by_spelling)


def _is_script(path: Path) -> bool:
    with path.open("rb") as file:
        return not path.suffix and file.read(2) == b"#!"


def _save_plainly(source: Path) -> None:
    """As UTF-8 with line feeds: compilers refuse UTF-16, and shells a carriage return."""
    data = source.read_bytes()
    is_binary = b"\0" in data and not data.startswith((b"\xff\xfe", b"\xfe\xff"))
    if not is_binary and not _SAYS_ITS_ENCODING.match(data):
        with suppress(NotText):  # the build log will say where
            source.write_bytes(decode(data).encode())


def _link_other_spelling(copy: Path, folders: set[Path], name: str, files: dict[str, Path]) -> None:
    r"""So that "Board.h" finds board.h, and "data\\moves.txt" finds data/moves.txt."""
    written = name.replace("\\\\", "\\")
    meant = PurePosixPath(written.replace("\\", "/"))
    for folder in folders:
        found, link = files.get((folder / meant).as_posix().casefold()), copy / folder / written
        if found and not os.path.lexists(link):
            with suppress(FileExistsError, NotADirectoryError):
                link.parent.mkdir(parents=True, exist_ok=True)
                link.symlink_to(os.path.relpath(copy / found, link.parent))
