"""A tournament in words and rows, for the app, line mode and `battleship tournament`."""

from battleship.core.durations import describe_seconds
from battleship.core.text import counted
from battleship.protocol.tournaments import Overview, Pairing, Standing, Tournament
from battleship.text.tables import draw_table

STANDING_HEADINGS = ("#", "Player", "Points", "Tie-break", "Hit rate", "")
PAIRING_HEADINGS = ("Round", "First", "Second", "Game", "Result")
TOURNAMENT_HEADINGS = ("Code", "Format", "Host", "Entrants", "You", "State")
_FORMATS = {"swiss": "Swiss", "round-robin": "Round robin", "knockout": "Knockout"}


def describe_tournament(tournament: Tournament) -> str:
    best_of = f", best of {tournament.games}" * (tournament.games > 1)
    return (
        f"{_format(tournament)} by {tournament.host}: {counted(tournament.entrants, 'entrant')}, "
        f"{tournament.rules.brief}{best_of}, {'rated' if tournament.rated else 'not rated'}."
    )


def describe_progress(tournament: Tournament) -> str:
    """In a few words with no full stop, from the one line that a list has."""
    match tournament.state:
        case "open":
            return "Open for entries"
        case "playing":
            return f"Round {tournament.round} of {tournament.rounds}"
        case "pause":
            held = ", and it waits for the host" * tournament.held
            return f"Round {tournament.round} of {tournament.rounds} is over{held}"
        case "finished" if tournament.winner:
            return f"Won by {tournament.winner}"
    return tournament.state.capitalize()


def told(overview: Overview, topic: str, elapsed: float = 0) -> list[str]:
    """The server's sentences on that topic. `elapsed` is the seconds since it said them."""
    return [
        line.text
        if line.seconds is None
        else f"{line.text} in {describe_seconds(max(round(line.seconds - elapsed), 0))}."
        for line in overview.story
        if line.topic == topic
    ]


def tournament_row(row: Tournament) -> tuple[str, ...]:
    you = ", ".join(row.you)
    return row.code, _format(row), row.host, f"{row.entrants:>8}", you, describe_progress(row)


def standing_row(row: Standing) -> tuple[str, ...]:
    accuracy = "-" if row.accuracy is None else f"{row.accuracy:.0f}%"
    numbers = f"{row.points:>6}", f"{row.tie_break:>9}", f"{accuracy:>8}"
    state = {"in": "", "absent": "away"}.get(row.state, row.state)
    return f"{row.place:>3}", row.player, *numbers, ", ".join(filter(None, (state, row.note)))


def pairing_row(row: Pairing) -> tuple[str, ...]:
    game = row.games[-1] if row.games else ""
    return f"{row.round:>5}", row.first or "-", row.second or "-", game, row.text or row.state


def draw_standings(overview: Overview) -> list[str]:
    heading = [describe_tournament(overview.about), *told(overview, "progress")]
    rows = [standing_row(row) for row in overview.standings]
    table = draw_table(STANDING_HEADINGS, rows) if rows else []
    return [*heading, *told(overview, "news"), *table, *told(overview, "you")]


def draw_pairings(rows: list[Pairing]) -> list[str]:
    return draw_table(PAIRING_HEADINGS, map(pairing_row, rows)) if rows else ["No pairings yet."]


def _format(tournament: Tournament) -> str:
    return _FORMATS.get(tournament.format, tournament.format)
