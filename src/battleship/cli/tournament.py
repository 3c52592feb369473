"""`battleship tournament`."""

import csv
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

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
from battleship.protocol.tournaments import FORMATS, Overview, Tournament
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


def _settings(function: Callable[..., None]) -> Callable[..., None]:
    time = partial(click.option, metavar="TIME", callback=_seconds)
    for option in (
        time("--limit", help="The longest that a game lasts."),
        time("--wait", help="For a player who has not come."),
        time("--pause", help="Between rounds, like 90 or 5m."),
        click.option("--games", type=int, help="Each pairing is the best of this many."),
        click.option("--rounds", type=int, help="For swiss. Default: enough to find a winner."),
        click.option("--rules", default="", metavar="RULES", help="Any rules for two."),
    ):
        function = option(function)
    return function


@click.group("tournament")
def command() -> None:
    """Host a tournament on a server, run it, and fetch its results.

    To play in one, use battleship play --tournament CODE. None of these commands takes your seat,
    so you can run them while you play.
    """


@command.command("host")
@click.argument("format_", metavar="|".join(FORMATS), type=click.Choice(FORMATS, False))
@_settings
@click.option("--rated", is_flag=True, help="Classic games between named players are rated.")
@click.option("--private", is_flag=True, help="Only its code leads to it.")
@click.option("--third", is_flag=True, help="A knockout has a game for third place.")
@visit_options
@_json
def host(format_: str, rules: str, visit: Visit, as_json: bool, **settings: Any) -> None:
    """Open a tournament, and print how to enter it."""

    async def open_one(client: Client) -> None:
        hosted = await client.host(format_, rules, **settings)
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
        overview = await client.overview(code)
        tournament, rows = overview.about, overview.standings
        pairings = await client.pairings(code, round_)
        if round_ and round_ > tournament.rounds:
            raise BattleshipError(f"that tournament has {counted(tournament.rounds, 'round')}")
        if as_json:
            document = document_of(tournament)
            document["standings"] = [document_of(row) for row in rows]
            document["pairings"] = [document_of(row) for row in pairings]
            print_json(document)
        else:
            tables = standings.draw_standings(overview), standings.draw_pairings(pairings)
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
    async def act(client: Client) -> Overview:
        return await client.overview((await ask(client)).code)

    now = visit.act(act)
    story = standings.told(now, "progress") + standings.told(now, "news")
    say(f"Tournament {now.about.code}: {' '.join(story)}")


@command.command("set")
@_code
@click.option("--format", "format_", type=click.Choice(FORMATS, False))
@_settings
@click.option("--rated/--unrated", default=None)
@click.option("--private/--public", default=None)
@click.option("--third/--no-third", default=None, help="A knockout's game for third place.")
@visit_options
def set_(code: str, format_: str | None, rules: str, visit: Visit, **settings: Any) -> None:
    """Change settings that have not been used yet, or add rounds to a swiss."""
    if not (format_ or rules) and all(value is None for value in settings.values()):
        raise click.UsageError("name a setting to change, such as --rounds 5")
    now = visit.act(lambda client: client.amend(code, format_, rules, **settings))
    about = standings.describe_tournament(now)
    say(f"Tournament {now.code}, {counted(now.rounds, 'round')}. {about}")


@command.command("apart")
@_code
@click.argument("one")
@click.argument("other")
@click.option("--off", is_flag=True, help="Let them meet again.")
@visit_options
def apart(code: str, one: str, other: str, off: bool, visit: Visit) -> None:
    """Keep two entrants from meeting, or in a knockout until the final."""
    visit.act(lambda client: client.keep_apart(code, one, other, on=not off))
    say(printable(f"{one} and {other} {'may meet' if off else 'are kept apart'}."))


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
