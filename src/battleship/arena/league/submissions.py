"""Whose work is where, in a folder or a zip as Moodle, Canvas or GitHub Classroom hands it over."""

import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from io import FileIO
from itertools import takewhile
from pathlib import Path, PurePosixPath

from battleship.arena.bots.archives import Member, Unpacker, archive_stem, members_of
from battleship.arena.bots.litter import is_litter
from battleship.arena.bots.sources import is_source, speaks_the_protocol, text_of
from battleship.core.errors import BattleshipError, Malformed
from battleship.core.text import printable

MOST_ENTRIES, _MOST_NAMED = 300, 10
PAGE = "feedback.html"
# A folder, or with "download in folders" off, the start of each file's name. Moodle 4.1 dropped
# the folder's last underscore. A group's default has no number.
_MOODLE = re.compile(
    r"(?P<key>(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_(?P<kind>[a-z0-9]+)_?)(?P<file>.*)"
)
_CANVAS = re.compile(
    r"(?P<start>(?:(?P<name>(?!LATE_)[^\s.]+?)_)??(?:LATE_)?(?P<id>\d+|anon_[A-Za-z0-9]+))_"
    r"(?:(?P<upload>\d+)_(?P<file>.+)|text\.html|link\.html)"
)
_CLASSROOM = "-submissions"
# Canvas numbers a file whose name the student has used before, and so does a browser.
_NUMBER = re.compile(r"(?<=.)(-\d{1,2}| ?\(\d+\))+(?=(\.[A-Za-z]\w*)*$)")

Item = Path | list[Member]
"""A folder on the disk, or files with their paths from the top of the download."""


@dataclass(frozen=True, slots=True)
class Author:
    id: str
    """As the grade sheet has it."""
    name: str
    """Empty where only a folder's name is known."""
    page: str
    """Where the upload of feedback expects their page."""


@dataclass(slots=True)
class Submission:
    key: str
    author: Author
    folder: Path | None = None
    files: list[Member] = field(default_factory=list)
    """If it has no folder yet."""
    numbered: bool = False
    """Whether its files' names may have been given numbers."""
    uploads: list[str] = field(default_factory=list)
    """The names of its files from Canvas, oldest first."""

    def lay_out(self, scratch: Path) -> Path:
        """A folder of what was handed in: its own, or else `scratch`. Raises `Malformed`."""
        if self.folder and self.folder.is_symlink():
            raise Malformed("it is a link, and an entry must be a folder of its own")
        if self.folder:
            return self.folder
        Unpacker().write(self.files, scratch)
        _drop_earlier_attempts([scratch / name for name in self.uploads])
        if self.numbered:
            _drop_numbers(scratch)
        return scratch


@contextmanager
def submissions_in(
    path: Path, out: Path, warn: Callable[[str], None]
) -> Iterator[list[Submission]]:
    """Raises `BattleshipError` if there are none, or if the results would go into one."""
    shown = printable(str(path))
    if path.is_dir():
        try:
            found = _sort_out(*_in_folder(path, out.resolve()), warn)
        except OSError as error:
            raise BattleshipError(f"cannot read {shown}: {error.strerror}") from None
        yield _counted(found, shown)
    elif (stem := archive_stem(path.name)) is None:
        raise BattleshipError(f"{shown} is neither a folder nor a zip file")
    else:
        with members_of(path, path.name) as members:
            yield _counted(_sort_out(*_in_archive(stem, members), warn), shown)


def _counted(found: list[Submission], shown: str) -> list[Submission]:
    if not found:
        raise BattleshipError(f"{shown} has no entries: give each a folder or a zip of its own")
    if len(found) > MOST_ENTRIES:
        raise BattleshipError(f"{shown} has {len(found)} entries: the most is {MOST_ENTRIES}")
    return found


def _in_folder(folder: Path, out: Path) -> tuple[str, dict[str, Item]]:
    items: dict[str, Item] = {}
    for path in sorted(folder.iterdir()):
        is_results = path.absolute() == out or os.path.lexists(path / "state" / "league.lock")
        if is_results or is_litter(path.name) or path.name.startswith("."):
            continue
        if path.is_dir() or path.is_symlink():
            items[path.name] = path
        elif path.is_file():
            size = path.stat().st_size
            items[path.name] = [Member(PurePosixPath(path.name), size, partial(FileIO, path))]
    root = folder.resolve()
    if out == root or any(out.is_relative_to(root / name) for name in items):
        shown = printable(str(folder))
        raise BattleshipError(f"--out must be a folder of its own, such as one beside {shown}")
    match list(items.values()):
        case [Path() as inner] if not inner.is_symlink() and _is_a_download(inner):
            return _in_folder(inner, out)
    return root.name, items


def _is_a_download(folder: Path) -> bool:
    names = [path.name for path in folder.iterdir()]
    return _is_from_a_site(names) or folder.name.endswith(_CLASSROOM)


def _is_from_a_site(names: Collection[str]) -> bool:
    """One name, such as `notes_2024_10_a.txt`, can look like Canvas's by chance."""
    like_canvas = sum(bool(_CANVAS.fullmatch(name)) for name in names)
    return 2 * like_canvas > len(names) or any(map(_MOODLE.fullmatch, names))


