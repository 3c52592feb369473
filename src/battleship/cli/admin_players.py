"""The subcommands of `battleship admin` that are about players."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import click

from battleship import _defaults
from battleship.cli.shared.databases import on_a_database
from battleship.cli.shared.output import say
from battleship.core.text import counted
from battleship.protocol.links import sign_in_link
from battleship.protocol.names import check_name
from battleship.server import address
from battleship.server.players.moderation import ROWS, Moderation, player_line
from battleship.server.settings import Settings
from battleship.store import page
from battleship.store.clock import Clock
from battleship.store.opening import beside_any_server
from battleship.store.records import Purpose
from battleship.text.tables import draw_table

_MARKINGS = {
    "silence": ("Stop NAME from chatting.", "can play, but not chat"),
    "unsilence": ("Let NAME chat again.", "can chat"),
    "ban": ("Disconnect NAME, and keep that name out.", "is banned"),
    "unban": ("Let NAME in again.", "is not banned"),
    "unrank": ("Take NAME out of the ranking.", "is out of the ranking"),
    "rerank": ("Put NAME back in the ranking.", "can be in the ranking"),
    "promote": ("Make NAME a moderator, who keeps order from the browser.", "is a moderator"),
    "demote": ("Make NAME an ordinary player again.", "is not a moderator"),
}
_limit = click.option(
    "--limit", type=click.IntRange(1, 100_000), default=ROWS, show_default=True, metavar="N"
)


@asynccontextmanager
async def _as_operator(
    settings: Settings, purpose: Purpose = "change"
) -> AsyncIterator[Moderation]:
    async with beside_any_server(settings.database, purpose) as store:
        yield Moderation(store, Clock())


def _marking(act: str, purpose: str, result: str) -> click.Command:
    @click.command(act, help=purpose)
    @click.argument("name")
    @on_a_database
    async def mark(settings: Settings, name: str) -> str:
        async with _as_operator(settings) as operator:
            return f"{(await operator.mark(act, check_name(name))).name} {result}."

    return mark


def _more(shown: int, limit: int, noun: str) -> str:
    return counted(shown, noun) + (". --limit shows more." if shown == limit else ".")


@click.command("players")
@click.argument("text", required=False)
@_limit
@on_a_database
async def players(settings: Settings, text: str | None, limit: int) -> str:
    """List players, the newest first.

    TEXT is part of a name, or one of guest, moderator, silenced, banned and unranked.
    """
    async with _as_operator(settings, "read") as operator:
        found = [player_line(account) for account in await operator.players(text, limit=limit)]
    rows = [(p.player, f"{p.created:%Y-%m-%d}", p.games, " ".join(p.marks)) for p in found]
    if rows:
        say("\n".join(draw_table(("Name", "Since", "Games", ""), rows, right=[2])))
    return _more(len(rows), limit, "player")


@click.command("acts")
@_limit
@on_a_database
async def acts(settings: Settings, limit: int) -> str:
    """List what the operator and moderators have done."""
    async with _as_operator(settings, "read") as operator:
        rows = [
            (f"{act.time:%Y-%m-%d %H:%M}", act.by or "(operator)", act.act, act.player, act.detail)
            for act in await operator.acts(limit)
        ]
    if rows:
        say("\n".join(draw_table(("Time (UTC)", "By", "Act", "Player", ""), rows)))
    return _more(len(rows), limit, "act")


@click.command("rename")
@click.argument("name")
@click.argument("new_name")
@on_a_database
async def rename(settings: Settings, name: str, new_name: str) -> str:
    """Change NAME everywhere, in past games too."""
    async with _as_operator(settings) as operator:
        account = await operator.rename(check_name(name), check_name(new_name))
    return f"{name} is now {account.name}."


@click.command("link")
@click.argument("name")
@on_a_database
async def link(settings: Settings, name: str) -> str:
    """Print a sign-in link for a lost NAME.

    It works once, within an hour. Using it signs the name's other devices out, and cancels its
    recovery phrase. Its address is the one that the server last gave out.
    """
    async with beside_any_server(settings.database) as store:
        made = await Moderation(store, Clock()).link(check_name(name))
        url = await page.saved_address(store)
    url = url or address.page_url(settings, settings.web_port or _defaults.WEB_PORT)
    return sign_in_link(url, made.player, made.secret)


@click.command("reset-token")
@click.argument("name")
@on_a_database
async def reset_token(settings: Settings, name: str) -> str:
    """Print a new token for NAME. Its other tokens and its recovery phrase stop working."""
    async with _as_operator(settings) as operator:
        return await operator.reset_token(check_name(name))


COMMANDS = [players, acts, rename, link, reset_token]
COMMANDS += [_marking(act, *words) for act, words in _MARKINGS.items()]
