"""What the subcommands of `battleship admin` share."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import wraps
from pathlib import Path
from typing import Any

import click

from battleship.cli.shared.output import say
from battleship.core.text import printable
from battleship.server.settings import load_settings


def on_a_database(job: Callable[..., Coroutine[Any, Any, str]]) -> Callable[..., None]:
    """The job is given the server's settings first, and what it returns is printed."""

    @click.option("--db", metavar="PATH|URL", help="Default: as for battleship serve.")
    @click.option("--config", type=Path, metavar="FILE", help="The server's TOML file.")
    @wraps(job)
    def run(db: str | None, config: Path | None, **arguments: Any) -> None:
        settings = load_settings({"db": db} if db else {}, config)
        say(printable(asyncio.run(job(settings, **arguments))))

    return run
