"""What line mode prints about the player's other games, invitations and tournament."""

from contextlib import suppress

from battleship.client import Refused
from battleship.terminal import notices, standings, yours
from battleship.terminal.attention import Attention
from battleship.terminal.login import Login
from battleship.terminal.plain.console import Console


class LobbyNews:
    def __init__(self, login: Login, console: Console, attention: Attention) -> None:
        self._client, self._console, self._attention = login.client, console, attention
        self.tournament: str | None = None
        """The one that the player has entered here, or is playing in."""
        self._told: set[tuple[str, str]] = set()
        self._progress: object = None

    @property
    def in_tournament(self) -> bool:
        return self.tournament is not None and self.tournament not in notices.endings(self._client)

    async def tell(self) -> None:
        """Whatever has not been told yet."""
        client, say = self._client, self._console.say
        for row in client.yours:
            if row.how == "tournament" and not self.in_tournament:
                self.tournament = row.origin
            if row.state == "invited" and self._is_new(row.game, row.state):
                say([yours.describe_row(row, client.name), "Type accept or decline."])
                self._console.ring()
            busy = yours.is_playing(client.game) and client.game and client.game.code != row.game
            if row.state == "begun" and busy and self._is_new(row.game, "waits"):
                say([f"{yours.describe_row(row, client.name)} You go there after this one."])
        for code, words in notices.endings(client).items():
            if self._is_new(code, "ended"):
                say([words])
                if code in client.finished:
                    await self.tell_standings(code)
                await self._attention.seen(code)

    async def call_back(self) -> None:
        """Go to a game of the player's that has begun, unless they are playing another."""
        client = self._client
        for row in yours.begun(client):
            if not yours.is_playing(client.game) and self._is_new(row.game, "begun"):
                with suppress(Refused):  # it is over already
                    await yours.leave_queue(client)
                    await client.join(row.game)

    async def tell_progress(self, code: str) -> None:
        """Between the player's games, and only when a round begins or ends."""
        with suppress(Refused):
            now = await self._client.tournament(code)
            progress = code, now.state, now.round, now.held
            if progress != self._progress and not yours.is_playing(self._client.game):
                self._progress = progress
                if now.state == "pause":
                    await self.tell_standings(code)
                elif now.state in ("open", "playing"):
                    self._console.say([f"Tournament {code}: {standings.describe_progress(now)}."])

    async def tell_standings(self, code: str) -> None:
        tournament, rows = await self._client.tournament(code), await self._client.standings(code)
        self._console.say(standings.draw_standings(tournament, rows))

    def _is_new(self, code: str, what: str) -> bool:
        new = (code, what) not in self._told
        self._told.add((code, what))
        return new
