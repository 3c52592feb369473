"""Which games count towards ratings."""

from enum import StrEnum

from battleship.core.log import Kind, Role
from battleship.core.match import Match
from battleship.core.rules import CLASSIC, Rules


class Unrated(StrEnum):
    """Why a game does not count."""

    RULES = "rules"
    GUEST = "guest"
    FRIENDLY = "friendly"
    HINT = "hint"
    NO_SHOT = "no-shot"
    NO_WINNER = "no-winner"
    DAILY_LIMIT = "daily-limit"
    """Only the store knows this one."""


_UNKNOWN = Role.GUEST, Role.ANONYMOUS


def can_be_rated(rules: Rules) -> bool:
    return rules.essence == CLASSIC.essence


def why_unrated(match: Match) -> Unrated | None:
    """None if the game counts, or still may. After a hint, only a loss will."""
    opened = match.opened
    if not can_be_rated(match.rules):
        return Unrated.RULES
    for seat in match.seats:
        if seat.role in _UNKNOWN:
            return Unrated.GUEST
    usually = opened.kind in (Kind.QUICK, Kind.COMPUTER)
    if not (opened.invitation.rated if opened.invitation else usually):
        return Unrated.FRIENDLY
    if not (match.game and (outcome := match.game.public.outcome)):
        return None
    if outcome.winner is None:
        return Unrated.NO_WINNER
    sides = match.game.public.sides
    if match.seats[outcome.winner].level:
        # Nothing that a player does after seeing how it goes may undo a loss to the computer.
        return None if all(side.placed for side in sides) else Unrated.NO_SHOT
    if match.hinted:
        return Unrated.HINT
    return None if all(side.shots_fired for side in sides) else Unrated.NO_SHOT
