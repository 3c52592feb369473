"""`battleship tournament`."""

import csv
from collections.abc import Awaitable, Callable
from pathlib import Path

import click

from battleship._files import write_atomically
from battleship.cli.shared.output import print_json, print_table, say
from battleship.cli.shared.rows import document_of
from battleship.cli.shared.visits import Visit, visit_options
from battleship.client import Client
from battleship.core.durations import read_seconds
from battleship.core.errors import BattleshipError
from battleship.core.text import counted, printable, quote
from battleship.protocol.links import read_code, tournament_link
from battleship.protocol.tournaments import FORMATS, Tournament
from battleship.terminal import standings
from battleship.terminal.notices import server_flag
from battleship.text.spreadsheets import write_csv
from battleship.text.tables import draw_table

_code = click.argument("code", callback=lambda ctx, param, text: read_code(text))
_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _seconds(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    if (seconds := read_seconds(text)) is None:
        raise click.BadParameter(f"{quote(text)} is no time: write it like 90, 5m or 2h")
    return seconds


@click.group("tournament")
def command() -> None:
    """Host a tournament on a server, run it, and fetch its results.

    To play in one, use battleship play --tournament CODE. None of these commands takes your seat,
    so you can run them while you play.
    """


@command.command("host")
@click.argument("format_", metavar="|".join(FORMATS), type=click.Choice(FORMATS, False))
@click.option("--rules", default="", metavar="RULES", help="Any rules for two. Default: classic.")
@click.option("--rounds", type=int, help="For swiss. Default: enough to find a winner.")
@click.option("--games", type=int, help="Each pairing is the best of this many. Default: 1.")
@click.option("--pause", metavar="TIME", callback=_seconds, help="Between rounds, like 90 or 5m.")
@click.option("--wait", metavar="TIME", callback=_seconds, help="For a player who has not come.")
@click.option("--limit", metavar="TIME", callback=_seconds, help="The longest that a game lasts.")
@click.option("--rated", is_flag=True, help="Classic games between named players are rated.")
@click.option("--private", is_flag=True, help="Only its code leads to it.")
@visit_options
@_json
def host(
    format_: str,
    rules: str,
    rated: bool,
    private: bool,
    visit: Visit,
    as_json: bool,
    **numbers: int | None,
) -> None:
    """Open a tournament, and print how to enter it."""

    async def open_one(client: Client) -> None:
        hosted = await client.host(format_, rules, rated=rated, private=private, **numbers)
        if as_json:
            return print_json(document_of(hosted))
        code, page = hosted.code, await client.page_url()
        where = server_flag(visit.server)
        lines = [
            f"Tournament {code}. {standings.describe_tournament(hosted)}",
            *([f"  browser   {tournament_link(page, code)}"] if page else []),
            f"  terminal  battleship play{where} --tournament {code}",
            f'  bot       run_bot(fire, "NAME", server="{visit.server}", tournament="{code}")',
            f"When everybody is in: battleship tournament start {code}{where}",
        ]
        return say("\n".join(lines))

    visit.act(open_one, may_claim=True)


@command.command("list")
@click.option("--before", metavar="CODE", help="Those older than this one.")
@visit_options
@_json
def list_(before: str | None, visit: Visit, as_json: bool) -> None:
    """List the tournaments that are public or yours, the newest first."""
    rows = visit.look(lambda client: client.tournaments(before=before))
    if as_json:
        print_json([document_of(row) for row in rows])
    elif rows:
        print_table(draw_table(standings.TOURNAMENT_HEADINGS, map(standings.tournament_row, rows)))
    else:
        say("No tournaments yet: battleship tournament host opens one.")


@command.command("show")
@_code
@click.option(
    "--round", "round_", type=click.IntRange(1), help="Whose pairings. Default: the latest."
)
@visit_options
@_json
def show(code: str, round_: int | None, visit: Visit, as_json: bool) -> None:
    """Print the standings, and a round's pairings."""

    async def fetch(client: Client) -> None:
        tournament, rows = await client.tournament(code), await client.standings(code)
        pairings = await client.pairings(code, round_)
        if round_ and round_ > tournament.rounds:
            raise BattleshipError(f"that tournament has {counted(tournament.rounds, 'round')}")
        if as_json:
            document = document_of(tournament)
            document["standings"] = [document_of(row) for row in rows]
            document["pairings"] = [document_of(row) for row in pairings]
            print_json(document)
        else:
            tables = standings.draw_standings(tournament, rows), standings.draw_pairings(pairings)
            say("\n\n".join(map("\n".join, tables)))

    visit.look(fetch)


@command.command("export")
@_code
@click.argument("file", type=Path, required=False)
@click.option("--pairings", is_flag=True, help="Every pairing, in place of the standings.")
@visit_options
def export(code: str, file: Path | None, pairings: bool, visit: Visit) -> None:
    """Write the results as CSV that Excel opens, to FILE or else to standard output."""
    lines = visit.look(lambda client: client.export(code, pairings=pairings))
    content = write_csv(csv.reader(lines))
    if file is None:
        return say(content)
    try:
        write_atomically(file, [content])
    except OSError as error:
        raise BattleshipError(printable(f"cannot write {file}: {error.strerror}")) from None
    return say(printable(f"Wrote {file}."))


def _control(visit: Visit, ask: Callable[[Client], Awaitable[Tournament]]) -> None:
    now = visit.act(ask)
    say(f"Tournament {now.code}: {standings.describe_progress(now)}.")


@command.command("start")
@_code
@visit_options
def start(code: str, visit: Visit) -> None:
    """Begin the first round, or the next one without waiting."""
    _control(visit, lambda client: client.start(code))


@command.command("hold")
@_code
@visit_options
def hold(code: str, visit: Visit) -> None:
    """Keep the next round waiting until start."""
    _control(visit, lambda client: client.hold(code))


@command.command("remove")
@_code
@click.argument("player")
@visit_options
def remove(code: str, player: str, visit: Visit) -> None:
    """Take PLAYER out for good."""
    _control(visit, lambda client: client.remove(code, player))


@command.command("result")
@_code
@click.argument("round_", metavar="ROUND", type=click.IntRange(1))
@click.argument("player")
@click.option("--void", is_flag=True, help="Give that pairing to neither side.")
@visit_options
def result(code: str, round_: int, player: str, void: bool, visit: Visit) -> None:
    """Correct a result: give PLAYER their pairing of that ROUND."""
    _control(visit, lambda client: client.correct(code, round_, player, void=void))


@command.command("finish")
@_code
@visit_options
def finish(code: str, visit: Visit) -> None:
    """End it as it stands. Before any result, that cancels it."""
    _control(visit, lambda client: client.finish(code))
