"""The commands for tournaments: entering, looking, and what a host can do."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Any, TypeVar

from battleship._tasks import in_slices
from battleship.core.rules import Rules
from battleship.protocol import tournaments
from battleship.protocol.errors import NotAllowed
from battleship.protocol.messages import Message
from battleship.server.players.accounts import find_player
from battleship.server.sessions.text import TextSession
from battleship.server.tournaments.director import Director
from battleship.text.spreadsheets import write_csv
from battleship.tournament import log, requests
from battleship.tournament.state import Tournament
from battleship.tournament.terms import amend_terms, choose_terms

_LINES_AT_ONCE = 100
_WAIT_FOR_READER = 0.02
_Row = TypeVar("_Row")


async def host(session: TextSession, command: tournaments.Host) -> None:
    host = session.known().identity
    rules = Rules.parse(command.rules, session.lobby.settings.all_presets)
    terms = choose_terms(command.format, rules, **_settings(command))
    await _describe(session, await session.lobby.directors.host(host, terms))


async def amend(session: TextSession, command: tournaments.Amend) -> None:
    director, presets = await _as_host(session, command.code), session.lobby.settings.all_presets
    rules = Rules.parse(command.rules, presets) if command.rules else None

    def request(tournament: Tournament) -> Sequence[log.Entry]:
        terms = amend_terms(tournament.terms, command.format, rules, **_settings(command))
        return requests.amend(tournament, terms)

    await director.ask(request)
    await _describe(session, command.code)


async def separate(session: TextSession, command: tournaments.Separate) -> None:
    director = await _as_host(session, command.code)
    both = [await find_player(session.lobby.store, name) for name in (command.one, command.other)]
    names = {player.key: player.name for player in both}
    await director.ask(partial(requests.separate, names=names, on=command.on))
    await _describe(session, command.code)


async def enter(session: TextSession, command: tournaments.Enter) -> None:
    me, director = session.known().identity, await session.lobby.directors.find(command.code)
    await director.ask(partial(requests.enter, key=me.key, name=me.name))
    session.explain([tournaments.Entered(command.code)])


async def withdraw(session: TextSession, command: tournaments.Withdraw) -> None:
    me, director = session.known().identity, await session.lobby.directors.find(command.code)
    await director.ask(partial(requests.withdraw, key=me.key), ends_games=True)
    session.send([tournaments.Withdrawn(command.code)])


async def start(session: TextSession, command: tournaments.Start) -> None:
    director = await _as_host(session, command.code)
    async with director.look() as tournament:
        ratings = await session.lobby.store.players.ratings(list(tournament.entrants))
    await director.ask(partial(requests.start, ratings=ratings), hurry=True)
    await _describe(session, command.code)


async def hold(session: TextSession, command: tournaments.Hold) -> None:
    await (await _as_host(session, command.code)).ask(requests.hold)
    await _describe(session, command.code)


async def remove(session: TextSession, command: tournaments.Remove) -> None:
    director = await _as_host(session, command.code, or_moderator=True)
    player = await find_player(session.lobby.store, command.player)
    request = partial(requests.remove, key=player.key, name=player.name)
    await director.ask(request, ends_games=True)
    await _describe(session, command.code)


async def correct(session: TextSession, command: tournaments.Correct) -> None:
    director = await _as_host(session, command.code)
    player = await find_player(session.lobby.store, command.player)
    await director.ask(
        lambda t: requests.correct(t, command.round, player.key, player.name, void=command.void),
        ends_games=True,
    )
    await _describe(session, command.code)


async def finish(session: TextSession, command: tournaments.Finish) -> None:
    director = await _as_host(session, command.code, or_moderator=True)
    await director.ask(requests.finish, ends_games=True)
    await _describe(session, command.code)


async def describe(session: TextSession, command: tournaments.Describe) -> None:
    await _describe(session, command.code)


async def list_all(session: TextSession, command: tournaments.ListTournaments) -> None:
    rows = await session.lobby.reports.page(session.asker, command.before)
    session.send_list("TOURNAMENTS", rows, "No tournaments. HOST swiss opens one.")


async def overview(session: TextSession, command: tournaments.Survey) -> None:
    moderator = session.inbox is not None and "moderator" in session.inbox.identity.marks
    rows = await session.lobby.reports.overview(command.code, session.asker, moderator=moderator)
    await _send_list(session, "OVERVIEW", rows)


async def standings(session: TextSession, command: tournaments.Standings) -> None:
    rows = await session.lobby.reports.standings(command.code)
    await _send_list(session, "STANDINGS", rows, "Nobody has entered yet.")


async def pairings(session: TextSession, command: tournaments.Pairings) -> None:
    rows = await session.lobby.reports.pairings(command.code, command.round)
    await _send_list(session, "PAIRINGS", rows, "That round has not been paired.")


async def export(session: TextSession, command: tournaments.Export) -> None:
    reports = session.lobby.reports
    table = reports.pairings_table if command.pairings else reports.standings_table
    async for rows in table(command.code):
        async for some in _a_few_at_a_time(rows):
            session.send(map(tournaments.Row, write_csv(some).decode("utf-8-sig").splitlines()))
        await asyncio.sleep(0)
        while session.connection.congested and not session.gone:  # noqa: ASYNC110
            await asyncio.sleep(_WAIT_FOR_READER)
        if session.gone:
            return
    session.send_list("EXPORT", ())


async def follow(session: TextSession, command: tournaments.Follow) -> None:
    await session.lobby.directors.find(command.code)
    session.stop_following()
    if not session.gone:
        session.unfollow = session.lobby.directors.follow(
            command.code, lambda code: session.send([tournaments.Changed(code)])
        )
    session.send([tournaments.Following(command.code)])


def unfollow(session: TextSession, command: tournaments.Unfollow) -> None:
    session.stop_following()
    session.send([tournaments.Following(None)])


def _settings(command: tournaments.Host | tournaments.Amend) -> dict[str, Any]:
    return {key: getattr(command, key) for key in (*tournaments.NUMBERS, *tournaments.SWITCHES)}


def _a_few_at_a_time(rows: Sequence[_Row]) -> AsyncIterator[Sequence[_Row]]:
    return in_slices(rows[at : at + _LINES_AT_ONCE] for at in range(0, len(rows), _LINES_AT_ONCE))


async def _send_list(
    session: TextSession, what: str, rows: Sequence[Message], if_empty: str = ""
) -> None:
    async for some in _a_few_at_a_time(rows):
        session.send(some)
    session.send_list(what, (), "" if rows else if_empty)


async def _describe(session: TextSession, code: str) -> None:
    session.explain([await session.lobby.reports.describe(code, session.asker)])


async def _as_host(session: TextSession, code: str, *, or_moderator: bool = False) -> Director:
    me = session.known().identity
    tournament = await session.lobby.reports.describe(code, me.key)
    if "host" not in tournament.you and not (or_moderator and "moderator" in me.marks):
        raise NotAllowed(f"only its host, {tournament.host}, can do that")
    return await session.lobby.directors.find(code)
