"""What both terminal clients say about the other players and their seats."""

import math
import time
from collections.abc import Sequence

from battleship.client import Absence, Client, GameState, messages
from battleship.client.address import Address
from battleship.core.durations import describe_seconds
from battleship.core.rules import Rules
from battleship.core.seats import UNTOUCHED_FOR
from battleship.protocol.links import game_link
from battleship.terminal.login import Login
from battleship.terminal.yours import row_of
from battleship.text import lobby, wording

BRIEF_ABSENCE = 1.5
"""Seconds. Everybody is absent for a moment as a game begins, which is not worth telling."""


def presence(message: messages.Away | messages.Back, game: GameState) -> list[str]:
    others = [name for seat, name in enumerate(game.players) if seat != game.view.seat]
    if message.player not in others or game.rules.slow:
        return []
    return [f"{message.player} is {'back' if isinstance(message, messages.Back) else 'away'}."]


def holdup(client: Client, game: GameState, absent: Sequence[Absence], how: str) -> list[str]:
    """Whom the game waits for, what comes of that, and the way out: `how` says what to press."""
    untimed = game.untimed
    for_them = untimed and untimed.told.state != "off"
    lines = [_absence(client, game, each, briefly=bool(for_them)) for each in absent]
    if untimed and (for_them or game.can_call_off):
        lines.append(lobby.describe_clock(untimed.told.state, math.ceil(untimed.seconds_left)))
    if game.can_call_off:
        lines.append(f"You can call it off: {how}.")
    return lines


def _absence(client: Client, game: GameState, absent: Absence, *, briefly: bool) -> str:
    told, row = absent.told, row_of(client, game.code)
    if briefly:
        return f"{told.player} {'is away' if told.came else 'has not come yet'}."
    seconds = math.ceil(absent.seconds_left)
    kept = lobby.describe_absence(told.player, seconds, came=told.came, running=told.running)
    never_came = "they forfeit" if row and row.how == "tournament" else "it ends with no result"
    return f"{kept} Then {'they lose on time' if told.came else never_came}."


def stakes(rules: Rules) -> str:
    if rules.clock:
        return "Whoever runs out of time loses."
    return lobby.describe_clock("off", UNTOUCHED_FOR // 1000)


def limit(game: GameState) -> list[str]:
    if game.limit is None or game.phase == "over":
        return []
    due, slower = game.limit
    left = describe_seconds(max(math.ceil(due - time.monotonic()), 0))
    so_far = f" So far that is {slower}." * bool(slower)
    return [f"If this game is still going in {left}, the slower player loses.{so_far}"]


def rating(game: GameState) -> list[str]:
    return [] if game.rated is None else [lobby.describe_rated(game.rated, game.why_unrated)]


def waiting_for(login: Login, game: GameState) -> str:
    """With no full stop."""
    row = row_of(login.client, game.code)
    if row and row.player:
        what = "the rematch" if row.how == "rematch" else "your invitation"
        return f"Waiting for {row.player} to accept {what}"
    return wording.describe_wait(game.players, game.rules)


def ways_to_join(login: Login, game: GameState) -> list[str]:
    """A command and a link for a friend. None for a queue, or where every free seat is kept."""
    row = row_of(login.client, game.code)
    if row is None and game.seated:  # its row is on the way
        return []
    if row and (row.how not in ("public", "private") or (row.player and game.rules.players == 2)):
        return []
    link = [game_link(login.page_url, game.code)] if login.page_url else []
    return [f"battleship play{server_flag(login.server)} --join {game.code}", *link]


def server_flag(server: Address | None) -> str:
    return "" if server in (None, Address("localhost")) else f" --server {server}"
