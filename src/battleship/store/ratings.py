"""openskill ratings. A player is ranked by mu less three sigma: skill that is all but certain.

Anybody can make names that lose on purpose, so a game against somebody who has proved much less
than you have leaves your rating as it is, whoever wins.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from openskill.models import PlackettLuce, PlackettLuceRating

from battleship.store.records import Ending, Sql, Standing

_MODEL = PlackettLuce()
_ANCHOR_SIGMA = 0.5
DAY = 86_400_000
PROVISIONAL_GAMES = 10
"""A player with fewer rated games is provisional."""
WIDEST_GAP = 10.0


@dataclass(frozen=True, slots=True)
class Skill:
    mu: float = _MODEL.mu
    sigma: float = _MODEL.sigma
    games: int = 0
    fixed: bool = False
    """A computer level."""

    @classmethod
    def of_level(cls, mu: float) -> "Skill":
        return cls(mu, _ANCHOR_SIGMA, fixed=True)

    @property
    def rating(self) -> float:
        return self.mu - 3 * self.sigma

    def learns_from(self, opponent: "Skill") -> bool:
        """A weak level too, or enough wins against `random` would top the ranking."""
        known = opponent.fixed or opponent.games >= PROVISIONAL_GAMES
        proved = opponent.rating if known else min(opponent.rating, 0)
        return self.rating <= max(proved, 0) + WIDEST_GAP


def after_game(winner: Skill, loser: Skill) -> tuple[Skill, Skill]:
    [won], [lost] = _MODEL.rate([[_MODEL.rating(s.mu, s.sigma)] for s in (winner, loser)])
    return _updated(winner, loser, won), _updated(loser, winner, lost)


def _updated(skill: Skill, opponent: Skill, new: PlackettLuceRating) -> Skill:
    if skill.fixed:
        return skill
    mu, sigma = (new.mu, new.sigma) if skill.learns_from(opponent) else (skill.mu, skill.sigma)
    return Skill(mu, sigma, skill.games + 1)


def pair_of(keys: Iterable[str]) -> str:
    return " ".join(sorted(keys))


async def count_game(sql: Sql, game: str, pair: str, per_day: int, now: int) -> None:
    """As it begins, so that nobody can choose which of their games count by when they end them."""
    [(games_today,)] = await sql(
        "INSERT INTO pairings VALUES ($1, $2, 1) ON CONFLICT (pair) DO UPDATE SET day = $2,"
        " games = CASE WHEN pairings.day = $2 THEN pairings.games + 1 ELSE 1 END RETURNING games",
        *(pair, now // DAY),
    )
    if games_today > per_day:
        await sql("UPDATE live SET over_limit = 1 WHERE game = $1", game)


async def rate(sql: Sql, ending: Ending) -> None:
    winner, loser = both = sorted(ending.standings, key=lambda standing: not standing.won)
    skills = after_game(await _skill(sql, winner), await _skill(sql, loser))
    for standing, skill in zip(both, skills, strict=True):
        if standing.key is not None:
            await sql(
                "UPDATE players SET mu = $2, sigma = $3, rating = $4,"
                " rated_games = rated_games + 1, rated_wins = rated_wins + $5 WHERE key = $1",
                *(standing.key, skill.mu, skill.sigma, skill.rating, int(standing.won)),
            )


async def _skill(sql: Sql, standing: Standing) -> Skill:
    if standing.anchor:
        return Skill.of_level(standing.anchor[1])
    rows = await sql(
        "SELECT mu, sigma, rated_games FROM players WHERE key = $1 AND mu IS NOT NULL", standing.key
    )
    return Skill(*rows[0]) if rows else Skill()
