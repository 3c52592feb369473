"""A bot that comes as a folder. The folder is only ever read: the bot runs in a copy."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from battleship.arena.bots.archives import (
    MOST_FILES,
    MOST_MEGABYTES,
    TOO_LARGE,
    Unpacker,
    archive_stem,
)
from battleship.arena.bots.bot_toml import FILE_NAMES, BotToml, read_bot_toml
from battleship.arena.bots.languages import imports_its_package, recognise
from battleship.arena.bots.litter import is_litter
from battleship.arena.bots.repairs import repair
from battleship.arena.bots.sources import (
    is_source,
    speaks_the_protocol,
    talks_on_stdio,
    text_of,
    without_tests,
)
from battleship.arena.bots.specs import Command
from battleship.core.errors import Malformed
from battleship.core.text import printable

MOST_NESTED_ARCHIVES = 3
_LIBRARIES = {"node_modules", "venv", "vendor"}
_PROJECT_FILES = {"makefile", "cargo.toml", "package.json", "pom.xml", "build.gradle"}


def read_folder(folder: Path, name: str = "") -> Command:
    """The bot, under the name in its `bot.toml`, or `name`, or the folder's. Raises `Malformed`."""
    with _reading():
        root = _root_of(folder)
        files = _own_files(root)
        found = [path for path in files if str(path).lower() in FILE_NAMES]
        settings = read_bot_toml(root / found[0]) if found else BotToml()
        build, run, stdio = settings.build, settings.run, settings.stdio
        code = without_tests(root, files)
        if not run:
            with _mentioning([path for path in _contents(root) if _leads_out(root, path)]):
                language, program = recognise(root, [path for path in files if path not in found])
            usual_build, run = language.commands(program)
            if build and usual_build:
                raise Malformed("bot.toml has build, so it needs run too")
            build, code = build or usual_build, [program.main, *program.helpers]
        if stdio is None:
            stdio = talks_on_stdio([*settings.run, *(text_of(root / path) for path in code)])
    run = run if stdio or settings.run else (*run, "{port}")
    name = settings.name or name or printable(Path(os.path.abspath(folder)).name)  # noqa: PTH100
    return Command(name, run, stdio, build, source=root)


def sources_of(bot: Command) -> list[Path]:
    assert bot.source is not None
    return [bot.source / path for path in without_tests(bot.source, _own_files(bot.source))]


def opened(folder: Path, scratch: Path) -> Path:
    """The folder, or if its program is packed, a copy at `scratch` with the archives opened.

    An archive beside a bot is that bot's data. Raises `Malformed`, or `OSError` for the
    disk.
    """
    unpacker, done = Unpacker(), set[Path]()
    for depth in count():
        with _reading():
            files = _own_files(folder)
        packed = {path: archive_stem(path.name) for path in files if path not in done}
        stems = {path: stem for path, stem in packed.items() if stem is not None}
        if not stems or _has_a_bot(folder, files):
            break
        if depth == MOST_NESTED_ARCHIVES:
            raise Malformed(f"it has archives inside archives, more than {depth} deep")
        if not depth:
            copy_folder(folder, folder := scratch)
        for path, stem in stems.items():
            own_folder = f"{stem}.unpacked" if len(stems) > 1 else ""
            aside = (folder / path).rename(folder / f".{depth}-{path.name[-100:]}")
            unpacker.unpack(aside, folder / path.parent / own_folder, path.name)
            if not (folder / path).exists():  # it may have held another of its own name
                aside.rename(folder / path)
                done.add(path)
    return folder


def _has_a_bot(folder: Path, files: list[Path]) -> bool:
    """A script that draws the report's charts is none."""
    return any(
        path.stem.lower() == "bot" or speaks_the_protocol(folder / path)
        for path in filter(is_source, files)
    )


def fingerprint(folder: Path, leave_out: Callable[[str], object] = is_litter) -> str:
    """Changes when a file's name or contents do, but not its date. Raises `Malformed`."""
    digest = hashlib.sha256()
    with _reading():
        for relative in _contents(folder, leave_out):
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


def working_copy(bot: Command, folder: Path) -> Command:
    """The same bot, ready to be built in `folder`. Raises `Malformed`, or `OSError`."""
    assert bot.source is not None
    copy_folder(bot.source, folder)
    repair(folder, _own_files(folder))
    return replace(bot, folder=folder)


