"""The bubblewrap command that goes before a confined build or bot.

It starts from nothing: an empty root, no variables, and no process or network but its own.
"""

import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from battleship.arena.bots.confinement.tools import Tools, find_tools
from battleship.core.errors import BattleshipError

_ETC = Path(__file__).with_name("etc")
"""Stand-ins for the machine's own lists of users and hosts."""
_APART = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
    *("--uid", "1000", "--gid", "1000", "--hostname", "league", "--die-with-parent"),
)
_VARIABLES = {"HOME": "/tmp", "USER": "bot", "LANG": "C.UTF-8"}


class CannotConfine(BattleshipError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"the entries cannot be confined, so none was run. {cause}\n"
            "Or give --trust to run them unconfined: they can then read, change and delete your "
            "files and each other's, and use the network."
        )

    @classmethod
    def after_trying(cls, log: str) -> "CannotConfine":
        return cls(
            f"A trial run under bubblewrap failed:\n{log}\n"
            "Install bubblewrap 0.8 or later, and let it make user namespaces. Ubuntu needs an "
            "AppArmor profile for that, and most containers forbid it: "
            "see docs/organising/league.md."
        )


def confining_words(
    private: Iterable[Path], megabytes: int, libraries: Path | None = None
) -> tuple[str, ...]:
    """With `{dir}` for the bot's copy. Raises `CannotConfine`.

    The `private` folders are hidden even if they lie among the tools. `/tmp` and `/dev/shm` are
    in memory, and each holds `megabytes`.
    """
    if sys.platform != "linux":
        raise CannotConfine("That takes Linux: use a virtual machine, or WSL 2 on Windows.")
    if not (program := shutil.which("bwrap")):
        raise CannotConfine("Install bubblewrap, as with: sudo apt install bubblewrap")
    tools = find_tools()
    words = [str(Path(program).absolute()), *_APART, "--proc", "/proc", "--dev", "/dev"]
    for scratch in ("/tmp", "/dev/shm"):
        words += "--size", str(min(megabytes << 20, sys.maxsize >> 1)), "--tmpfs", scratch
    mounts, covers = _mounts(tools, private)
    words += *mounts, "--bind", "{dir}", "{dir}", "--chdir", "{dir}"
    variables = _VARIABLES | tools.variables
    if libraries:
        words += "--ro-bind", str(libraries), str(libraries)
        variables["PYTHONPATH"] = f"{libraries}:{variables['PYTHONPATH']}".rstrip(":")
    # /proc too: under an organiser who is root, the kernel's settings could be written there.
    for folder in (*covers, "/proc", "/dev", "/"):
        words += "--remount-ro", str(folder)
    for name, value in variables.items():
        words += ("--setenv", name, value) if value else ()
    return *words, "--"


def _mounts(tools: Tools, private: Iterable[Path]) -> tuple[list[str], list[Path]]:
    """The options, and the folders that they cover with an empty one.

    A folder is shown only under its real name, with the links that lead there. So one cover is
    enough to hide it.
    """
    wanted = [path for path in tools.paths if path.exists()]
    shown = _outermost({path.resolve() for path in wanted})
    words: list[str | Path] = []
    for path in shown:
        words += "--ro-bind", path, path
    for link in sorted({link for path in wanted + tools.client for link in _links_to(path)}):
        if not _is_within(link, shown):
            words += "--symlink", link.readlink(), link
    hidden = {path.resolve() for path in (*tools.installs, *private) if path.is_dir()}
    covers = _outermost({path for path in hidden if _is_within(path, shown)})
    for path in covers:
        words += "--tmpfs", path
    for path in tools.client:
        words += "--ro-bind", path, path.parent.resolve() / path.name
    for path in sorted(_ETC.iterdir()):
        words += "--ro-bind", path, f"/etc/{path.name}"
    return list(map(str, words)), covers


def _links_to(path: Path) -> Iterator[Path]:
    """Those that are followed on the way to something that exists."""
    for step in (path, *path.parents):
        if step.is_symlink():
            folder = step.parent.resolve()
            yield folder / step.name
            yield from _links_to(folder / step.readlink())


def _outermost(paths: Collection[Path]) -> list[Path]:
    return sorted(path for path in paths if not _is_within(path.parent, paths))


def _is_within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) for folder in folders)
