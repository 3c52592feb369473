"""`battleship status`."""

import click

from battleship.cli.shared.output import print_json, say
from battleship.cli.shared.rows import document_of
from battleship.cli.shared.visits import Visit, visit_options
from battleship.client import Client
from battleship.terminal import summaries, yours


@click.command("status")
@visit_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(visit: Visit, as_json: bool) -> None:
    """Show your games and invitations on a server, those at your turn first.

    It does not take your seat, so a game in another terminal or in a browser goes on.
    """

    async def show(client: Client) -> None:
        name, held = client.name, client.held
        if as_json:
            games = [*map(document_of, yours.rows(client))]
            print_json({"name": name, "held": held, "games": games})
            return
        say(f"{name} is {'connected' if held == 'elsewhere' else 'not connected'}.")
        for line in await summaries.list_all(client):
            say(line)
        for code, summary in summaries.endings(client).items():
            say(await summaries.explain(client, code, summary))

    visit.act(show)
