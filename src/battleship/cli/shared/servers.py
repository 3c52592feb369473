"""The options that say which server to talk to."""

import ssl
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from battleship.client.address import Address
from battleship.core.errors import Malformed
from battleship.core.text import printable

_Function = TypeVar("_Function", bound=Callable[..., None])


def _address(ctx: click.Context, param: click.Parameter, text: str | None) -> Address | None:
    try:
        return None if text is None else Address.parse(text)
    except Malformed as error:
        raise click.BadParameter(str(error)) from None


def _trusting(ctx: click.Context, param: click.Parameter, ca: Path | None) -> ssl.SSLContext | None:
    try:
        return None if ca is None else ssl.create_default_context(cafile=ca)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise click.BadParameter(printable(f"cannot use {ca}: {cause}")) from None


def server_options(function: _Function) -> _Function:
    """Gives the command `server: Address | None`, `tls: ssl.SSLContext | None` and `password`."""
    click.option(
        "--password",
        metavar="TEXT",
        envvar="BATTLESHIP_PASSWORD",
        help="The club's password, if the server has one and it is not saved here yet.",
    )(function)
    click.option(
        "--tls-ca",
        "tls",
        type=Path,
        metavar="FILE",
        callback=_trusting,
        help="Trust this certificate for a tls:// server, in place of the system's.",
    )(function)
    return click.option(
        "--server",
        metavar="HOST[:PORT]",
        callback=_address,
        help="The server's text port; put tls:// first if it uses TLS.",
    )(function)
