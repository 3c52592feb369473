"""Refusals that come from the lobby or the connection, not from the rules of a game."""

from battleship.core.errors import BattleshipError, Illegal, Malformed


class UnknownCommand(Malformed):
    code = "unknown-command"


class LineTooLong(Malformed):
    code = "too-long"


class BadName(Malformed):
    code = "bad-name"


class NameTaken(Illegal):
    code = "name-taken"


class BadToken(Illegal):
    code = "bad-token"


class BadPhrase(Illegal):
    code = "bad-phrase"


class HelloFirst(Illegal):
    code = "hello-first"


class AlreadyInGame(Illegal):
    code = "in-game"


class NotInGame(Illegal):
    code = "no-game"


class NotFound(Illegal):
    code = "not-found"


class NoRematch(Illegal):
    code = "no-rematch"


class NoInvitation(Illegal):
    """That player cannot be invited, or the inviter has too many open."""

    code = "no-invitation"


class NotAllowed(Illegal):
    """It is for a tournament's host, or for a moderator."""

    code = "not-allowed"


class PasswordFirst(Illegal):
    code = "password-first"


class BadPassword(Illegal):
    code = "bad-password"


class Banned(Illegal):
    code = "banned"

    def __init__(self) -> None:
        super().__init__("that name is banned from this server")


class NoChat(Illegal):
    code = "no-chat"


class TooFast(BattleshipError):
    code = "rate-limit"


class InternalFault(BattleshipError):
    code = "internal"

    def __init__(self) -> None:
        super().__init__("the server hit a fault of its own, and has logged it")
