"""`battleship status`."""

import click

from battleship.cli.shared.output import print_json, say
from battleship.cli.shared.rows import document_of
from battleship.cli.shared.visits import Visit, visit_options
from battleship.client import Client
from battleship.terminal.yours import describe_row


@click.command("status")
@visit_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(visit: Visit, as_json: bool) -> None:
    """Show your games and invitations on a server.

    It does not take your seat, so a game in another terminal or in a browser goes on.
    """

    async def show(client: Client) -> None:
        name, held = client.name, client.held
        if as_json:
            print_json({"name": name, "held": held, "games": [*map(document_of, client.yours)]})
            return
        say(f"{name} is {'connected' if held == 'elsewhere' else 'not connected'}.")
        lines = [f"{row.game}  {describe_row(row, name)}" for row in client.yours]
        say("\n".join(lines) or "You have no games or invitations.")

    visit.act(show)
