"""News that belongs to no one page. It stands in the status line of each until the next key."""

from battleship._tasks import Tasks
from battleship.client import Client
from battleship.terminal import summaries, yours

_AT_ONCE = 2


class Announcements:
    def __init__(self, client: Client, tasks: Tasks) -> None:
        self._client, self._tasks = client, tasks
        self._waiting: dict[str, str] = {}
        """By the code of the game or tournament that each is about."""
        self._made: set[tuple[str, str]] = set()

    @property
    def text(self) -> str:
        return " ".join(list(self._waiting.values())[:_AT_ONCE])

    def add(self, code: str, sentence: str) -> bool:
        """Whether it is new. It takes the place of an earlier one about the same game."""
        if new := (code, sentence) not in self._made:
            self._made.add((code, sentence))
            self._waiting[code] = sentence
        return new

    def say(self, sentence: str) -> None:
        """About no game."""
        self._waiting[""] = sentence

    def update(self) -> None:
        client = self._client
        at_the_end_of = client.game.code if client.game else None
        for row in yours.invitations(client):
            if row.origin is None or row.origin != at_the_end_of:  # that page shows it
                self.add(row.game, summaries.describe_state(row, client.name))
        for code, sentence in summaries.endings(client).items():
            if self.add(code, sentence):
                self._tasks.start(self._explain(code, sentence))

    async def _explain(self, code: str, sentence: str) -> None:
        self.add(code, await summaries.explain(self._client, code, sentence))

    def dismiss(self) -> list[str]:
        """Those on show. Returns the codes that the server repeats until they have been seen."""
        shown = list(self._waiting)[:_AT_ONCE]
        for code in shown:
            del self._waiting[code]
        return [code for code in shown if code in self._client.closed | self._client.finished]
