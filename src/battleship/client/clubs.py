"""The methods of `Client` for tournaments. In each, `code` is the tournament's."""

from typing import Any, TypeVar

from battleship.client.base import BaseClient
from battleship.core.rules import Rules
from battleship.protocol import tournaments
from battleship.protocol.commands import Command, game_code
from battleship.protocol.messages import Message
from battleship.protocol.names import check_name
from battleship.protocol.tournaments import Finished, Overview, Pairing, Standing, Tournament

_Line = TypeVar("_Line", bound=Message)


class Tournaments(BaseClient):
    @property
    def finished(self) -> dict[str, Finished]:
        """By code, the tournaments of yours whose end this client has been told."""
        return self._player.finished

    async def enter(self, code: str) -> None:
        """Play in it. Unless this client confirms, `game` becomes each of its games in turn."""
        code = game_code(code)
        await self._connection.ask(tournaments.Enter(code))

    async def withdraw(self, code: str) -> None:
        code = game_code(code)
        await self._connection.ask(tournaments.Withdraw(code))

    async def tournament(self, code: str) -> Tournament:
        return await self._ask_about(tournaments.Describe(game_code(code)))

    async def tournaments(self, *, before: str | None = None) -> list[Tournament]:
        """Newest first. For the next page, give the last code as `before`."""
        command = tournaments.ListTournaments(game_code(before) if before else None)
        return await self._rows(command, Tournament)

    async def overview(self, code: str) -> Overview:
        """All that a screen shows of it, as of one moment."""
        lines = await self._rows(tournaments.Survey(game_code(code)), Message)

        def only(kind: type[_Line]) -> list[_Line]:
            return [line for line in lines if isinstance(line, kind)]

        [about], [offers] = only(Tournament), only(tournaments.Offers)
        story, stand_ins = only(tournaments.Story), only(tournaments.StandIn)
        apart = only(tournaments.Apart)
        return Overview(about, offers, story, only(Standing), only(Pairing), stand_ins, apart)

    async def standings(self, code: str) -> list[Standing]:
        return await self._rows(tournaments.Standings(game_code(code)), Standing)

    async def pairings(self, code: str, round_: int | None = None) -> list[Pairing]:
        """Of that round, or else of the latest and of any that is about to begin."""
        return await self._rows(tournaments.Pairings(game_code(code), round_), Pairing)

    async def export(self, code: str, *, pairings: bool = False) -> list[str]:
        """The standings, or every pairing, as the lines of a CSV file."""
        rows = await self._rows(tournaments.Export(game_code(code), pairings), tournaments.Row)
        return [row.text for row in rows]

    async def follow(self, code: str | None) -> None:
        """Have listeners told `Changed` when that tournament changes. None stops it."""
        code = game_code(code) if code else None
        command = tournaments.Follow(code) if code else tournaments.Unfollow()
        await self._connection.ask(command)
        self._connection.standing_commands[tournaments.Follow] = command

    async def host(
        self,
        format_: str,
        rules: Rules | str = "",
        *,
        rounds: int | None = None,
        games: int | None = None,
        pause: int | None = None,
        wait: int | None = None,
        limit: int | None = None,
        rated: bool = False,
        private: bool = False,
        third: bool = False,
    ) -> Tournament:
        """`swiss`, `round-robin` or `knockout`. Times are in seconds."""
        settings = rounds, games, pause, wait, limit, rated, private, third
        return await self._ask_about(tournaments.Host(format_, str(rules), *settings))

    async def amend(
        self, code: str, format_: str | None = None, rules: Rules | str = "", **settings: Any
    ) -> Tournament:
        """Change any of the settings that `host` takes, if they have not been used yet."""
        command = tournaments.Amend(game_code(code), format_, str(rules), **settings)
        return await self._ask_about(command)

    async def keep_apart(self, code: str, one: str, other: str, *, on: bool = True) -> Tournament:
        command = tournaments.Separate(game_code(code), check_name(one), check_name(other), on)
        return await self._ask_about(command)

    async def start(self, code: str) -> Tournament:
        """Begin the first round, or the next without waiting."""
        return await self._ask_about(tournaments.Start(game_code(code)))

    async def hold(self, code: str) -> Tournament:
        """Keep the next round waiting until `start`."""
        return await self._ask_about(tournaments.Hold(game_code(code)))

    async def remove(self, code: str, player: str) -> Tournament:
        return await self._ask_about(tournaments.Remove(game_code(code), check_name(player)))

    async def correct(
        self, code: str, round_: int, player: str, *, void: bool = False
    ) -> Tournament:
        """Give that player their pairing of that round, or with `void` give it to neither side."""
        command = tournaments.Correct(game_code(code), round_, check_name(player), void)
        return await self._ask_about(command)

    async def finish(self, code: str) -> Tournament:
        """End it as it stands. Before any result, that cancels it."""
        return await self._ask_about(tournaments.Finish(game_code(code)))

    async def _ask_about(self, command: Command) -> Tournament:
        return await self._one(command, Tournament)
