"""openskill ratings. A player is ranked by mu less three sigma: skill that is all but certain."""

from openskill.models import PlackettLuce, PlackettLuceRating

from battleship.store.records import Ending, Sql, Standing

_MODEL = PlackettLuce()
_ANCHOR_SIGMA = 0.5
DAY = 86_400_000


async def rate(sql: Sql, ending: Ending, now: int) -> bool:
    """Update both players' ratings, unless the pair has reached its cap for the UTC day."""
    if not ending.daily_cap:
        return False
    winner, loser = sorted(ending.standings, key=lambda standing: not standing.won)
    pair = " ".join(sorted(f"@{s.anchor[0]}" if s.anchor else str(s.key) for s in (winner, loser)))
    [(games_today,)] = await sql(
        "INSERT INTO pairings VALUES ($1, $2, 1) ON CONFLICT (pair) DO UPDATE SET day = $2,"
        " games = CASE WHEN pairings.day = $2 THEN pairings.games + 1 ELSE 1 END RETURNING games",
        pair,
        now // DAY,
    )
    if games_today > ending.daily_cap:
        return False
    teams = _MODEL.rate([[await _rating(sql, winner)], [await _rating(sql, loser)]])
    for standing, [rating] in zip((winner, loser), teams, strict=True):
        if standing.key is not None:
            await sql(
                "UPDATE players SET mu = $2, sigma = $3, rating = $4 WHERE key = $1",
                standing.key,
                rating.mu,
                rating.sigma,
                rating.ordinal(),
            )
    return True


async def _rating(sql: Sql, standing: Standing) -> PlackettLuceRating:
    if standing.anchor:
        return _MODEL.rating(mu=standing.anchor[1], sigma=_ANCHOR_SIGMA)
    rows = await sql("SELECT mu, sigma FROM players WHERE key = $1", standing.key)
    return _MODEL.rating(*rows[0]) if rows else _MODEL.rating()
