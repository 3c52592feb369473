"""Printing that no terminal's encoding, and no full disk, turns into a traceback."""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any, TextIO

import click

_GOOD_NEWS = ("DONE", "Passed")


def encoding_of(stream: Any) -> str:
    return getattr(stream, "encoding", None) or "utf-8"


def wants_colour(stream: TextIO | None) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return stream is not None and stream.isatty()


def say(text: str | bytes, *, err: bool = False) -> None:
    """Print a line with escapes for what the terminal's encoding lacks, or bytes as they are."""
    stream = sys.stderr if err else sys.stdout
    if isinstance(text, str):
        encoding = encoding_of(stream)
        text = f"{text}\n".encode(encoding, "backslashreplace").decode(encoding)
    try:
        click.echo(text, nl=False, err=err)
    except BrokenPipeError:
        raise  # click ends the command quietly
    except OSError as error:
        # Or Python would try the same write again as it exits, and complain in its own words.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise click.ClickException(f"cannot write the output: {error.strerror}") from None


def print_json(document: object) -> None:
    say(json.dumps(document, indent=2))


def print_table(lines: Sequence[str]) -> None:
    heading = click.style(lines[0], bold=True) if wants_colour(sys.stdout) else lines[0]
    say("\n".join([heading, *lines[1:]]))


def verdict(word: str, message: object, *, err: bool = False) -> None:
    """Print `Passed: message` and its like."""
    label = f"{word}:"
    if wants_colour(sys.stderr if err else sys.stdout):
        label = click.style(label, fg="green" if word in _GOOD_NEWS else "red", bold=True)
    say(f"{label} {message}", err=err)
