"""The questions that Esc asks in a game."""

from collections.abc import Callable

from battleship.client import GameState
from battleship.terminal import summaries, yours
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Entry


def from_waiting(game: GameState, leave: Callable[[bool], None]) -> Question:
    """`leave` is told whether to keep the seat."""
    return Question(
        "Keep your seat?",
        "You can play something else meanwhile, and are told when this game begins.",
        Entry("k", "Keep it, and go to the lobby", lambda: leave(True)),
        Entry("g", "Give it up", lambda: leave(False)),
        applies=lambda: game.phase == "waiting",
    )


def from_playing(
    page: Page, session: Session, game: GameState, leave: Callable[[bool], None]
) -> Question:
    client, row = session.client, yours.row_of(session.client, game.code)
    free = bool(session.server and row and not yours.is_pressing(row))
    detail = "The game waits for you."
    if session.server:
        detail = "Your seat is kept, but your clock runs on."
    if row and free:
        detail = summaries.describe_row(row, client.name)
    call_off = Entry("c", "Call it off, with no result", lambda: page.request(client.call_off))
    return Question(
        "Leave this game?",
        f"{detail} Starting battleship play again brings you back.",
        Entry("s", "Stay", lambda: None),
        *[Entry("l", "Go to the lobby, and come back later", lambda: leave(True))] * free,
        *[call_off] * game.can_call_off,
        Entry("r", "Resign", lambda: page.request(client.resign)),
        Entry("q", "Quit, and come back later", page.app.exit),
        applies=lambda: game.seated,
    )
