"""Saved games, as `replay.js` takes them."""

from collections.abc import Iterable, Mapping

from battleship.arena.contests.contest import Json
from battleship.arena.league.entries import Entry
from battleship.arena.league.results import Played
from battleship.core.events import Result
from battleship.core.finished import FinishedGame
from battleship.store.base import Store


async def replays(
    entry: Entry,
    games: Iterable[Played],
    entries: Mapping[str, Entry],
    names: Mapping[str, str],
    store: Store,
) -> list[Json]:
    """With `entry` as side 0, under `names`. A game that is no longer stored is left out."""
    return [
        _replay(FinishedGame.from_log(log), played, entry, entries[played.opponent], names)
        for played in games
        if (log := await store.history.log(played.code))
    ]


def _replay(
    game: FinishedGame, played: Played, entry: Entry, opponent: Entry, shown: Mapping[str, str]
) -> Json:
    rules, names = game.rules, [shown[entry.key], shown[opponent.key]]
    seats = [game.names.index(each.player) for each in (entry, opponent)]
    shots = [shot for turn in game.turns for shot in turn]
    if game.winner is None:
        ending = "Both forfeit."
    else:
        hits = sum(shot.seat == game.winner and shot.result is not Result.MISS for shot in shots)
        fired = sum(shot.seat == game.winner for shot in shots)
        how = f"in {fired} shots" if hits == sum(rules.lengths.values()) else "by forfeit"
        ending = f"{names[seats.index(game.winner)]} wins {how}."
    return {
        "code": played.code,
        "number": played.number,
        "names": names,
        "rows": rules.rows,
        "cols": rules.cols,
        "fleets": [str(game.fleets.get(seat, "0" * len(rules.cells))) for seat in seats],
        "shots": [
            [seats.index(shot.seat), shot.cell.row * rules.cols + shot.cell.col, str(shot.cell)]
            for shot in shots
        ],
        "ending": ending,
    }
