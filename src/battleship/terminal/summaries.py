"""The player's games and invitations in words, for wherever they are not on the screen."""

import textwrap
from contextlib import suppress

from battleship.client import Client, Refused, messages
from battleship.core.durations import describe_seconds
from battleship.terminal import yours
from battleship.terminal.login import Login
from battleship.terminal.notices import server_flag
from battleship.text import lobby, wording


def describe_state(row: messages.Yours, me: str | None) -> str:
    others, fate = yours.opponents(row, me), wording.describe_fate(row.reason or "")
    match row.state:
        case "invited" if row.how == "rematch":
            return f"{row.player} asks for a rematch."
        case "invited":
            return lobby.describe_invitation(row.player or others, row.rules, rated=row.rated)
        case "waiting":
            return f"You are waiting for {row.player or 'others to join'}."
        case "begun":
            return f"Your {'tournament ' * (row.how == 'tournament')}game with {others} has begun."
        case "placing":
            return f"Place your fleet against {others}."
        case "turn":
            return f"It is your turn against {others}."
        case "playing":
            return f"It is {row.player}'s move."
        case "won":
            return f"You won against {others}: they {fate}."
        case "lost":
            return f"You lost against {others}{f': you {fate}' * (len(row.players) == 2)}."
    return f"Your game with {others} ended with no result."


def time_left(row: messages.Yours) -> str:
    seconds = row.lapses if row.seconds is None else row.seconds
    return "" if seconds is None else describe_seconds(seconds)


def describe_deadline(row: messages.Yours) -> str:
    if not (time := time_left(row)):
        return ""
    if row.state in ("invited", "waiting"):
        return f"It lapses in {time}."
    if row.state == "begun":
        loss = "you forfeit" if row.how == "tournament" else "it ends with no result"
        return f"Come within {time}, or {loss}."
    if row.seconds is not None:
        return f"{'They' if row.state == 'playing' else 'You'} lose on time in {time}."
    if row.how == "tournament" and row.state == "playing":
        return f"It waits {time} for them."
    if row.rules.slow:
        return f"With no move in {time}, it ends with no result."
    return lobby.describe_clock("together", row.lapses or 0)


def describe_row(row: messages.Yours, me: str | None) -> str:
    return f"{describe_state(row, me)} {describe_deadline(row)}".rstrip()


def endings(client: Client) -> dict[str, str]:
    """By code: why invitations came to nothing, and how tournaments ended."""
    closed = {
        code: lobby.describe_closed(code, line.reason, line.player)
        for code, line in client.closed.items()
    }
    return closed | {
        code: lobby.describe_finished(code, line.winner) for code, line in client.finished.items()
    }


async def explain(client: Client, code: str, summary: str) -> str:
    """A row or a `CLOSED` does not always say why a game ended, but the game itself does."""
    row = client.closed.get(code) or yours.row_of(client, code)
    if row and row.reason in ("missed", "aborted", "left", "timeout"):
        with suppress(Refused):  # others play on, or it has been pruned
            lines = await client.replay(code)
            why = [line.text for line in lines if isinstance(line, messages.Because)]
            over = next(line for line in lines if isinstance(line, messages.Over))
            if row.reason == "missed":
                why.append(f"{over.winner} wins." if over.winner else "It has no result.")
            elif why and row.reason == "left":  # which also stands for a no-show and a ban
                summary = f"{summary.partition(':')[0].removesuffix('.')}."
            return " ".join([summary, *why])
    return summary


async def list_all(client: Client) -> list[str]:
    lines = [
        f"{row.game}  {await explain(client, row.game, describe_row(row, client.name))}"
        for row in yours.rows(client)
    ]
    return lines or ["You have no games or invitations."]


def parting_words(login: Login) -> str:
    """What goes on without the player, and for how long. A private server stops with them."""
    client, flag = login.client, server_flag(login.server)
    kept = [
        row
        for row in yours.rows(client)
        if not (
            row.reason or row.state == "invited" or (row.state, row.how) == ("waiting", "quick")
        )
    ]
    if not kept:
        return ""
    state = "stays open" if kept[0].state == "waiting" else "is not over"
    if login.server is None:
        return f"Game {kept[0].game} {state}: run this command again to go on."
    lines = [
        f"Game {kept[0].game} {state}.",
        textwrap.fill(describe_row(kept[0], client.name), 80),
        f"battleship play{flag} goes back to it.",
        *[f"You have {len(kept) - 1} more: battleship status{flag} lists them."] * (len(kept) > 1),
    ]
    return "\n".join(lines)


def describe_ignored(row: messages.Ignored) -> str:
    chat = "you do not hear their chat" if row.muted else "you hear their chat"
    return f"{row.player} {'cannot' if row.blocked else 'can'} invite you, and {chat}."
