"""How to tell that the lines received since a command was sent complete its answer.

News comes between the answers, and may be the same kind of line: a game that was waiting for its
players can begin at any moment. So a test looks for what only this command can have caused.
"""

from collections.abc import Callable, Sequence

from battleship.protocol import messages
from battleship.protocol.messages import Message
from battleship.protocol.names import is_computer

AnswerTest = Callable[[Sequence[Message]], bool]


def ends_with(*kinds: type[Message]) -> AnswerTest:
    return lambda lines: isinstance(lines[-1], kinds)


def is_line(line: Message) -> AnswerTest:
    return lambda lines: lines[-1] == line


def told(code: str) -> AnswerTest:
    """That game has been told up to where it stands, or is no more."""

    def test(lines: Sequence[Message]) -> bool:
        game = _game_just_told(lines)
        return game.game == code if game else lines[-1] == messages.Cancelled(code)

    return test


def seat_taken(lines: Sequence[Message]) -> bool:
    game = _game_just_told(lines)
    return game is not None and messages.Waiting(game.game) in lines


def computer_seated(lines: Sequence[Message]) -> bool:
    game = _game_just_told(lines)
    return game is not None and any(map(is_computer, game.players))


def any_game_told(lines: Sequence[Message]) -> bool:
    return _game_just_told(lines) is not None


def _game_just_told(lines: Sequence[Message]) -> messages.Seated | messages.Game | None:
    if isinstance(lines[-1], messages.Placing | messages.Turn | messages.Over):
        return next((line for line in reversed(lines) if isinstance(line, messages.Game)), None)
    return lines[-1] if isinstance(lines[-1], messages.Seated) else None
