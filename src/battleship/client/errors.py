"""How talking to a server can fail. All are `BattleshipError`s, with a sentence for the user."""

from battleship.core.errors import BattleshipError


class Refused(BattleshipError):
    """The server answered `ERROR`, and nothing has changed. `code` says why."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code


class Unreachable(BattleshipError):
    """There is no server there, or it went away and did not come back in time."""

    code = "unreachable"


class Replaced(BattleshipError):
    """This name has connected from somewhere else, so this client has stopped."""

    code = "replaced"


class SignedOut(BattleshipError):
    """This client's token has been revoked, here or from somewhere else, so it has stopped."""

    code = "signed-out"
