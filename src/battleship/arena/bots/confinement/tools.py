"""Where this machine keeps the languages' tools, which are all that a confined bot may read."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import battleship

_PACKAGE = Path(battleship.__file__).parent
_CLIENT = "__init__.py", "__pycache__", "_[a-z]*.py", "client", "core", "protocol", "text"
"""What `run_bot` needs of this package. The levels and the commands are not among it."""

_SYSTEM = Path("/"), Path("/usr"), Path("/usr/local")
# Never a whole installation: people keep their own work in /usr/src, or beside a pyvenv.cfg.
_PARTS = "bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "*-linux-gnu"
_OWN_PARTS = {"python": ("pyvenv.cfg",), "javac": ("conf",), "go": ("go.env", "pkg", "src")}
_SETTINGS = "alternatives", "ld.so.*", "java", "java-*", "crypto-policies", "mono", "php", "R"

_PROGRAMS = "node", "javac", "java", "gcc", "g++", "clang", "make", "rustc", "go"
"""These are found wherever the organiser's PATH has them. Others must be the system's."""
_WHERE = {
    "node": ("-p", "path.resolve(process.execPath, '../..')"),
    "rustc": ("--print", "sysroot"),
    "go": ("env", "GOROOT"),
}
"""How to ask for the installation, where PATH often has only a version manager's stand-in."""


@dataclass(frozen=True, slots=True)
class Tools:
    paths: list[Path]
    """Files and folders to show."""
    installs: list[Path]
    """Every install of this package among them, to be hidden."""
    client: list[Path]
    """What is then shown of ours."""
    variables: dict[str, str]


def find_tools() -> Tools:
    python = Path(sys.executable)
    programs = {name: path for name in _PROGRAMS if (path := _find(name))}
    homes = [(Path(prefix), "python") for prefix in (sys.prefix, sys.base_prefix)]
    homes += [(path.parent.parent, name) for name, path in programs.items() if _is_in_bin(path)]
    libraries = [Path(folder) for folder in site.getsitepackages()]
    own_libraries = [Path(site.getusersitepackages())] if site.ENABLE_USER_SITE else []

    paths = [python, *programs.values(), *libraries, *own_libraries]
    paths += _matching(Path("/etc"), _SETTINGS)
    for home in _SYSTEM:
        paths += _matching(home, _PARTS)
    for home, name in homes:
        if not _is_shared(home):
            paths += _matching(home, _PARTS + _OWN_PARTS.get(name, ()))
        elif name == "python":
            paths += home.glob("lib*/*python*")

    installs = [_PACKAGE, *(folder / "battleship" for folder in libraries + own_libraries)]
    for home in {*_SYSTEM, *(home for home, _ in homes)}:
        installs += home.glob("lib*/python*/*-packages/battleship")
    imports = [folder for folder in (_PACKAGE.parent, *own_libraries) if folder not in libraries]
    commands = [path.parent for path in (python, *programs.values())]
    system_commands = [home / "bin" for home in reversed(_SYSTEM)]
    # The system's come last, or its node would be taken for the one that the organiser has chosen.
    commands = [folder for folder in commands if folder not in system_commands] + system_commands
    variables = {"PATH": _joined(commands), "PYTHONPATH": _joined(imports)}
    return Tools(paths, installs, list(_matching(_PACKAGE, _CLIENT)), variables)


def _find(name: str) -> Path | None:
    if not (found := shutil.which(name)):
        return None
    if name not in _WHERE:
        return Path(found).resolve()
    asked = subprocess.run(
        [Path(found).absolute(), *_WHERE[name]],
        cwd="/",
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    program = Path(os.fsdecode(asked.stdout).strip(), "bin", name)
    return program if program.is_absolute() and program.is_file() else Path(found).resolve()


def _is_in_bin(program: Path) -> bool:
    return program.parent.name == "bin"


def _is_shared(home: Path) -> bool:
    """Whether it has more in it than one tool, as the home of `~/bin/node` has."""
    return home in _SYSTEM or (Path.home() / ".local").resolve().is_relative_to(home.resolve())


def _matching(folder: Path, patterns: tuple[str, ...]) -> Iterator[Path]:
    return (path for pattern in patterns for path in folder.glob(pattern))


def _joined(folders: list[Path]) -> str:
    return os.pathsep.join(map(str, dict.fromkeys(folders)))
