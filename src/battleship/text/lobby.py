"""Invitations, absence and ratings in plain words, the same in every text interface."""

from battleship.core.durations import describe_seconds
from battleship.core.rules import Rules
from battleship.text.wording import describe_rules

WHY_UNRATED = {
    "rules": "only the classic rules are rated",
    "guest": "a player joined as a guest",
    "friendly": "it was not opened as a rated game",
    "hint": "a hint was given",
    "no-shot": "it ended before every player had fired",
    "no-winner": "nobody won",
    "daily-limit": "these players have had all their rated games together for today",
}
ONLY_A_LOSS = "only if the computer wins, since a hint was given"
PROVISIONAL = "A rating with ? is provisional: it rests on only a few games."


def describe_rating(rating: float | None, *, provisional: bool) -> str:
    """With room for the mark either way, so that a column of them lines up."""
    return "- " if rating is None else f"{rating:.1f}{'?' if provisional else ' '}"


def describe_rated(rated: bool, text: str) -> str:
    """`text` is why it is not, or else any condition on which it is."""
    if rated:
        return f"This game is rated {text}." if text else "This game is rated."
    return f"This game is not rated: {text}."


def describe_invitation(player: str, rules: Rules, *, rated: bool) -> str:
    kind = "rated" if rated else "friendly"
    return f"{player} invites you to a {kind} game: {describe_rules(rules)}."


def describe_closed(game: str, reason: str, player: str | None) -> str:
    match reason:
        case "declined":
            return f"{player} declined game {game}."
        case "withdrawn" if player:
            return f"{player} withdrew from game {game}."
        case "withdrawn":  # or it lapsed, or was declined on another device or by blocking
            return f"The invitation to game {game} is no longer open."
        case "lapsed":
            return f"Your invitation to game {game} has lapsed: nobody took it up in time."
        case "missed":
            return f"Game {game} began while you were away, and has ended without you."
        case "removed":
            return f"You have been removed from tournament {game}."
    return f"Game {game} is off: {reason}."


def describe_finished(tournament: str, winner: str | None) -> str:
    result = f"{winner} has won" if winner else "it has no winner"
    return f"Tournament {tournament} is over: {result}."


def describe_absence(player: str, seconds: int, *, came: bool, running: bool) -> str:
    state = "is away" if came else "has not come yet"
    kept = describe_seconds(seconds) + ("" if running else " from when their turn comes")
    return f"{player} {state}. Their seat is kept for {kept}."