def _is_named_by_a_site(name: str) -> bool:
    return bool(_MOODLE.fullmatch(name) or _CANVAS.fullmatch(name))


def _in_archive(title: str, members: Sequence[Member]) -> tuple[str, Mapping[str, Item]]:
    items = _grouped(members)
    match list(items.items()):
        case [(name, inner)] if not _is_named_by_a_site(name) and not _is_file(inner):
            below = _grouped(_below(inner))
            if not any(is_source(Path(each)) and not _is_named_by_a_site(each) for each in below):
                return name, below  # the class's folder, and not one student's
    return title, items


def _grouped(members: Sequence[Member]) -> dict[str, list[Member]]:
    items: dict[str, list[Member]] = {}
    for member in sorted(members, key=lambda member: member.path):
        if member.path.parts and not member.path.parts[0].startswith("."):
            items.setdefault(member.path.parts[0], []).append(member)
    return items


def _is_file(item: Item) -> bool:
    return isinstance(item, list) and len(item[0].path.parts) == 1


def _below(members: Sequence[Member]) -> list[Member]:
    return [replace(each, path=PurePosixPath(*each.path.parts[1:])) for each in members]


def _sort_out(
    title: str, items: Mapping[str, Item], warn: Callable[[str], None]
) -> list[Submission]:
    found: dict[str, Submission] = {}
    texts: dict[str, str] = {}
    loose = []
    slug = _assignment(title, items)
    from_a_site = _is_from_a_site(
        [n for n, it in items.items() if _is_file(it) or _MOODLE.match(n)]
    )
    for name, item in sorted(items.items(), key=lambda pair: _upload(pair[0])):
        is_file, file = _is_file(item), name
        if site := _MOODLE.fullmatch(name):
            key, file = site["key"], site["file"] if is_file else ""
            author = Author(site["id"] or "", site["name"], key + "/" * (not is_file) + PAGE)
            is_work = site["kind"] == "file"
        elif is_file and from_a_site and (site := _CANVAS.fullmatch(name)):
            key, file = f"{site['name'] or ''}_{site['id']}".lstrip("_"), site["file"]
            page = f"{site['start']}_{site['upload']}_{PAGE}"
            author, is_work = Author(site["id"], site["name"] or site["id"], page), bool(file)
        else:
            key = archive_stem(name) or "" if is_file else name
            if is_file and (not key or from_a_site or key in items or key in found):
                loose.append(name)
                continue
            login = key.removeprefix(slug) or key
            author, is_work = Author(login, login * (login != key), f"{key}/{PAGE}"), True
        if not is_work:
            texts[author.id] = author.name
            continue
        submission = found.setdefault(key, Submission(key, author, numbered=bool(site)))
        if is_file and site and site.re is _CANVAS:
            submission.uploads.append(file)
        if isinstance(item, Path):
            submission.folder = item
        else:
            submission.files += (
                [replace(item[0], path=PurePosixPath(file))] if is_file else _below(item)
            )
    if loose:
        warn(f"Not entered: {some_of(loose)}. Put any that is a bot into a folder of its own.")
    entered = {each.author.id for each in found.values()}
    if without := [name for number, name in texts.items() if number not in entered]:
        warn(f"Handed in text or a link, and no file: {', '.join(without)}.")
    return sorted(found.values(), key=lambda submission: submission.key)


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)


def _upload(name: str) -> int:
    site = _CANVAS.fullmatch(name)
    return int(site["upload"] or 0) if site else 0


def _assignment(title: str, items: Mapping[str, Item]) -> str:
    """What GitHub Classroom has put before each student's login, if anything."""
    if title.endswith(_CLASSROOM):
        slug = title.removesuffix(_CLASSROOM) + "-"
        if any(name.startswith(slug) for name in items):
            return slug
    clones = [name for name, it in items.items() if isinstance(it, Path) and (it / ".git").exists()]
    words = zip(*(name.split("-")[:-1] for name in clones), strict=False)
    shared = takewhile(lambda alike: len(alike) > 1 and len(set(alike)) == 1, words)
    return "".join(f"{word}-" for word, *_ in shared)


def _drop_earlier_attempts(uploads: Sequence[Path]) -> None:
    """A download that was unpacked over an earlier one has both `bot.py` and `bot-1.py`."""
    latest = {_NUMBER.sub("", path.name): path for path in uploads}
    for path in set(uploads) - set(latest.values()):
        # Any other, such as `book-1.txt` beside `book-2.txt`, may be one of a series.
        is_program = archive_stem(path.name) or (is_source(path) and speaks_the_protocol(path))
        if is_program or (is_source(path) and path.name in latest):
            path.unlink()


def _drop_numbers(folder: Path) -> None:
    """`Bot-1.java` was `Bot.java` at its author's home, unless the code says otherwise."""
    files = [path for path in folder.iterdir() if path.is_file()]
    code = "".join(text_of(path) for path in files if is_source(path))
    plain = {path: _NUMBER.sub("", path.name) for path in files}
    for path, name in plain.items():
        is_alone = list(plain.values()).count(name) == 1 and not (folder / name).exists()
        if is_alone and path.name not in code:
            path.rename(folder / name)
