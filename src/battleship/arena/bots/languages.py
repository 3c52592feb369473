"""Recognising a lone program among a folder's files, and how to build and run it."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from battleship.core.errors import Malformed
from battleship.core.text import printable

Words = tuple[str, ...]
_USUAL_NAMES = ("bot", "main", "index")
_SAY_HOW = 'say how to start the bot, with run = "..." in bot.toml'
_C_MAIN = r"\b(int|void|auto|signed)\s+main\s*\(|^main\s*\("


@dataclass(frozen=True, slots=True)
class Program:
    folder: Path
    main: Path
    """Relative to `folder`, as the helpers are."""
    helpers: Sequence[Path]

    @property
    def sources(self) -> Words:
        # With ./ in front, no file's name is taken for an option.
        return tuple(f"./{path.as_posix()}" for path in (self.main, *self.helpers))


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


def _python(program: Program) -> tuple[Words, Words]:
    return (), (sys.executable, program.sources[0])


def _javascript(program: Program) -> tuple[Words, Words]:
    return (), ("node", program.sources[0])


def _java(program: Program) -> tuple[Words, Words]:
    source, name = _source(program.folder / program.main), program.main.stem
    classes = re.findall(r"^(?:\w+\s+)*?class\s+(\w+)", source, re.MULTILINE)
    if classes and name not in classes:
        name = classes[0]
    if package := re.search(r"^\s*package\s+([\w.]+)", source, re.MULTILINE):
        name = f"{package[1]}.{name}"
    build = ("javac", "-encoding", "UTF-8", "-d", "classes", *program.sources)
    # Left to itself, Java lets garbage grow with the size of the machine.
    return build, ("java", "-XX:+UseSerialGC", "-Xms32m", "-cp", "classes", name)


def _c(program: Program) -> tuple[Words, Words]:
    return ("gcc", "-O2", "-pthread", "-o", "bot.out", *program.sources, "-lm"), ("./bot.out",)


def _cpp(program: Program) -> tuple[Words, Words]:
    options = "-O2", "-std=gnu++20", "-pthread"
    return ("g++", *options, "-o", "bot.out", *program.sources), ("./bot.out",)


LANGUAGES = (
    Language("Python", (".py",), sys.executable, r"__name__\s*==\s*.__main__|^run_bot\(", _python),
    Language("JavaScript", (".js", ".mjs", ".cjs"), "node", r"require\.main", _javascript),
    Language("Java", (".java",), "javac", r"\bvoid\s+main\s*\(", _java),
    Language("C", (".c",), "gcc", _C_MAIN, _c),
    Language("C++", (".cpp", ".cc", ".cxx", ".c++"), "g++", _C_MAIN, _cpp),
)


def recognise(folder: Path, files: Sequence[Path]) -> tuple[Words, Words]:
    """The commands to build and to run the one program in these files, or `Malformed`."""
    if not files:
        raise Malformed("there is no program in the folder")
    found = {
        language: sources
        for language in LANGUAGES
        if (sources := [path for path in files if path.suffix.lower() in language.suffixes])
    }
    if not found:
        *others, last = (language.name for language in LANGUAGES)
        program = f"{', '.join(others)} or {last} program"
        raise Malformed(f"there is no {program}, only {_listed(files)}: {_SAY_HOW}")
    if len(found) > 1:
        names = " and ".join(language.name for language in found)
        raise Malformed(f"there are files in {names}: {_SAY_HOW}")
    [(language, sources)] = found.items()
    if not shutil.which(language.needs):
        raise Malformed(f"it is in {language.name}, and this machine has no {language.needs}")
    return language.commands(_choose_program(folder, sources, language))


def _choose_program(folder: Path, sources: Sequence[Path], language: Language) -> Program:
    pattern = re.compile(language.main, re.MULTILINE)
    mains = [path for path in sources if pattern.search(_source(folder / path))]
    named = [path for path in sources if path.stem.lower() in _USUAL_NAMES]
    both = [path for path in named if path in mains]
    # A script can be started without any sign of that, so its name counts for more.
    for choices in (sources, both, named if language.is_script else [], mains):
        if len(choices) == 1:
            helpers = [path for path in sources if path not in (*mains, *choices)]
            return Program(folder, choices[0], helpers)
    raise Malformed(f"any of {_listed(mains or sources)} could be the bot: {_SAY_HOW}")


def _source(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace")


def _listed(files: Sequence[Path]) -> str:
    return printable(", ".join(path.as_posix() for path in files[:5])) + ", ..." * (len(files) > 5)