def remove_copy(copy: Path) -> None:
    """Whatever a bot has left there: locked folders, any depth of them, and links.

    `rmtree` fails at the first two, and before Python 3.11.8 `TemporaryDirectory` changes the
    permissions of what a link leads to.
    """
    if copy.is_symlink() or not copy.is_dir():
        copy.unlink()
        return
    copy.chmod(0o700)
    # Nothing is created, since this is how a full disk gets its room back.
    trash = copy.rename(copy.with_name(mark := f".{secrets.token_hex(8)}"))
    folders, names = [trash], (f"{mark}-{number}" for number in count())
    with suppress(OSError):  # such as a file of a --wrap's other user: it is out of the way
        while folders:
            for path in list((folder := folders.pop()).iterdir()):
                if path.is_symlink() or not path.is_dir():
                    path.unlink()
                else:
                    path.chmod(0o700)
                    folders.append(path.rename(trash / next(names)))
            if folder != trash:
                folder.rmdir()
        trash.rmdir()


def _root_of(folder: Path) -> Path:
    """Where its author would start it: a zip file or a report often lies a folder further up."""
    files = _own_files(folder)
    code = without_tests(folder, files)
    players = [path for path in code if speaks_the_protocol(folder / path)]
    if (home := _home_of(FILE_NAMES, files)) and not any(len(p.parts) == 1 for p in players):
        return folder / home
    if (home := _home_of(_PROJECT_FILES, files)) and all(
        home in p.parents for p in players or code
    ):
        return folder / home
    code = code or files
    while len({path.parts[0] for path in code}) == 1 and len(code[0].parts) > 1:
        if not _stands_alone(folder, name := code[0].parts[0], code, files):
            break
        folder /= name
        code, files = (
            [path.relative_to(name) for path in paths if path.parts[0] == name]
            for paths in (code, files)
        )
    return folder


def _home_of(names: Collection[str], files: list[Path]) -> Path | None:
    """The outermost folder with a file of one of these names, if there is just one."""
    homes = {path.parent for path in files if path.name.lower() in names}
    outermost = [home for home in homes if homes.isdisjoint(home.parents)]
    return outermost[0] if len(outermost) == 1 else None


def _stands_alone(folder: Path, name: str, code: list[Path], files: list[Path]) -> bool:
    """Whether the sub-folder that has all the code needs nothing of `folder`."""
    beside = [path for path in files if path.parts[0] != name]
    words = {f'"{name}/', f"'{name}/", *(path.name for path in beside)}
    texts = (text_of(folder / path) for path in code if is_source(path))
    return not (
        any(word in text for text in texts for word in words)
        or any(imports_its_package(folder / path) for path in code if len(path.parts) == 2)
        or any(path.suffix == ".jar" or "resources" in path.parts for path in beside)
        or (folder / "node_modules").is_dir()
    )


def _own_files(root: Path) -> list[Path]:
    """Without what is hidden, other people's libraries, and links that lead out."""
    contents = _contents(root)
    foreign = {path.parent for path in contents if path.name in ("pyvenv.cfg", "CACHEDIR.TAG")}
    return [
        path
        for path in contents
        if not any(part.startswith(".") or part in _LIBRARIES for part in path.parts)
        and foreign.isdisjoint(path.parents[:-1])
        and not _leads_out(root, path)
        and (root / path).is_file()
    ]


def _contents(root: Path, leave_out: Callable[[str], object] = is_litter) -> list[Path]:
    """Relative paths in a fixed order, each folder before what is in it."""
    found: list[Path] = []
    folders, size = [root], 0
    while folders:
        for path in sorted(folders.pop().iterdir()):
            if leave_out((relative := path.relative_to(root)).as_posix()):
                continue
            found.append(relative)
            size += path.lstat().st_size
            if len(found) > MOST_FILES or size > MOST_MEGABYTES << 20:
                raise Malformed(TOO_LARGE)
            if path.is_dir() and not path.is_symlink():
                folders.append(path)
    return found


def _leads_out(root: Path, relative: Path) -> bool:
    """Whether it is a link to what was not handed in, such as a classmate's bot."""
    if not (root / relative).is_symlink():
        return False
    end, root = _real(root / relative), _real(root)
    return not end.is_relative_to(root) or is_litter(end.relative_to(root).as_posix())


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
        raise type(error)(f"{link} is a link that leads out of the folder, and {error}") from None


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Malformed(printable(f"cannot read {error.filename}: {error.strerror}")) from None
