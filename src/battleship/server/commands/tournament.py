"""The commands for tournaments: entering, looking, and what a host can do."""

from functools import partial

from battleship.core.rules import Rules
from battleship.protocol import tournaments
from battleship.protocol.errors import NotAllowed
from battleship.server.players.accounts import find_player
from battleship.server.sessions.text import TextSession
from battleship.server.tournaments.director import Director
from battleship.text.spreadsheets import write_csv
from battleship.tournament import requests
from battleship.tournament.terms import choose_terms


async def host(session: TextSession, command: tournaments.Host) -> None:
    host = session.known().identity
    terms = choose_terms(
        command.format,
        Rules.parse(command.rules, session.lobby.settings.all_presets),
        rounds=command.rounds,
        games=command.games,
        pause=command.pause,
        wait=command.wait,
        limit=command.limit,
        rated=command.rated,
        private=command.private,
    )
    await _describe(session, await session.lobby.directors.host(host, terms))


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


async def standings(session: TextSession, command: tournaments.Standings) -> None:
    rows = await session.lobby.reports.standings(command.code)
    session.send_list("STANDINGS", rows, "Nobody has entered yet.")


async def pairings(session: TextSession, command: tournaments.Pairings) -> None:
    rows = await session.lobby.reports.pairings(command.code, command.round)
    session.send_list("PAIRINGS", rows, "That round has not been paired.")


async def export(session: TextSession, command: tournaments.Export) -> None:
    table = (
        session.lobby.reports.pairings_table
        if command.pairings
        else session.lobby.reports.standings_table
    )
    text = write_csv(await table(command.code)).decode("utf-8-sig")
    session.send_list("EXPORT", [tournaments.Row(line) for line in text.splitlines()])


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


async def _describe(session: TextSession, code: str) -> None:
    session.explain([await session.lobby.reports.describe(code, session.asker)])


async def _as_host(session: TextSession, code: str, *, or_moderator: bool = False) -> Director:
    me = session.known().identity
    tournament = await session.lobby.reports.describe(code, me.key)
    if "host" not in tournament.you and not (or_moderator and "moderator" in me.marks):
        raise NotAllowed(f"only its host, {tournament.host}, can do that")
    return await session.lobby.directors.find(code)
