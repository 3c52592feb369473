"""What both terminal clients say about the other players and their seats."""

import math

from battleship.client import Absence, Client, GameState, messages
from battleship.client.address import Address
from battleship.core.durations import describe_seconds
from battleship.protocol.links import game_link
from battleship.terminal.login import Login
from battleship.terminal.yours import row_of
from battleship.text import lobby, wording

BRIEF_ABSENCE = 1.5
"""Seconds. Everybody is absent for a moment as a game begins, which is not worth telling."""


def presence(message: messages.Away | messages.Back, game: GameState) -> list[str]:
    others = [name for seat, name in enumerate(game.players) if seat != game.view.seat]
    if message.player not in others:
        return []
    return [f"{message.player} is {'back' if isinstance(message, messages.Back) else 'away'}."]


def absence(absent: Absence) -> str:
    told, seconds = absent.told, math.ceil(absent.seconds_left)
    return lobby.describe_absence(told.player, seconds, came=told.came, running=told.running)


def way_out(absent: Absence, how: str) -> str:
    """`how` says what to press or type."""
    if (wait := absent.call_off_in) is None:
        return ""
    when = f"In {describe_seconds(math.ceil(wait))} you" if wait else "You"
    return f"{when} can call the game off with no result: {how}."


def rating(game: GameState) -> list[str]:
    return [] if game.rated is None else [lobby.describe_rated(game.rated, game.why_unrated)]


def endings(client: Client) -> dict[str, str]:
    """By code: why invitations came to nothing, and how tournaments ended."""
    closed = {
        code: lobby.describe_closed(code, line.reason, line.player)
        for code, line in client.closed.items()
    }
    return closed | {
        code: lobby.describe_finished(code, line.winner) for code, line in client.finished.items()
    }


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
    if row is None and login.client.held and game.seated:  # its row is on the way
        return []
    if row and (row.how not in ("public", "private") or (row.player and game.rules.players == 2)):
        return []
    link = [game_link(login.page_url, game.code)] if login.page_url else []
    return [f"battleship play{server_flag(login.server)} --join {game.code}", *link]


def server_flag(server: Address | None) -> str:
    return "" if server in (None, Address("localhost")) else f" --server {server}"
