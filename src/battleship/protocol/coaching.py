"""The answers to `REVIEW`, `HINT` and `PROFILE`, written and read. Shots are numbered from 1.

A map has two digits for each cell, row by row: a percentage. Where that is 100, the map has 99
and a later field lists the cell by its number.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from datetime import datetime
from typing import TypeVar

from battleship.core import events
from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.habits import Habits, Profile
from battleship.core.review import Review, ReviewedPlayer, ReviewedShot
from battleship.core.rules import Rules
from battleship.protocol import messages
from battleship.protocol.events import read_event
from battleship.protocol.fields import Text, write_field
from battleship.protocol.messages import Answer, Message

_Row = TypeVar("_Row", bound=Message)
# A percentage travels as the byte that has its two digits in hexadecimal.
_TO_DIGITS = bytes(int(str(min(number, 99)), 16) for number in range(256))
_FROM_DIGITS = bytes.maketrans(_TO_DIGITS[:100], bytes(range(100)))


class Coaching(Answer):
    """These lines are only ever answers, and give their numbers in full."""

    def __str__(self) -> str:
        fields = (str(v) if isinstance(v, float) else write_field(v) for v in vars(self).values())
        return " ".join([self.kind, *fields])


@dataclass
class Heat(Coaching, kind="HEAT"):
    turn: int
    chances: str
    certain: tuple[str, ...]


@dataclass
class Judged(Coaching, kind="JUDGED"):
    shot: int
    turn: int
    player: str
    cell: str
    result: str
    chance: float
    best: str
    best_chance: float
    cost: float
    luck: float
    mistake: str | None
    text: Text


@dataclass
class Opening(Coaching, kind="OPENING"):
    player: str
    predictable: bool
    text: Text


@dataclass
class Costly(Coaching, kind="COSTLY"):
    shot: int
    text: Text


@dataclass
class Verdict(Coaching, kind="VERDICT"):
    player: str
    shots: int
    skill: float | None
    cost: float
    luck: float
    hidden: float | None
    learns: bool
    foresaw: tuple[str, ...]


@dataclass
class Summary(Coaching, kind="SUMMARY"):
    text: Text


@dataclass
class Advice(Coaching, kind="ADVICE"):
    target: str
    cells: tuple[str, ...]
    chance: float
    """Of a hit on the first of the cells."""
    text: Text


@dataclass
class RatingThen(Coaching, kind="TREND"):
    when: datetime
    rating: float


@dataclass
class HabitMaps(Coaching, kind="HABITS"):
    games: int
    hides: str
    shoots_first: str
    rules: Rules
    always_hides: tuple[str, ...]
    always_shoots_first: tuple[str, ...]


@dataclass
class Profiled(Coaching, kind="PROFILE"):
    player: str


def write_judged(
    shots: Iterable[ReviewedShot],
    first: int,
    names: Sequence[str],
    explain: Callable[[ReviewedShot], str],
) -> Iterator[Message]:
    """Whole turns, of which the first shot has the number `first`."""
    turn = None
    for number, each in enumerate(shots, first):
        if each.turn != turn:
            yield Heat(turn := each.turn, _write_map(each.heat), _hundreds(each.heat))
        shot = each.shot
        yield Judged(
            *(number, turn, names[shot.seat], str(shot.cell), shot.result, each.chance),
            *(str(each.best), each.best_chance, each.cost, each.luck, each.mistake, explain(each)),
        )


def write_verdicts(review: Review) -> list[Message]:
    return [Verdict(*astuple(player)) for player in review.players]


def read_review(lines: Sequence[Message]) -> Review:
    """From all that arrived after the command. News of a live game may come before `BEGIN`."""
    try:
        block = lines[lines.index(messages.Begin("REVIEW")) :]
        [opening] = _only(messages.Game, block)
        story = [read_event(line, opening.players, opening.rules, None) for line in block]
        maps = {line.turn: _read_map(line.chances, line.certain) for line in _only(Heat, lines)}
        costly = {line.shot for line in _only(Costly, block)}
        fired = [event for event in story if isinstance(event, events.Shot)]
        shots = [
            ReviewedShot(
                *(shot, line.turn, line.chance, Cell.parse(line.best), line.best_chance),
                *(line.cost, line.luck, line.mistake, maps[line.turn], line.shot in costly),
            )
            for shot, line in zip(fired, _only(Judged, lines), strict=True)
        ]
        [winner] = [event.winner for event in story if isinstance(event, events.Over)]
    except (ValueError, LookupError):
        raise Malformed("the server sent a review that does not fit its game") from None
    fleets = {event.seat: event.board for event in story if isinstance(event, events.Revealed)}
    players = [ReviewedPlayer(*astuple(line)) for line in _only(Verdict, block)]
    return Review(opening.rules, players, winner, fleets, shots)


def write_profile(profile: Profile) -> list[Message]:
    lines: list[Message] = [Profiled(profile.name), *(RatingThen(*r) for r in profile.ratings)]
    if habits := profile.habits:
        hides, first = habits.hides, habits.shoots_first
        maps, always = (_write_map(hides), _write_map(first)), (_hundreds(hides), _hundreds(first))
        lines.append(HabitMaps(habits.games, *maps, habits.rules, *always))
    return lines


def read_profile(lines: Sequence[Message]) -> Profile:
    habits = None
    for line in _only(HabitMaps, lines):
        hides = _read_map(line.hides, line.always_hides)
        first = _read_map(line.shoots_first, line.always_shoots_first)
        habits = Habits(line.rules, line.games, hides, first)
    ratings = [(line.when, line.rating) for line in _only(RatingThen, lines)]
    return Profile(_only(Profiled, lines)[0].player, ratings, habits)


def _only(kind: type[_Row], lines: Sequence[Message]) -> list[_Row]:
    return [line for line in lines if isinstance(line, kind)]


def _write_map(percentages: bytes) -> str:
    return percentages.translate(_TO_DIGITS).hex()


def _hundreds(percentages: bytes) -> tuple[str, ...]:
    if 100 not in percentages:
        return ()
    return tuple(str(cell) for cell, percentage in enumerate(percentages) if percentage == 100)


def _read_map(digits: str, hundreds: Sequence[str]) -> bytes:
    if not digits.isdecimal():
        raise ValueError(digits)
    percentages = bytearray.fromhex(digits).translate(_FROM_DIGITS)
    for cell in hundreds:
        percentages[int(cell)] = 100
    return bytes(percentages)
