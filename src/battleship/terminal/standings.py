"""A tournament in words and rows, for the app, line mode and `battleship tournament`."""

from battleship.core.durations import describe_seconds
from battleship.core.text import counted
from battleship.protocol.tournaments import Pairing, Standing, Tournament
from battleship.text.tables import draw_table

STANDING_HEADINGS = ("Place", "Player", "Points", "Tie-break", "Played", "Accuracy", "")
PAIRING_HEADINGS = ("Round", "First", "Second", "Score", "Game", "Result")
TOURNAMENT_HEADINGS = ("Code", "Format", "Host", "Entrants", "You", "State")
_FORMATS = {"swiss": "Swiss", "round-robin": "Round robin", "knockout": "Knockout"}
_RESULTS = {
    "next": "next",
    "playing": "playing",
    "won": "{} won",
    "forfeit": "{} won by forfeit",
    "corrected": "{} won, says the host",
    "bye": "a bye",
    "void": "no result",
}


def describe_tournament(tournament: Tournament) -> str:
    best_of = f", best of {tournament.games}" * (tournament.games > 1)
    return (
        f"{_format(tournament)} by {tournament.host}: {counted(tournament.entrants, 'entrant')}, "
        f"{tournament.rules.brief}{best_of}, {'rated' if tournament.rated else 'not rated'}."
    )


def describe_progress(tournament: Tournament, elapsed: float = 0) -> str:
    """`elapsed` is the seconds since the server said so. With no full stop."""
    following = f"Round {tournament.round + 1} of {tournament.rounds}"
    match tournament.state:
        case "open":
            return "Open for entries"
        case "playing":
            return f"Round {tournament.round} of {tournament.rounds}"
        case "pause" if tournament.held or tournament.seconds is None:
            return f"{following} waits for the host"
        case "pause":
            seconds = max(round((tournament.seconds or 0) - elapsed), 0)
            return f"{following} begins in {describe_seconds(seconds)}"
        case "finished" if tournament.winner:
            return f"Won by {tournament.winner}"
    return tournament.state.capitalize()


def tournament_row(row: Tournament) -> tuple[str, ...]:
    you = ", ".join(row.you)
    return row.code, _format(row), row.host, f"{row.entrants:>8}", you, describe_progress(row)


def standing_row(row: Standing) -> tuple[str, ...]:
    accuracy = "-" if row.accuracy is None else f"{row.accuracy:.0f}%"
    numbers = f"{row.points:>6}", f"{row.tie_break:>9}", f"{row.played:>6}", f"{accuracy:>8}"
    return f"{row.place:>5}", row.player, *numbers, "" if row.state == "in" else row.state


def pairing_row(row: Pairing) -> tuple[str, ...]:
    score = f"{row.first_wins}-{row.second_wins}" if row.games else ""
    result = _RESULTS[row.state].format(row.winner) if row.state in _RESULTS else row.state
    game = row.games[-1] if row.games else ""
    return f"{row.round:>5}", row.first or "-", row.second or "-", score, game, result


def draw_standings(tournament: Tournament, rows: list[Standing]) -> list[str]:
    heading = [describe_tournament(tournament), f"{describe_progress(tournament)}."]
    return heading + (draw_table(STANDING_HEADINGS, map(standing_row, rows)) if rows else [])


def draw_pairings(rows: list[Pairing]) -> list[str]:
    return draw_table(PAIRING_HEADINGS, map(pairing_row, rows)) if rows else ["No pairings yet."]


def _format(tournament: Tournament) -> str:
    return _FORMATS.get(tournament.format, tournament.format)
