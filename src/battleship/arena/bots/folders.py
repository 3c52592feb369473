"""A bot that comes as a folder. The folder is only ever read: the bot runs in a copy."""

import hashlib
import os
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from battleship.arena.bots.bot_toml import FILE_NAMES, BotToml, read_bot_toml
from battleship.arena.bots.languages import recognise
from battleship.arena.bots.specs import Bot, Command
from battleship.core.boardfile.spelling import NotText, decode
from battleship.core.errors import Malformed
from battleship.core.text import printable

MOST_FILES, MOST_MEGABYTES = 20_000, 500
# What editors and operating systems leave behind. It is not copied, and is no resubmission.
_LITTER = {".git", ".idea", ".vscode", "__pycache__", "__MACOSX"}
_LITTER |= {".DS_Store", "Thumbs.db", "desktop.ini"}
_LIBRARIES = {"node_modules", "venv"}


def is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith("._")


def read_folder(folder: Path) -> Command:
    """The bot, with its name as its author wrote it. Raises `Malformed`."""
    with _reading():
        root = _root_of(folder)
        own = [path for path in _contents(root) if _is_own_work(path)]
        strays = {path for path in own if _leads_out(root, path)}
        files = [path for path in own if path not in strays and (root / path).is_file()]
        found = [path for path in files if str(path).lower() in FILE_NAMES]
        settings = read_bot_toml(root / found[0]) if found else BotToml()
        build, run = settings.build, settings.run
        if not run:
            with _mentioning(strays):
                usual_build, run = recognise(root, [path for path in files if path not in found])
            if build and usual_build:
                raise Malformed("bot.toml has build, so it needs run too")
            build, run = build or usual_build, run if settings.stdio else (*run, "{port}")
    name = settings.name or printable(Path(os.path.abspath(folder)).name)  # noqa: PTH100 (no links)
    return Command(name, run, settings.stdio, build, source=root)


def fingerprint(folder: Path) -> str:
    """Changes when a file's name or contents do, but not its date. Raises `Malformed`."""
    digest = hashlib.sha256()
    with _reading():
        for relative in _contents(folder):
            digest.update(os.fsencode(relative.as_posix()) + b"\0")
            if (path := folder / relative).is_symlink():
                digest.update(os.fsencode(path.readlink()) + b"\0")
            elif path.is_file():
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def copy_folder(source: Path, copy: Path) -> None:
    """In place of any earlier copy. A link that leads out is left out. Raises `Malformed`."""
    with _reading():
        contents = _contents(source)
    if copy.exists():
        remove_copy(copy)
    copy.mkdir(parents=True)
    for relative in contents:
        original, target = source / relative, copy / relative
        if original.is_symlink():
            if not _leads_out(source, relative):
                target.symlink_to(os.path.relpath(_real(original), _real(original.parent)))
        elif original.is_dir():
            target.mkdir()
        elif original.is_file():
            shutil.copyfile(original, target)
            target.chmod(0o755)  # a zip file or an upload forgets which were programs
            if target.suffix == ".java":
                _save_as_utf8(target)


def _save_as_utf8(source: Path) -> None:
    """javac refuses a byte order mark, and a Windows accent even in a comment."""
    with suppress(NotText):  # the build log will say where
        source.write_text(decode(source.read_bytes()), "utf-8")


def remove_copy(copy: Path) -> None:
    """Whatever a bot has left there: locked folders, any depth of them, and links.

    `rmtree` fails at the first two, and before Python 3.11.8 `TemporaryDirectory` changes the
    permissions of what a link leads to.
    """
    trash, names = Path(mkdtemp(dir=copy.parent)), map(str, count())
    folders: list[Path] = []

    def throw_away(path: Path) -> None:
        if path.is_symlink() or not path.is_dir():
            path.unlink()
        else:
            path.chmod(0o700)
            folders.append(path.rename(trash / next(names)))

    throw_away(copy)
    with suppress(OSError):  # such as a file of a --wrap's other user: it is out of the way
        while folders:
            for path in list((folder := folders.pop()).iterdir()):
                throw_away(path)
            folder.rmdir()
        trash.rmdir()


@contextmanager
def temporary_copies(bots: Sequence[Bot]) -> Iterator[list[Bot]]:
    """The same bots, with a `folder` to run in for each that has a `source`."""
    with TemporaryDirectory(prefix="battleship-", ignore_cleanup_errors=True) as scratch:
        copies = list(bots)
        for number, bot in enumerate(bots):
            if isinstance(bot, Command) and bot.source:
                with _reading():
                    copy_folder(bot.source, folder := Path(scratch, bot.name))
                copies[number] = replace(bot, folder=folder)
        yield copies


def _root_of(folder: Path) -> Path:
    """Unpacking a zip file often leaves one folder inside another."""
    while True:
        match [path for path in folder.iterdir() if not is_litter(path.name)]:
            case [inner] if inner.is_dir() and not inner.is_symlink():
                folder = inner
            case _:
                return folder


def _contents(root: Path) -> list[Path]:
    """Relative paths in a fixed order, each folder before what is in it."""
    found: list[Path] = []
    folders, size = [root], 0
    while folders:
        for path in sorted(folders.pop().iterdir()):
            if is_litter(path.name):
                continue
            found.append(path.relative_to(root))
            size += path.lstat().st_size
            if len(found) > MOST_FILES or size > MOST_MEGABYTES << 20:
                raise Malformed(f"it has more than {MOST_FILES:,} files or {MOST_MEGABYTES} MB")
            if path.is_dir() and not path.is_symlink():
                folders.append(path)
    return found


def _leads_out(root: Path, relative: Path) -> bool:
    """Whether it is a link to what was not handed in, such as a classmate's bot."""
    if not (root / relative).is_symlink():
        return False
    end, root = _real(root / relative), _real(root)
    return not end.is_relative_to(root) or any(map(is_litter, end.relative_to(root).parts))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises if links go round in a circle


@contextmanager
def _mentioning(strays: Collection[Path]) -> Iterator[None]:
    try:
        yield
    except Malformed as error:
        if not strays:
            raise
        link = printable(min(strays).as_posix())
        raise Malformed(f"{link} is a link that leads out of the folder, and {error}") from None


def _is_own_work(path: Path) -> bool:
    return not any(part.startswith(".") or part in _LIBRARIES for part in path.parts)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Malformed(printable(f"cannot read {error.filename}: {error.strerror}")) from None
