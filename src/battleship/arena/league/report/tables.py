"""The standings as text, and as spreadsheets."""

from collections.abc import Iterator, Sequence

from battleship.arena.league.field import NEEDS
from battleship.arena.league.marks import Marked
from battleship.arena.league.settings import Settings
from battleship.arena.league.standings import Row, Standings
from battleship.core.text import counted
from battleship.text.spreadsheets import Value, write_csv
from battleship.text.tables import draw_table


def describe_settings(settings: Settings) -> str:
    """For everybody to read, so without the seed."""
    rules = settings.rules.brief.partition(" clock=")[0]
    games = counted(settings.games, "game")
    times = f"{settings.seconds:g} s a shot, {settings.seconds_a_game:g} s a game"
    return f"{games} a pair, {rules}, {times}"


def standings_text(standings: Standings) -> Iterator[str]:
    headings = "", "", "games", "wins", "forfeits", "rating", "95% interval", "gap to the next"
    rows = [
        [
            *_counts(row),
            row.rating and row.rating.value,
            row.rating and f"{row.rating.low} to {row.rating.high}",
            "withdrawn" if row.entry.withdrawn else row.gap,
        ]
        for row in standings.rows
    ]
    yield from draw_table(headings, rows, right=(0, 2, 3, 4, 5, 6))


def marks_text(marks: Sequence[Marked]) -> Iterator[str]:
    headings = "", "id", "score", "± error", "mean shots", "forfeits", "checks passed"
    rows = [
        [
            each.entry.student,
            each.author.id,
            score,
            error,
            shots,
            len(each.forfeits),
            each.checks_passed,
        ]
        for each in marks
        for score, shots, error, _ in [_figures(each)]
    ]
    yield from draw_table(headings, rows, right=range(2, 7))


def remarks(marks: Sequence[Marked]) -> Iterator[str]:
    """What the organiser should look into."""
    reasons = [(each.entry.name, why) for each in marks if (why := _trouble(each))]
    yield from (f"{name}: {why}." for name, why in reasons)
    if any(why.startswith(NEEDS) for _, why in reasons):
        yield "To give the whole class a Python library, list it in a file for --requirements."
    if starters := [each.entry.name for each in marks if each.is_starter]:
        yield f"An unchanged starter: {', '.join(starters)}."
    groups = {
        ", ".join(sorted(entry.name for entry in (each.entry, *each.twins)))
        for each in marks
        if each.twins and not each.is_starter
    }
    yield from (
        f"The same program, but for comments and names: {names}." for names in sorted(groups)
    )


def marks_csv(marks: Sequence[Marked], standings: Standings) -> bytes:
    levels = sorted((r.entry for r in standings.rows if r.entry.is_level), key=lambda e: e.player)
    against = {row.entry.key: row.against for row in standings.rows}
    headings = ["id", "name", "score", "mean_shots", "score_error", "shots_error", "forfeits"]
    headings += ["checks_passed", "checks"]
    headings += [f"{what}_{level.player}" for level in levels for what in ("wins", "games")]
    rows: list[list[Value]] = []
    for each in marks:
        scores = [against[each.entry.key][level.key] for level in levels]
        rows.append(
            [
                *(each.author.id, each.entry.student, *_figures(each), len(each.forfeits)),
                *(each.checks_passed, len(each.entry.checks) or None),
                *(number for score in scores for number in (score.wins, score.games)),
                *(_trouble(each), each.same_as),
            ]
        )
    return write_csv([[*headings, "withdrawn", "same_as"], *rows])


def _trouble(marked: Marked) -> str | None:
    return marked.entry.withdrawn or marked.entry.stopped


def _figures(marked: Marked) -> Sequence[str | None]:
    if not (mark := marked.mark):
        return [None] * 4
    score, shots = f"{mark.score:.1f}", f"{mark.mean_shots:.2f}"
    return score, shots, f"{mark.score_error:.1f}", f"{mark.shots_error:.2f}"


def standings_csv(standings: Standings) -> bytes:
    headings = "place name games wins forfeits rating rating_low rating_high gap withdrawn folder"
    rows = [
        [
            *_counts(row),
            *(row.rating or [None] * 3),
            row.gap,
            row.entry.withdrawn,
            None if row.entry.is_level else row.entry.key,
        ]
        for row in standings.rows
    ]
    return write_csv([headings.split(), *rows])


def cross_table_csv(standings: Standings) -> bytes:
    """How often the entry of each row has beaten that of each column."""
    entries = [row.entry for row in standings.rows]
    rows: list[list[Value]] = [
        [row.entry.name, *(None if e is row.entry else row.against[e.key].wins for e in entries)]
        for row in standings.rows
    ]
    return write_csv([["wins against", *(entry.name for entry in entries)], *rows])


def _counts(row: Row) -> list[Value]:
    return [row.place, row.entry.name, row.games, row.wins, row.forfeits]
