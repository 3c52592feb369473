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


def can_be_rated(rules: Rules) -> bool:
    return rules.essence == CLASSIC.essence


def why_unrated(match: Match) -> Unrated | None:
    """None if the game counts, or will if it goes on as it is."""
    opened = match.opened
    if not can_be_rated(match.rules):
        return Unrated.RULES
    if any(seat.role in (Role.GUEST, Role.ANONYMOUS) for seat in match.seats):
        return Unrated.GUEST
    usually = opened.kind in (Kind.QUICK, Kind.COMPUTER)
    if not (opened.invitation.rated if opened.invitation else usually):
        return Unrated.FRIENDLY
    if match.hinted:
        return Unrated.HINT
    if match.game and (outcome := match.game.public.outcome):
        if outcome.winner is None:
            return Unrated.NO_WINNER
        if not all(side.shots_fired for side in match.game.public.sides):
            return Unrated.NO_SHOT
    return None
