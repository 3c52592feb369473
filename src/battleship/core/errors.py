"""The error tree. Each class has the `code` that the text protocol sends for it.

`Malformed` input could not be read. `Illegal` input was read, and the rules forbid it.
Whatever raises either has changed nothing.
"""


class BattleshipError(Exception):
    """Any failure that has a sentence for the user."""

    code = "error"


class Malformed(BattleshipError, ValueError):
    code = "malformed"


class BadRules(Malformed):
    code = "bad-rules"


class Illegal(BattleshipError):
    code = "illegal"


class WrongPhase(Illegal):
    code = "wrong-phase"


class AlreadyPlaced(Illegal):
    code = "already-placed"


class NotYourTurn(Illegal):
    code = "not-your-turn"


class BadTarget(Illegal):
    code = "bad-target"


class WrongShotCount(Illegal):
    code = "shot-count"


class OffBoard(Illegal):
    code = "off-board"


class AlreadyShot(Illegal):
    code = "already-shot"


class GameFull(Illegal):
    code = "game-full"


class NoLayout(Illegal):
    """No way to lay the ships out was found."""

    code = "no-layout"


class CannotFit(NoLayout):
    """There is none."""


class GaveUp(NoLayout):
    """The search ran out of steps; there may be one."""
