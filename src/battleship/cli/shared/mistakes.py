"""`battleship review --player`: what each kind of mistake has cost a player over many games."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from battleship.core.review import Mistake, Review
from battleship.core.text import counted
from battleship.text.story import explain
from battleship.text.tables import draw_table

_MEANINGS = {
    Mistake.IMPOSSIBLE: "fired where no ship could lie",
    Mistake.LEFT_WOUNDED: "left a wounded ship",
    Mistake.POOR_FOLLOW_UP: "followed a hit the less likely way",
    Mistake.UNLIKELY: "searched where a ship was less likely",
}


@dataclass(frozen=True, slots=True)
class Example:
    game: str
    shot: int
    """Counted among the player's own, as `--player` with `--shot` does."""
    cell: str
    cost: float
    best_chance: float
    comment: str


@dataclass(slots=True)
class Kind:
    mistake: str
    worst: Example
    shots: int = 0
    cost: float = 0


@dataclass(slots=True)
class Mistakes:
    player: str
    games: int = 0
    shots: int = 0
    kinds: dict[str, Kind] = field(default_factory=dict)

    def add(self, code: str, review: Review, seat: int) -> None:
        own = [review.shots[index] for index in review.shots_of(seat)]
        self.games += bool(own)
        self.shots += len(own)
        for number, each in enumerate(own, 1):
            if each.mistake:
                cell, comment = str(each.shot.cell), explain(each, review.names)
                example = Example(code, number, cell, each.cost, each.best_chance, comment)
                kind = self.kinds.setdefault(each.mistake, Kind(each.mistake, example))
                kind.worst = max(kind.worst, example, key=lambda one: (one.cost, one.best_chance))
                kind.shots += 1
                kind.cost += each.cost

    def document(self) -> dict[str, Any]:
        kinds = self._costliest_first()
        return {
            "player": self.player,
            "games": self.games,
            "shots": self.shots,
            "cost": round(sum(kind.cost for kind in kinds), 2),
            "mistakes": [asdict(kind) | {"cost": round(kind.cost, 2)} for kind in kinds],
        }

    def report(self, where: str) -> Iterator[str]:
        """`where` has the options that lead to the same games."""
        kinds, games = self._costliest_first(), counted(self.games, "game")
        shots = counted(self.shots, "shot")
        if not kinds:
            yield f"{self.player} made no mistake in {games}, and {shots}."
            return
        cost = sum(kind.cost for kind in kinds) / self.games
        yield f"{self.player}: {games}, {shots}. Mistakes cost {cost:.1f} shots a game."
        yield ""
        rows = [
            (
                kind.mistake,
                kind.shots,
                f"{kind.cost:.1f}",
                f"{kind.cost / self.games:.2f}",
                _MEANINGS[Mistake(kind.mistake)],
            )
            for kind in kinds
        ]
        yield from draw_table(("mistake", "times", "cost", "a game", ""), rows, right=(1, 2, 3))
        for kind in kinds:
            worst = kind.worst
            yield ""
            yield f"Worst {kind.mistake}: shot {worst.shot} at {worst.cell}. {worst.comment}"
            words = f"{worst.game} --player {self.player} --shot {worst.shot}"
            yield f"  battleship review {words}{where}"

    def _costliest_first(self) -> list[Kind]:
        return sorted(self.kinds.values(), key=lambda kind: -kind.cost)
