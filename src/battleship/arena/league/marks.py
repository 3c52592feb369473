"""Each student's mark, and what else the organiser should know beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files

from battleship.arena.bots.faults import Fault
from battleship.arena.bots.sources import is_source, signature
from battleship.arena.contests.scoring import Mark, Shots
from battleship.arena.league.entries import Entry, level_entry
from battleship.arena.league.results import Results
from battleship.arena.league.settings import Settings
from battleship.arena.league.submissions import Author
from battleship.protocol.names import name_key


@dataclass(frozen=True, slots=True)
class Marked:
    entry: Entry
    author: Author
    mark: Mark | None
    """None until it has shot at all the fleets."""
    forfeits: list[Fault]
    """At the secret fleets."""
    twins: list[Entry]
    """The other entries that are the same program."""
    is_starter: bool

    @property
    def checks_passed(self) -> int | None:
        if self.entry.checks or self.entry.stopped:
            return sum(bool(check.passed) for check in self.entry.checks)
        return None

    @property
    def same_as(self) -> str:
        return "a starter" if self.is_starter else ", ".join(twin.name for twin in self.twins)


def mark_all(entries: Sequence[Entry], settings: Settings, results: Results) -> list[Marked]:
    fleets, rules, starters = settings.fleets, settings.rules, _starters()
    levels = {
        level: Shots(shots for shots, _ in results.shots(level_entry(level), fleets))
        for level in settings.scale.levels_to_measure(rules)
    }

    def marked(entry: Entry, author: Author) -> Marked:
        games = results.shots(entry, fleets)
        shots = Shots(shots for shots, _ in games)
        if entry.stopped:
            shots = shots.with_the_rest_forfeited(fleets, rules)
        return Marked(
            entry,
            author,
            settings.scale.mark(shots, fleets, rules, levels),
            [forfeit for _, forfeit in games if forfeit],
            [e for e in entries if e is not entry and e.signature == entry.signature != ""],
            entry.signature in starters,
        )

    students = sorted(entries, key=lambda entry: (name_key(entry.student), entry.key))
    return [marked(entry, entry.author) for entry in students if entry.author]


def _starters() -> set[str]:
    with as_file(files("battleship.arena.bots") / "starters") as folder:
        return {signature([path]) for path in folder.iterdir() if is_source(path)}
