"""Recognising the program among a folder's files, and how to build and run it."""

import os
import re
import shlex
import shutil
import sys
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from battleship.arena.bots.sources import HEADERS, speaks_the_protocol, text_of, without_tests
from battleship.core.errors import Malformed
from battleship.core.text import printable

Words = tuple[str, ...]
_USUAL_NAMES = ("bot", "main", "index", "__main__")
_SAY_HOW = 'say how to start the bot, with run = "..." in bot.toml'
_C_MAIN = r"\b(int|void|auto|signed)\s+main\s*\(|^main\s*\("
# Whatever a Makefile calls the program, it is the one new file that can be run.
_MAKE = (
    "touch .before && make -B && made=$(find . -type f -perm -100 -newer .before "
    "! -name '*.[oad]' ! -name '*.so' ! -ipath '*test*') && "
    '[ -f "$made" ] && cp "$made" .made && mv .made bot.out'
)


class NotInstalled(Malformed):
    """The fault is this machine's, and not the author's."""


@dataclass(frozen=True, slots=True)
class Program:
    folder: Path
    main: Path
    """Relative to `folder`, as the other paths are."""
    helpers: Sequence[Path]
    files: Sequence[Path]
    """All of the folder's, of any kind."""

    @property
    def sources(self) -> Words:
        return tuple(map(_word, (self.main, *self.helpers)))

    def having(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]


def _word(path: Path) -> str:
    """With ./ in front, no file's name is taken for an option."""
    return f"./{path.as_posix()}"


@dataclass(frozen=True, slots=True)
class Language:
    name: str
    suffixes: Words
    needs: str
    """A program that must be installed."""
    main: str
    """A pattern that only a file which can be started is likely to have."""
    commands: Callable[[Program], tuple[Words, Words]]
    """To build it and to run it."""

    @property
    def is_script(self) -> bool:
        return self.commands in (_python, _javascript)


def imports_its_package(script: Path) -> bool:
    """Whether it works only as a module of the folder that it is in."""
    if script.suffix != ".py":
        return False
    package = script.parent.name
    own = "" if script.with_name(f"{package}.py").exists() else rf"|{re.escape(package)}\b"
    pattern = re.compile(rf"^\s*(from|import)\s+(\.{own})", re.MULTILINE)
    return bool(pattern.search(text_of(script)))


def _python(program: Program) -> tuple[Words, Words]:
    if program.main.parent.name and imports_its_package(program.folder / program.main):
        return (), (sys.executable, "-m", ".".join(program.main.with_suffix("").parts))
    return (), (sys.executable, program.sources[0])


def _javascript(program: Program) -> tuple[Words, Words]:
    return (), ("node", program.sources[0])


def _java(program: Program) -> tuple[Words, Words]:
    source, name = text_of(program.folder / program.main), program.main.stem
    classes = re.findall(r"^(?:\w+\s+)*?class\s+(\w+)", source, re.MULTILINE)
    if classes and name not in classes:
        name = classes[0]
    if package := re.search(r"^\s*package\s+([\w.]+)", source, re.MULTILINE):
        name = f"{package[1]}.{name}"
    resources = sorted(
        {up for path in program.files for up in path.parents if up.name == "resources"}
    )
    path = os.pathsep.join(["classes", *map(_word, resources + program.having(".jar"))])
    build = ("javac", "-encoding", "UTF-8", "-cp", path, "-d", "classes", *program.sources)
    # Left to itself, Java lets garbage grow with the size of the machine.
    return build, ("java", "-XX:+UseSerialGC", "-Xms32m", "-cp", path, name)


def _c(program: Program) -> tuple[Words, Words]:
    return _compiled(program, "gcc")


def _cpp(program: Program) -> tuple[Words, Words]:
    return _compiled(program, "g++", "-std=gnu++20")


