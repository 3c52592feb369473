"""The coach's keys in a game: a hint while it lasts, and the review when it is over."""

from collections.abc import Iterator

from battleship.core.cells import Cell
from battleship.protocol.names import is_computer
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.base import HOVER
from battleship.terminal.app.screens.boards_page import BoardsPage
from battleship.terminal.app.screens.dialogs import Question
from battleship.terminal.app.screens.review import review_key
from battleship.terminal.app.widgets.lists import Entry


def coach_keys(page: BoardsPage) -> Iterator[Key]:
    game = page.phase.game
    if game.view.outcome:
        yield review_key(page, page.session, game.code)
    elif game.view.my_turn and sum(map(is_computer, game.players)) == len(game.players) - 1:
        yield Key("asterisk", lambda: _ask_for_hint(page), "*", "hint")


def _ask_for_hint(page: BoardsPage) -> None:
    def take() -> None:
        page.pending.start(lambda: _aim_by_hint(page))

    if page.phase.game.rated and not page.phase.game.why_unrated:  # or a hint has been taken
        answers = Entry("n", "No hint", lambda: None), Entry("h", "Hint", take)
        page.open(
            Question(
                "Take a hint?", "A win will then not be rated, but a loss still will.", *answers
            )
        )
    else:
        take()


async def _aim_by_hint(page: BoardsPage) -> None:
    game = page.phase.game
    shots = len(game.shots)
    advice = await page.session.client.hint()
    if len(game.shots) == shots:  # or the player has fired without waiting for it
        target = game.players.index(advice.target)
        page.game_log.note(advice.text, theme.KEY)
        page.phase.look_at(target)
        page.phase.point(target, Cell.parse(advice.cells[0]), HOVER)
