"""`battleship serve`."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from battleship import __version__, _defaults
from battleship.cli.shared.output import say
from battleship.core.text import printable
from battleship.server import process
from battleship.server.address import bracketed, local_host, local_url, public_host, public_url
from battleship.server.server import Server
from battleship.server.settings import Settings, load_settings

_Function = TypeVar("_Function", bound=Callable[..., None])


def _an_option_for_each_setting(function: _Function) -> _Function:
    for name, field in reversed(Settings.model_fields.items()):
        if field.description:
            default = f"  [default: {field.default}]" if field.default else ""
            flag = f"--{name.replace('_', '-')}"
            click.option(flag, metavar=field.title, help=field.description + default)(function)
    return function


@click.command("serve")
@click.option("--config", type=Path, metavar="FILE", help="A TOML file of settings and presets.")
@_an_option_for_each_setting
def command(config: Path | None, **options: str | None) -> None:
    """Run a server: one lobby for browsers, terminals and bots.

    Every option is also a variable (BATTLESHIP_RAW_PORT) and a key of the TOML file (raw_port).
    """
    given = {name: value for name, value in options.items() if value is not None}
    process.serve(load_settings(given, config), _say_how_to_connect)


def _say_how_to_connect(server: Server) -> None:
    settings, ports = server.settings, server.ports
    tls = settings.tls_cert is not None
    host = local_host(settings)
    in_url = bracketed(host)
    lines = [f"Battleship {__version__} is listening on {settings.host}. Ctrl-C stops it."]
    if "web" in ports:
        here, url = local_url(settings, ports["web"]), public_url(settings, ports["web"])
        lines.append(f"  browser   {here}")
        if url != here:
            lines.append(f"  friends   {url or 'cannot join: --host 0.0.0.0 lets your network in'}")
    if "text" in ports:
        address = "tls://" * tls + in_url
        address += "" if ports["text"] == _defaults.TEXT_PORT else f":{ports['text']}"
        lines.append(f"  terminal  battleship play --server {address}")
        by_hand = f"openssl s_client -quiet -connect {in_url}:" if tls else f"nc {host} "
        lines.append(f"  by hand   {by_hand}{ports['text']}")
    if "raw" in ports:
        against = f", against {settings.raw_opponent}" if settings.raw_opponent else ""
        lines.append(f"  raw bots  {in_url}:{ports['raw']}{against}")
    elif settings.password and settings.raw_port is not None:
        lines.append("  raw bots  off, since they cannot give the club's password")
    lines.append(f"  database  {server.store.label}")
    if (other := public_host(settings)) not in (None, host):
        lines.append(f"Other machines use {other} in place of {host}.")
    say("\n".join(map(printable, lines)))
