"""Who is in a league: each sub-folder, and any built-in levels."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from battleship.arena.bots.folders import fingerprint, is_litter, read_folder
from battleship.arena.bots.specs import BuiltIn, Command
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable
from battleship.protocol.names import name_key

MOST_ENTRIES = 300
_LEVEL = "/"
"""Begins the key of a level, as it can begin no folder's name."""


@dataclass(slots=True)
class Entry:
    key: str
    """What it is known by from run to run: its folder's name."""
    name: str
    """As the standings show it."""
    bot: Command | BuiltIn | None = None
    """None if the folder cannot be understood."""
    version: str = ""
    """Changes when it is handed in again. Empty if its files cannot be read."""
    player: str = ""
    """The one word that names it in saved games, and names its page and its copy."""
    built: bool = False
    build_log: str = ""
    withdrawn: str | None = None
    """Why, as a sentence without its capital and full stop."""

    @property
    def is_level(self) -> bool:
        return self.key.startswith(_LEVEL)


def entry_folders(folder: Path, out: Path, warn: Callable[[str], None]) -> list[Path]:
    """Raises `BattleshipError` if there are none, or if the results would go into one."""
    shown, out = printable(str(folder)), out.resolve()
    try:
        found = [path for path in sorted(folder.iterdir()) if _is_handed_in(path, out)]
    except OSError as error:
        raise BattleshipError(f"cannot read {shown}: {error.strerror}") from None
    folders = [path for path in found if path.is_dir()]
    root = folder.resolve()
    if out == root or any(out.is_relative_to(root / path.name) for path in folders):
        raise BattleshipError(f"--out must be a folder of its own, such as one beside {shown}")
    if loose := [path.name for path in found if path not in folders]:
        names = ", ".join(loose[:5]) + ", ..." * (len(loose) > 5)
        warn(f"Not entered: {names}. An entry is a folder, so unpack or move any that is a bot.")
    if not folders:
        raise BattleshipError(f"{shown} has no sub-folders: give each entry one of its own")
    if len(folders) > MOST_ENTRIES:
        raise BattleshipError(f"{shown} has {len(folders)} entries: the most is {MOST_ENTRIES}")
    return folders


def _is_handed_in(path: Path, out: Path) -> bool:
    is_results = path.absolute() == out or os.path.lexists(path / "state" / "league.lock")
    return not (is_litter(path.name) or path.name.startswith(".") or is_results)


def read_entries(folders: Iterable[Path], levels: Iterable[str]) -> list[Entry]:
    entries = [_read(folder) for folder in folders]
    entries += [Entry(_LEVEL + level, level, BuiltIn(level, level)) for level in levels]
    _tell_apart(entries)
    return entries


def _read(folder: Path) -> Entry:
    entry = Entry(printable(folder.name), printable(folder.name))
    try:
        if folder.is_symlink():  # which an archive can hold, as it can a folder
            raise Malformed("it is a link, and an entry must be a folder of its own")
        entry.version = fingerprint(folder)
        entry.bot = read_folder(folder)
        entry.name = entry.bot.name
    except Malformed as error:
        entry.withdrawn = str(error)
    return entry


def _tell_apart(entries: Sequence[Entry]) -> None:
    """A folder's own name is never changed, so no `bot.toml` can take it from its owner."""
    while True:
        counts = Counter(name_key(entry.name) for entry in entries)
        alike = [e for e in entries if counts[name_key(e.name)] > 1 and e.name != e.key]
        if not alike:
            return
        for entry in [entry for entry in alike if not entry.is_level] or alike:
            label = f" ({'built in' if entry.is_level else entry.key})"
            entry.name = entry.key if entry.name.endswith(label) else entry.name + label