def _compiled(program: Program, *compiler: str) -> tuple[Words, Words]:
    """A Makefile may name a compiler or options that only its author's machine has."""
    folders = sorted({up for header in program.having(*HEADERS) for up in header.parents})
    includes = (word for folder in folders for word in ("-idirafter", _word(folder)))
    whole = "".join(text_of(program.folder / path) for path in (program.main, *program.helpers))
    apart = [_word(path) for path in program.helpers if f'{path.name}"' not in whole]
    build = (*compiler, "-O2", "-pthread", *includes, "-o", "bot.out", program.sources[0], *apart)
    build += ("-lm",)
    if os.name != "nt" and any(str(path) in ("Makefile", "makefile") for path in program.files):
        build = "/bin/sh", "-c", f"{_MAKE} || {shlex.join(build)}"
    return build, ("./bot.out",)


def _rust(program: Program) -> tuple[Words, Words]:
    if Path("Cargo.toml") not in program.files:
        return ("rustc", "-O", "--edition=2021", "-o", "bot.out", program.sources[0]), (
            "./bot.out",
        )
    try:
        manifest = tomllib.loads(text_of(program.folder / "Cargo.toml"))
        named = {each.get("path", "src/main.rs"): each["name"] for each in manifest.get("bin", [])}
        usual = (
            program.main.stem if program.main.parent.name == "bin" else manifest["package"]["name"]
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Malformed(f"Cargo.toml does not name its program: {_SAY_HOW}") from None
    name = printable(str(named.get(program.main.as_posix(), usual)))
    build = "cargo", "build", "--release", "--offline", "--target-dir=target", f"--bin={name}"
    return build, (f"./target/release/{name}",)


LANGUAGES = (
    Language("Python", (".py",), sys.executable, r"__name__\s*==\s*.__main__|^run_bot\(", _python),
    Language("JavaScript", (".js", ".mjs", ".cjs"), "node", r"require\.main", _javascript),
    Language("Java", (".java",), "javac", r"\bvoid\s+main\s*\(", _java),
    Language("C", (".c",), "gcc", _C_MAIN, _c),
    Language("C++", (".cpp", ".cc", ".cxx", ".c++"), "g++", _C_MAIN, _cpp),
    Language("Rust", (".rs",), "rustc", r"\bfn\s+main\s*\(", _rust),
)


def recognise(folder: Path, files: Sequence[Path]) -> tuple[Language, Program]:
    """The one program in these files, or `Malformed`."""
    if not files:
        raise Malformed("there is no program in the folder")
    code = without_tests(folder, files)
    found = {
        language: sources
        for language in LANGUAGES
        if (sources := [path for path in code if path.suffix.lower() in language.suffixes])
    }
    if not found:
        *others, last = (language.name for language in LANGUAGES)
        program = f"{', '.join(others)} or {last} program"
        raise Malformed(f"there is no {program}, only {_listed(files)}: {_SAY_HOW}")
    playing = {path for path in code if speaks_the_protocol(folder / path)}
    # A script that draws the report's charts is no rival to the bot.
    found = {key: paths for key, paths in found.items() if playing.intersection(paths)} or found
    if len(found) > 1:
        names = " and ".join(language.name for language in found)
        raise Malformed(f"there are files in {names}: {_SAY_HOW}")
    [(language, sources)] = found.items()
    if not shutil.which(language.needs):
        raise NotInstalled(f"it is in {language.name}, and this machine has no {language.needs}")
    pattern = re.compile(language.main, re.MULTILINE)
    mains = [path for path in sources if pattern.search(text_of(folder / path))]
    named = [path for path in sources if path.stem.lower() in _USUAL_NAMES]
    both = [path for path in named if path in mains]
    players = [path for path in mains or sources if path in playing]
    # A script can be started without any sign of that, so its name counts for more.
    for choices in (sources, both, named if language.is_script else [], mains, players):
        if len(choices) == 1:
            helpers = [path for path in sources if path not in (*mains, *choices)]
            return language, Program(folder, choices[0], helpers, files)
    raise Malformed(f"any of {_listed(mains or sources)} could be the bot: {_SAY_HOW}")


def _listed(files: Sequence[Path]) -> str:
    return printable(", ".join(path.as_posix() for path in files[:5])) + ", ..." * (len(files) > 5)
