"""The `battleship` command. Private: the commands and their flags are the interface."""

from importlib import import_module
from typing import Any

import click

from battleship import __version__
from battleship.core.errors import BattleshipError

# Each is the `command` of the module of that name, loaded only when it is asked for.
_COMMANDS = (
    "serve",
    "play",
    "status",
    "tournament",
    "history",
    "replay",
    "review",
    "top",
    "create",
    "verify",
    "display",
    "arena",
    "check",
    "score",
    "bot",
    "league",
    "new-bot",
    "admin",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BattleshipError as error:
            message = str(error)
            if error.code == "password-first":
                message += ": give it with --password"
        except MemoryError:
            message = "there is not enough memory for this"
        # Raised out here, where the failed work's memory has been freed.
        raise click.ClickException(message)


@click.group("battleship", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="battleship")
def main() -> None:
    """Battleship for people and bots."""
