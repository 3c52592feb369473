"""The commands for tournaments: entering, looking, and what a host can do."""

from functools import partial

from battleship.core.rules import Rules
from battleship.protocol import tournaments
from battleship.protocol.errors import NotAllowed
from battleship.server.lobby.accounts import find_player
from battleship.server.lobby.tournaments.director import Director
from battleship.server.lobby.tournaments.directors import Directors
from battleship.server.lobby.tournaments.reports import Reports
from battleship.server.sessions.text import TextSession
from battleship.server.settings import Settings
from battleship.store.base import Store
from battleship.text.spreadsheets import write_csv
from battleship.tournament import requests
from battleship.tournament.terms import choose_terms


class TournamentCommands:
    def __init__(
        self, directors: Directors, reports: Reports, store: Store, settings: Settings
    ) -> None:
        self._directors, self._reports, self._store = directors, reports, store
        self._presets = settings.all_presets

    async def host(self, session: TextSession, command: tournaments.Host) -> None:
        host = session.known().identity
        terms = choose_terms(
            command.format,
            Rules.parse(command.rules, self._presets),
            rounds=command.rounds,
            games=command.games,
            pause=command.pause,
            wait=command.wait,
            limit=command.limit,
            rated=command.rated,
            private=command.private,
        )
        await self._describe(session, await self._directors.host(host, terms))

    async def enter(self, session: TextSession, command: tournaments.Enter) -> None:
        me, director = session.known().identity, await self._directors.find(command.code)
        await director.ask(partial(requests.enter, key=me.key, name=me.name))
        session.explain([tournaments.Entered(command.code)])

    async def withdraw(self, session: TextSession, command: tournaments.Withdraw) -> None:
        me, director = session.known().identity, await self._directors.find(command.code)
        await director.ask(partial(requests.withdraw, key=me.key), ends_games=True)
        session.send([tournaments.Withdrawn(command.code)])

    async def start(self, session: TextSession, command: tournaments.Start) -> None:
        director = await self._as_host(session, command.code)
        async with director.look() as tournament:
            ratings = await self._store.players.ratings(list(tournament.entrants))
        await director.ask(partial(requests.start, ratings=ratings), hurry=True)
        await self._describe(session, command.code)

    async def hold(self, session: TextSession, command: tournaments.Hold) -> None:
        await (await self._as_host(session, command.code)).ask(requests.hold)
        await self._describe(session, command.code)

    async def remove(self, session: TextSession, command: tournaments.Remove) -> None:
        director = await self._as_host(session, command.code, or_moderator=True)
        player = await find_player(self._store, command.player)
        request = partial(requests.remove, key=player.key, name=player.name)
        await director.ask(request, ends_games=True)
        await self._describe(session, command.code)

    async def correct(self, session: TextSession, command: tournaments.Correct) -> None:
        director = await self._as_host(session, command.code)
        player = await find_player(self._store, command.player)
        await director.ask(
            lambda t: requests.correct(
                t, command.round, player.key, player.name, void=command.void
            ),
            ends_games=True,
        )
        await self._describe(session, command.code)

    async def finish(self, session: TextSession, command: tournaments.Finish) -> None:
        director = await self._as_host(session, command.code, or_moderator=True)
        await director.ask(requests.finish, ends_games=True)
        await self._describe(session, command.code)

    async def describe(self, session: TextSession, command: tournaments.Describe) -> None:
        await self._describe(session, command.code)

    async def list_all(self, session: TextSession, command: tournaments.ListTournaments) -> None:
        rows = await self._reports.page(session.asker, command.before)
        session.send_list("TOURNAMENTS", rows, "No tournaments. HOST swiss opens one.")

    async def standings(self, session: TextSession, command: tournaments.Standings) -> None:
        rows = await self._reports.standings(command.code)
        session.send_list("STANDINGS", rows, "Nobody has entered yet.")

    async def pairings(self, session: TextSession, command: tournaments.Pairings) -> None:
        rows = await self._reports.pairings(command.code, command.round)
        session.send_list("PAIRINGS", rows, "That round has not been paired.")

    async def export(self, session: TextSession, command: tournaments.Export) -> None:
        table = self._reports.pairings_table if command.pairings else self._reports.standings_table
        text = write_csv(await table(command.code)).decode("utf-8-sig")
        session.send_list("EXPORT", [tournaments.Row(line) for line in text.splitlines()])

    async def follow(self, session: TextSession, command: tournaments.Follow) -> None:
        await self._directors.find(command.code)
        session.stop_following()
        if not session.gone:
            session.unfollow = self._directors.follow(
                command.code, lambda code: session.send([tournaments.Changed(code)])
            )
        session.send([tournaments.Following(command.code)])

    def unfollow(self, session: TextSession, command: tournaments.Unfollow) -> None:
        session.stop_following()
        session.send([tournaments.Following(None)])

    async def _describe(self, session: TextSession, code: str) -> None:
        session.explain([await self._reports.describe(code, session.asker)])

    async def _as_host(
        self, session: TextSession, code: str, *, or_moderator: bool = False
    ) -> Director:
        me = session.known().identity
        tournament = await self._reports.describe(code, me.key)
        if "host" not in tournament.you and not (or_moderator and "moderator" in me.marks):
            raise NotAllowed(f"only its host, {tournament.host}, can do that")
        return await self._directors.find(code)
