"""What anybody may look up about tournaments, as messages, under the players' present names."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from battleship.protocol import tournaments as lines
from battleship.protocol.errors import NotFound
from battleship.server.tournaments.directors import Directors
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.tournaments import Listed
from battleship.text.spreadsheets import Value
from battleship.tournament import rounds
from battleship.tournament.standings import standings
from battleship.tournament.state import Pairing, Tournament

MOST_LISTED = 50


class Reports:
    def __init__(self, directors: Directors, store: Store, clock: Clock) -> None:
        self._directors, self._store, self._clock = directors, store, clock

    async def describe(self, code: str, asker: str) -> lines.Tournament:
        if not (listed := await self._store.tournaments.find(code, asker)):
            raise NotFound(f"there is no tournament {code}")
        return (await self._describe([listed]))[0]

    async def page(self, asker: str, before: str | None) -> list[lines.Tournament]:
        if (page := await self._store.tournaments.page(asker, before, MOST_LISTED)) is None:
            raise NotFound(f"the list has no tournament {before}")
        return await self._describe(page)

    async def standings(self, code: str) -> list[lines.Standing]:
        async with (await self._directors.find(code)).look() as tournament:
            rows = standings(tournament)
        now = await self._store.names.current(row.name for row in rows)
        return [
            lines.Standing(
                place,
                now.get(row.name, row.name),
                row.points,
                row.tie_break,
                row.played,
                row.wins,
                row.byes,
                row.accuracy,
                row.state,
            )
            for place, row in enumerate(rows, 1)
        ]

    async def pairings(self, code: str, number: int | None) -> list[lines.Pairing]:
        """Of that round, or of the latest and the one that comes after the pause."""
        director = await self._directors.find(code)
        async with director.look() as tournament:
            begun = len(tournament.rounds)
            wanted = [begun, begun + 1] if number is None else [number]
            pairings = [p for n in wanted if 1 <= n <= begun for p in tournament.rounds[n - 1]]
            if begun + 1 in wanted and rounds.is_between_rounds(tournament):
                coming = enumerate(await director.next_round(tournament), 1)
                pairings += [Pairing(begun + 1, n, pair, "next") for n, pair in coming]
            return await self._pairing_lines(tournament, pairings)

    async def standings_table(self, code: str) -> list[Sequence[Value]]:
        headings = ("place", "name", "points", "tie_break", "played", "wins", "byes")
        return [(*headings, "accuracy_percent", "state")] + [
            (
                *(row.place, row.player, row.points, row.tie_break, row.played, row.wins, row.byes),
                None if row.accuracy is None else round(row.accuracy),
                row.state,
            )
            for row in await self.standings(code)
        ]

    async def pairings_table(self, code: str) -> list[Sequence[Value]]:
        async with (await self._directors.find(code)).look() as tournament:
            every = [pairing for pairings in tournament.rounds for pairing in pairings]
            rows = await self._pairing_lines(tournament, every)
        headings = ("round", "number", "first", "second", "first_wins", "second_wins")
        return [(*headings, "state", "winner", "games")] + [
            (
                *(row.round, row.number, row.first, row.second, row.first_wins, row.second_wins),
                *(row.state, row.winner, " ".join(row.games)),
            )
            for row in rows
        ]

    async def _pairing_lines(
        self, tournament: Tournament, pairings: Iterable[Pairing]
    ) -> list[lines.Pairing]:
        entrants = tournament.entrants.values()
        now = await self._store.names.current(entrant.name for entrant in entrants)
        names: dict[str | None, str] = {e.key: now.get(e.name, e.name) for e in entrants}
        return [
            lines.Pairing(
                each.round,
                each.number,
                names.get(each.players[0]),
                names.get(each.players[1]),
                each.wins[0],
                each.wins[1],
                each.state,
                names.get(each.winner),
                tuple(each.games),
            )
            for each in pairings
        ]

    async def _describe(self, found: Sequence[Listed]) -> list[lines.Tournament]:
        named = (name for each in found for name in (each.summary.host, each.summary.winner))
        now = await self._store.names.current(named)
        return [_line(each, now, self._clock.now()) for each in found]


def _line(listed: Listed, names: dict[str, str], now: int) -> lines.Tournament:
    summary, terms = listed.summary, listed.summary.terms
    due = summary.next_round_at
    return lines.Tournament(
        listed.code,
        terms.format,
        summary.state,
        names.get(summary.host, summary.host),
        summary.round,
        summary.rounds,
        summary.entrants,
        None if due is None else max(due - now + 999, 0) // 1000,
        summary.held,
        summary.winner and names.get(summary.winner, summary.winner),
        ("host",) * listed.hosts + ("entered",) * listed.entered,
        terms.games,
        terms.pause,
        terms.wait,
        terms.limit,
        terms.rated,
        terms.private,
        datetime.fromtimestamp(summary.created // 1000, UTC),
        terms.rules,
    )
