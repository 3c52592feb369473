"""Unpacking what strangers have packed. Only plain files are written, and only in one folder."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize

from battleship.arena.bots.litter import is_litter
from battleship.core.errors import Malformed
from battleship.core.text import printable, quote

MOST_FILES, MOST_MEGABYTES = 20_000, 500
TOO_LARGE = f"it has more than {MOST_FILES:,} files or {MOST_MEGABYTES} MB"
_MOST_LISTED, _MOST_TAR_MEGABYTES = 500_000, 4000
"""With the litter, which has to be read past."""
_DEEPEST, _LONGEST_NAME = 40, 255
_TARS = ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz"
_UNREADABLE = ".rar", ".7z"
_DAMAGE = zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError


@dataclass(frozen=True, slots=True)
class Member:
    path: PurePosixPath
    size: int
    """Neither kind of archive gives more than it has declared."""
    open: Callable[[], IO[bytes] | None]


def archive_stem(name: str) -> str | None:
    """None if it is not an archive's name."""
    ends = (end for end in (".zip", *_TARS, *_UNREADABLE) if name.lower().endswith(end))
    return next((name[: -len(end)] for end in ends), None)


@contextmanager
def members_of(archive: Path, name: str) -> Iterator[list[Member]]:
    """Its files, without links and litter. Raises `Malformed`."""
    if archive.suffix.lower() in _UNREADABLE:
        raise Malformed(f"{quote(name)} cannot be opened: pack it as a zip file")
    is_tar = name.lower().endswith(_TARS)
    with _reading(name):
        opened = tarfile.open(archive) if is_tar else zipfile.ZipFile(archive)  # noqa: SIM115
    with opened:
        with _reading(name):
            found = list(
                _zipped(opened) if isinstance(opened, zipfile.ZipFile) else _tarred(opened)
            )
        yield [member for member in found if not is_litter(str(member.path))]


def _zipped(archive: zipfile.ZipFile) -> Iterator[Member]:
    if len(archive.infolist()) > _MOST_LISTED:
        raise Malformed(TOO_LARGE)
    for info in archive.infolist():
        name = info.filename
        with suppress(UnicodeError):  # macOS writes UTF-8, and does not say so
            name = name if info.flag_bits & 0x800 else name.encode("cp437").decode()
        if not name.endswith(("/", "\\")) and not stat.S_ISLNK(info.external_attr >> 16):
            yield Member(_path(name), info.file_size, partial(archive.open, info))


def _tarred(archive: tarfile.TarFile) -> Iterator[Member]:
    for number, info in enumerate(archive):
        if number > _MOST_LISTED or info.offset + info.size > _MOST_TAR_MEGABYTES << 20:
            raise Malformed(TOO_LARGE)
        if info.isfile():
            yield Member(_path(info.name), info.size, partial(archive.extractfile, info))


def _path(name: str) -> PurePosixPath:
    """PowerShell writes backslashes, and macOS takes letters and their accents apart."""
    return PurePosixPath(normalize("NFC", name).replace("\\", "/").lstrip("/"))


class Unpacker:
    """The limits hold for all that one of these writes, however many archives it comes from."""

    def __init__(self) -> None:
        self._files = self._bytes = 0

    def unpack(self, archive: Path, folder: Path, name: str = "") -> None:
        with members_of(archive, name or archive.name) as members:
            self.write(members, folder)

    def write(self, members: Sequence[Member], folder: Path) -> None:
        """Raises `Malformed` for what is wrong with them, and `OSError` for the disk."""
        folders = {parent for member in members for parent in member.path.parents[:_DEEPEST]}
        self._files += len(members) + len(folders)
        self._bytes += sum(member.size for member in members)
        if self._files > MOST_FILES or self._bytes > MOST_MEGABYTES << 20:
            raise Malformed(TOO_LARGE)
        folder.mkdir(parents=True, exist_ok=True)
        for member in members:
            parts, shown = member.path.parts, quote(str(member.path), 80)
            target = folder.joinpath(*parts)
            sizes = [len(part.encode(errors="replace")) for part in parts]
            if (
                not parts
                or len(parts) > _DEEPEST
                or max(sizes) > _LONGEST_NAME
                or sum(sizes) > 2000
            ):
                raise Malformed(f"the path {shown} in its archive is empty, too long or too deep")
            if ".." in parts or not target.resolve().is_relative_to(folder.resolve()):
                raise Malformed(f"{shown} in its archive leads out of the folder")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as file:
                    file.writelines(_chunks(member))
            except (FileExistsError, NotADirectoryError, IsADirectoryError):
                raise Malformed(f"{shown} in its archive is both a file and a folder") from None


def _chunks(member: Member) -> Iterator[bytes]:
    with _reading(str(member.path)):
        stream = member.open()
        assert stream is not None
        with stream:
            yield from iter(partial(stream.read, 1 << 20), b"")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except Malformed:
        raise
    except NotImplementedError:
        raise Malformed(f"{quote(name)} is packed in an unusual way: use plain zip") from None
    except RuntimeError:
        raise Malformed(f"{quote(name)} needs a password: pack it without one") from None
    except (*_DAMAGE, OSError) as error:
        cause = printable(getattr(error, "strerror", None) or "it is damaged, or is no archive")
        raise Malformed(f"{quote(name)} cannot be unpacked: {cause}") from None
