"""What line mode prints about the player's other games, invitations and tournament."""

from contextlib import suppress

from battleship.client import Refused
from battleship.core.errors import Illegal
from battleship.terminal import standings, summaries, yours
from battleship.terminal.attention import Attention
from battleship.terminal.login import Login
from battleship.terminal.plain.console import Console


class LobbyNews:
    def __init__(self, login: Login, console: Console, attention: Attention) -> None:
        self._client, self._console, self._attention = login.client, console, attention
        self.tournament: str | None = None
        """The one that the player has entered here, or is playing in."""
        self.agenda = yours.Agenda(login.client)
        self._told: set[tuple[str, str]] = set()
        self._unconfirmed: list[str] = []
        self._offered: object = None
        self._progress: object = None

    @property
    def in_tournament(self) -> bool:
        client, code = self._client, self.tournament
        removed = code in client.closed and client.closed[code].reason == "removed"
        return code is not None and code not in client.finished and not removed

    @property
    def here(self) -> str | None:
        return self._client.game.code if self._client.game else None

    async def tell(self) -> None:
        """Whatever has not been told yet."""
        client, say = self._client, self._console.say
        endings = summaries.endings(client)
        for row in yours.rows(client):
            words = summaries.describe_row(row, client.name)
            if row.how == "tournament" and not (row.reason or self.in_tournament):
                self.tournament = row.origin
            if row.state == "invited" and self._is_new(row.game, row.state):
                say([words, "Type accept or decline."])
                self._console.ring()
            elif row.reason and row.game != self.here:
                endings[row.game] = f"Game {row.game} is over. {words}"
        for code, words in endings.items():
            if self._is_new(code, "ended"):
                say([await summaries.explain(client, code, words)])
                if code in client.closed and client.closed[code].reason == "absent":
                    say([f"Type enter {code} when you are."])
                if code in client.finished:
                    await self.tell_standings(code)
                self._unconfirmed.append(code)
        await self.confirm()

    def note_told(self, code: str) -> None:
        """The end of that game has been printed."""
        if self._is_new(code, "ended"):
            self._unconfirmed.append(code)

    async def confirm(self) -> None:
        while self._unconfirmed and self._attention.looking:
            await self._attention.seen(self._unconfirmed.pop())

    def offer_next(self) -> None:
        """As another game comes to need the player, and again after each move here."""
        client, game, here = self._client, self._client.game, self.here
        row = next((row for row in self.agenda.waiting(here) if not row.reason), None)
        free = self.agenda.next(here) is not None
        if row is None or not (free or row.state == "begun"):
            self._offered = None
            return
        own = game.view.sides[game.view.seat or 0] if game and game.seated and free else None
        moves = own and (own.placed, own.shots_fired)
        if (offer := (here, moves, row.game)) != self._offered:
            self._offered = offer
            how = "Type next to go there." if free else "Finish or resign this game first."
            self._console.say([f"Game {row.game}: {summaries.describe_row(row, client.name)}", how])
            if row.state == "begun" and self._is_new(row.game, "begun"):
                self._console.ring()

    async def go_next(self) -> None:
        client = self._client
        if (row := yours.live(client)) and row.game == self.here:
            raise yours.kept_by(row, client.name)
        if (row := self.agenda.next(self.here)) is None:
            raise Illegal("no other game is waiting for you")
        await yours.go_to(client, row)

    async def call_back(self) -> None:
        """Go to a game where somebody may be waiting, unless the player is playing another."""
        client = self._client
        if client.game:
            self.agenda.note_shown(client.game)
        if not yours.is_playing(client.game) and (row := self.agenda.call(self.here)):
            with suppress(Refused):  # it is over already
                await yours.go_to(client, row)

    async def tell_progress(self, code: str) -> None:
        """Between the player's games, and only when a round, or their part in the next, changes."""
        with suppress(Refused):
            overview = await self._client.overview(code)
            now = overview.about
            own = [line.text for line in overview.story if line.topic == "you"]
            progress = code, now.state, now.round, now.held, now.state == "pause" and own
            if progress != self._progress and not yours.live(self._client):
                self._progress = progress
                if now.state == "pause":
                    self._console.say(standings.draw_standings(overview))
                elif now.state in ("open", "playing"):
                    self._console.say([f"Tournament {code}: {standings.describe_progress(now)}."])

    async def tell_standings(self, code: str) -> None:
        overview = await self._client.overview(code)
        self._console.say(standings.draw_standings(overview) + standings.told(overview, "schedule"))

    def _is_new(self, code: str, what: str) -> bool:
        new = (code, what) not in self._told
        self._told.add((code, what))
        return new
