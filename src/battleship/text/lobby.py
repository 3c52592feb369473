"""Invitations, absence and ratings in plain words, the same in every text interface."""

from collections.abc import Iterable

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


def describe_bots(players: Iterable[str]) -> list[str]:
    return [f"{player} is a bot." for player in players]


def label_bot(player: str, *, bot: bool) -> str:
    return f"{player} (bot)" if bot else player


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
        case "restless":
            return f"Game {game} is off: players came and went too many times."
        case "lapsed":
            return f"The invitation to game {game} has lapsed: nobody took it up in time."
        case "missed":
            return f"Game {game} began while you were away, and has ended without you."
        case "absent":
            return (
                f"Tournament {game} went on without you, and pairs you no more until you are back."
            )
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


def describe_clock(state: str, seconds: float) -> str:
    """For a `CLOCK` line, with the seconds that are left by now."""
    time = describe_seconds(round(seconds))
    together = "The clock starts when all have the game on screen."
    return {
        "together": f"{together} If that takes {time}, it ends with no result.",
        "quick": f"{together} In {time}, whoever has it goes back into the queue.",
        "coming": f"A player's clock starts when they come. In {time}, it ends with no result.",
        "forfeit": f"Whoever has not come in {time} forfeits.",
        "off": f"There is no clock. With no move in {time}, it ends with no result.",
    }.get(state, f"The clock is running: {time}.")


def describe_elsewhere(game: str, state: str, how: str) -> list[str]:
    """For somebody who types the protocol by hand, about a game that they are not at."""
    begun = "has begun" + ", and you forfeit it unless you come" * (how == "tournament")
    news = {"begun": begun, "turn": "waits for your move", "ended": "has ended with no result"}
    news |= {"won": "is over, and you have won", "lost": "is over for you: you have lost"}
    return [f"Game {game} {news[state]}. JOIN {game} goes there."] if state in news else []
