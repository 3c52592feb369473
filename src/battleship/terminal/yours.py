"""The player's own games and invitations, as the server lists them, and which to go to next."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from battleship.client import Client, GameState, Refused
from battleship.core.errors import Illegal
from battleship.protocol.messages import Yours

_TO_MOVE = ("begun", "placing", "turn")
_UNDER_WAY = (*_TO_MOVE, "playing")


def is_playing(game: GameState | None) -> bool:
    """Whether the player has a part in this game, and it has begun."""
    return game is not None and game.seated and game.phase != "waiting"


def rows(client: Client) -> list[Yours]:
    """With their times as they are by now, and the most urgent first."""
    game, age = client.game, int(client.status_age)

    def as_of_now(row: Yours) -> Yours:
        if game and game.code == row.game and (left := game.seconds_left) is not None:
            return replace(row, seconds=math.ceil(left), lapses=None)
        seconds, lapses = (t and max(t - age, 0) for t in (row.seconds, row.lapses))
        return replace(row, seconds=seconds, lapses=lapses)

    def urgency(row: Yours) -> tuple[object, ...]:
        kinds = is_pressing(row), row.state in _TO_MOVE, row.state == "invited", bool(row.reason)
        return *(not kind for kind in kinds), row.rules.slow, row.seconds or row.lapses or 0

    return sorted(map(as_of_now, client.yours), key=urgency)


def row_of(client: Client, code: str) -> Yours | None:
    return next((row for row in rows(client) if row.game == code), None)


def invitations(client: Client) -> list[Yours]:
    return [row for row in client.yours if row.state == "invited"]


def under_way(client: Client) -> list[Yours]:
    return [row for row in client.yours if row.state in _UNDER_WAY]


def live(client: Client) -> Yours | None:
    """The one game that keeps the player from others."""
    return next(filter(_binds, client.yours), None)


def _binds(row: Yours) -> bool:
    started = row.lapses is None or row.how == "tournament"
    return row.state in ("placing", "turn", "playing") and started and not row.rules.slow


def is_pressing(row: Yours) -> bool:
    """Whether staying away from it will soon cost something."""
    return _binds(row) or (row.state == "begun" and row.how in ("quick", "tournament"))


def is_kept(client: Client, game: GameState) -> bool:
    """Whether this seat, in a game that has not begun, is kept while its player is elsewhere."""
    row = row_of(client, game.code)
    return game.phase == "waiting" and row is not None and row.how != "quick"


async def leave_queue(client: Client) -> None:
    """A place in the quick-match queue keeps a player from any other live game."""
    if (game := client.game) and game.phase == "waiting" and game.seated:
        await client.status()
        if client.game is game and game.phase == "waiting" and not is_kept(client, game):
            with suppress(Refused):  # it has begun, or the server has taken the player out
                await client.cancel(game.code)


async def go_to(client: Client, row: Yours) -> None:
    await leave_queue(client)
    await (client.watch if row.reason else client.join)(row.game)


def kept_by(row: Yours, me: str | None) -> Illegal:
    """Why nothing else can be joined."""
    return Illegal(f"you are in a live game with {opponents(row, me)}: finish or resign it first")


def opponents(row: Yours, me: str | None) -> str:
    return ", ".join(name for name in row.players if name != me)


class Agenda:
    """`here` is the code of the game that is on the screen, if one is."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._shown: dict[str, float] = {}
        """When each game that has begun was last on the screen."""

    def note_shown(self, game: GameState) -> None:
        if game.phase != "waiting":
            self._shown[game.code] = time.monotonic()

    def waiting(self, here: str | None) -> list[Yours]:
        """The other games that want a move, and then the results not yet seen.

        Slow games take turns, so that an opponent who answers at once does not hide the rest.
        """

        def order(row: Yours) -> tuple[bool, float]:
            can_wait = row.rules.slow and not is_pressing(row)
            return bool(row.reason), self._shown.get(row.game, 0) if can_wait else -1

        return [
            row
            for row in sorted(rows(self._client), key=order)
            if row.game != here
            and (is_pressing(row) or row.reason or row.state in _TO_MOVE)
            and not self._was_left(row)
        ]

    def next(self, here: str | None) -> Yours | None:
        """Nothing tempts a player away from their live game."""
        if row := live(self._client):
            return None if row.game == here else row_of(self._client, row.game)
        return next(iter(self.waiting(here)), None)

    def call(self, here: str | None) -> Yours | None:
        """The next, if somebody may be sitting there waiting. An idle player is taken to it."""
        row = self.next(here)
        begun_live = row and row.state == "begun" and not row.rules.slow
        return row if row and (begun_live or is_pressing(row)) else None

    def _was_left(self, row: Yours) -> bool:
        """A game whose clock has not started is `begun` again once its player goes to another."""
        at_it = self._client.game and self._client.game.code == row.game
        return row.state == "begun" and row.game in self._shown and not (at_it or is_pressing(row))
