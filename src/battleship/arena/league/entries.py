"""Who is in a league: each submission, and any built-in levels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from battleship.arena.bots.folders import fingerprint, opened, read_folder, remove_copy, sources_of
from battleship.arena.bots.languages import NotInstalled
from battleship.arena.bots.sources import signature
from battleship.arena.bots.specs import BuiltIn, Command
from battleship.arena.contests.contest import Json
from battleship.arena.league.submissions import Author, Submission
from battleship.core.errors import Malformed
from battleship.core.text import printable
from battleship.protocol.names import name_key

_LEVEL = "/"
"""Begins the key of a level, as it can begin no folder's name."""


@dataclass(frozen=True, slots=True)
class Checked:
    """How an entry did in one case of `battleship check`."""

    title: str
    passed: bool | None
    """None if it was not tried."""
    fault: Json | None = None


@dataclass(slots=True)
class Entry:
    key: str
    """What it is known by from run to run, such as its folder's name."""
    name: str
    """As the standings show it."""
    bot: Command | BuiltIn | None = None
    """None if its files cannot be understood."""
    author: Author | None = None
    """None for a level."""
    handed_in: Path | None = None
    version: str = ""
    """Changes when it is handed in again. Empty if its files cannot be read."""
    signature: str = ""
    """Shared with any entry that is the same program."""
    player: str = ""
    """The one word that names it in saved games, and names its page and its copy."""
    built: bool = False
    build_log: str = ""
    withdrawn: str | None = None
    """Why it is out of the standings, as a sentence without its capital and full stop."""
    stopped: str | None = None
    """Why it shoots at no more fleets. Those that are left count as forfeited."""
    checks: list[Checked] = field(default_factory=list)

    @property
    def is_level(self) -> bool:
        return self.author is None

    @property
    def student(self) -> str:
        """Its author's name, which no `bot.toml` can change where the download gives it."""
        given = printable(self.author.name) if self.author else ""
        return given or (self.bot.name if self.bot else self.key)


def level_entry(level: str) -> Entry:
    return Entry(_LEVEL + level, level, BuiltIn(level, level), player=level)


def read_entries(
    handed_in: Iterable[Submission], levels: Iterable[str], scratch: Path
) -> list[Entry]:
    """What has to be unpacked goes into `scratch`. Raises `OSError` if that fails."""
    entries = [_read(each, scratch / str(number)) for number, each in enumerate(handed_in)]
    entries += map(level_entry, levels)
    _tell_apart(entries)
    return entries


def _read(submission: Submission, scratch: Path) -> Entry:
    key = printable(submission.key)
    entry = Entry(key, printable(submission.author.name) or key, author=submission.author)
    try:
        entry.handed_in = submission.lay_out(scratch / "files")
        entry.version = fingerprint(entry.handed_in)
        entry.bot = read_folder(opened(entry.handed_in, scratch / "opened"), entry.name)
        entry.name, entry.signature = entry.bot.name, signature(sources_of(entry.bot))
    except Malformed as error:
        entry.withdrawn = str(error)
        entry.stopped = None if isinstance(error, NotInstalled) else entry.withdrawn
        if scratch.exists():
            remove_copy(scratch)
    return entry


def _tell_apart(entries: Sequence[Entry]) -> None:
    """A folder's own name is never changed, so no `bot.toml` can take it from its owner."""
    while True:
        counts = Counter(name_key(entry.name) for entry in entries)
        alike = [e for e in entries if counts[name_key(e.name)] > 1 and e.name != e.key]
        if not alike:
            return
        for entry in [entry for entry in alike if not entry.is_level] or alike:
            label = f" ({printable(entry.author.id) if entry.author else 'built in'})"
            entry.name = entry.key if entry.name.endswith(label) else entry.name + label
