"""News that belongs to no one page. It stands in the status line of each until the next key."""

from battleship.client import Client
from battleship.terminal import notices, yours

_AT_ONCE = 2


class Announcements:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._waiting: dict[str, str] = {}
        """By the code of the game or tournament that each is about."""
        self._made: set[tuple[str, str]] = set()

    @property
    def text(self) -> str:
        return " ".join(list(self._waiting.values())[:_AT_ONCE])

    def add(self, code: str, sentence: str) -> None:
        """Once. It takes the place of an earlier one about the same game."""
        if (code, sentence) not in self._made:
            self._made.add((code, sentence))
            self._waiting[code] = sentence

    def say(self, sentence: str) -> None:
        """About no game."""
        self._waiting[""] = sentence

    def called_off(self, code: str) -> None:
        """Until the server says why."""
        if code not in self._client.closed:
            self.add(code, "The game was called off.")

    def update(self) -> None:
        client = self._client
        at_the_end_of = client.game.code if client.game else None
        for row in yours.invitations(client):
            if row.origin is None or row.origin != at_the_end_of:  # that page shows it
                self.add(row.game, yours.describe_row(row, client.name))
        for code, sentence in notices.endings(client).items():
            self.add(code, sentence)

    def dismiss(self) -> list[str]:
        """Those on show. Returns the codes that the server repeats until they have been seen."""
        shown = list(self._waiting)[:_AT_ONCE]
        for code in shown:
            del self._waiting[code]
        return [code for code in shown if code in self._client.closed | self._client.finished]
