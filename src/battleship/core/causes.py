"""Why a game came to nothing, or ended other than by its own rules."""

from enum import StrEnum


class Cause(StrEnum):
    DECLINED = "declined"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    NO_SHOW = "no-show"
    UNTOUCHED = "untouched"
    CALLED_OFF = "called-off"
    BANNED = "banned"
    SERVER = "server"
    TOURNAMENT = "tournament"
    AWARDED = "awarded"
    LIMIT = "limit"
    REMOVED = "removed"
    RETIRED = "retired"
    RESTLESS = "restless"


_SENTENCES: dict[str, str] = {
    Cause.WITHDRAWN: "{} backed out before seeing the game.",
    Cause.LAPSED: "Its players never had it on their screens together, so the clock never started.",
    Cause.NO_SHOW: "{} did not come in time.",
    Cause.UNTOUCHED: "Nobody moved for 30 days.",
    Cause.CALLED_OFF: "{} called it off, since another player was holding it up.",
    Cause.BANNED: "{} has been banned.",
    Cause.SERVER: "The server of {} stopped.",
    Cause.TOURNAMENT: "The tournament no longer needs this game.",
    Cause.LIMIT: "The tournament's time for a game ran out, and {} had taken more of it.",
    Cause.AWARDED: "The tournament's host gave it to {}.",
    Cause.REMOVED: "{} was removed from the tournament.",
    Cause.RETIRED: "{} withdrew from the tournament.",
    Cause.RESTLESS: "Players came and went too many times.",
}


def describe_cause(cause: str, player: str | None) -> str:
    """For a game that had begun."""
    return _SENTENCES.get(cause, "").format(player)
