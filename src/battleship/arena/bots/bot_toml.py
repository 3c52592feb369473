"""`bot.toml`, in which a bot's folder says how it is built and run."""

import os
import re
import shlex
import tomllib
from dataclasses import dataclass
from pathlib import Path

from battleship.core.boardfile.spelling import NotText, decode
from battleship.core.errors import Malformed
from battleship.core.text import printable, quote

FILE_NAMES = ("bot.toml", "bot.toml.txt")
"""In any letter case. Notepad adds the `.txt`, and Windows hides it."""

_KEYS = ("name", "build", "run", "talks")
_MOST_BYTES = 64 << 10
_LONGEST_NAME = 60
# An author's own environment does not come along, and only Windows has `py`.
_ACTIVATION = re.compile(r"^(source |\. )?\S*(bin|Scripts)/activate\S*\s*(&&|;)\s*")
_OWN_PYTHON = re.compile(
    r"^((\./)?\.?v?env/(bin|Scripts)/python[\d.]*(exe)?|py( -3)?|python\.exe) "
)


@dataclass(frozen=True, slots=True)
class BotToml:
    name: str = ""
    build: tuple[str, ...] = ()
    run: tuple[str, ...] = ()
    stdio: bool | None = None
    """None if it does not say."""


def read_bot_toml(path: Path) -> BotToml:
    """Raises `Malformed` or `OSError`."""
    if path.stat().st_size > _MOST_BYTES:
        raise Malformed(f"bot.toml is larger than {_MOST_BYTES >> 10} KB")
    values = {key.lower(): _as_text(key, value) for key, value in _parse(path.read_bytes()).items()}
    name, talks = " ".join(values.get("name", "").split()), values.get("talks")
    if len(name) > _LONGEST_NAME:
        raise Malformed(f"the name in bot.toml is longer than {_LONGEST_NAME} characters")
    if talks is not None and talks.lower() not in ("socket", "stdio"):
        raise Malformed(f'talks in bot.toml must be "socket" or "stdio", not {quote(talks)}')
    build, run = (_in_a_shell(values.get(key, "")) for key in ("build", "run"))
    return BotToml(printable(name), build, run, talks.lower() == "stdio" if talks else None)


def _parse(data: bytes) -> dict[str, object]:
    try:
        text = decode(data)
        return tomllib.loads(text)
    except NotText as error:
        raise Malformed(f"bot.toml, line {error.line}: {error}") from None
    except RecursionError:
        raise Malformed("bot.toml has too many brackets inside each other") from None
    except ValueError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(number[1]) - 1 if number else -1]
        raise Malformed(
            f"bot.toml cannot be read at {quote(line, 80)}: {_cure(line, error)}"
        ) from None


def _cure(line: str, error: ValueError) -> str:
    if re.search("[\u2018-\u201e\xab\xbb]", line):
        return 'its quotes are curly, and must be straight ones (")'
    if "\\" in line:
        return "write / in place of a backslash"
    if re.match(r"\s*\w+\s*(:|=\s*[^\s\"'\[])", line):
        return 'write each line as key = "value", with the quotes'
    return printable(str(error))


def _as_text(key: str, value: object) -> str:
    if key.lower() not in _KEYS:
        kind = "section" if isinstance(value, dict) else "key"
        raise Malformed(f"bot.toml has no {kind} {quote(key)}: its keys are {', '.join(_KEYS)}")
    if isinstance(value, list) and key.lower() in ("build", "run"):
        value = shlex.join(map(str, value))
    if not isinstance(value, str):
        raise Malformed(f"{key} in bot.toml must be text in quotes")
    if key.lower() != "name" and re.search(r"[\0-\x08\x0b-\x1f]", value):
        # As in ".\bot", where TOML reads \b as a backspace.
        raise Malformed(f"{key} in bot.toml is {quote(value)}: write / in place of a backslash")
    return value.strip()


def _in_a_shell(command: str) -> tuple[str, ...]:
    """So that `javac *.java` and `make && strip bot` work as they do when typed."""
    shell = ("cmd", "/c") if os.name == "nt" else ("/bin/sh", "-c")
    if os.name != "nt":
        command = _OWN_PYTHON.sub("python3 ", _ACTIVATION.sub("", command))
    return (*shell, command) if command else ()
