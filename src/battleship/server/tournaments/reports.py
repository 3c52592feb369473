"""What anybody may look up about tournaments, as messages, under the players' present names."""

from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain, count

from battleship._tasks import in_slices
from battleship.core.seats import whole_seconds
from battleship.protocol import tournaments as lines
from battleship.protocol.errors import NotFound
from battleship.protocol.messages import Message
from battleship.server.tournaments.director import Director
from battleship.server.tournaments.directors import Directors
from battleship.store.base import Store
from battleship.store.clock import Clock
from battleship.store.tournaments import Listed
from battleship.text.spreadsheets import Value
from battleship.tournament import requests, rounds
from battleship.tournament.standings import Standing, summary
from battleship.tournament.state import Pairing, Tournament
from battleship.tournament.story import Sentence, Story, describe_place
from battleship.tournament.terms import KNOCKOUT

MOST_LISTED = 50
_STANDING_COLUMNS = "place name points tie_break played wins byes accuracy_percent state"
_PAIRING_COLUMNS = "round number first second first_wins second_wins state winner games"

Names = Mapping[str, str]
"""What each entrant is called today, by key."""


class Reports:
    def __init__(self, directors: Directors, store: Store, clock: Clock) -> None:
        self._directors, self._store, self._clock = directors, store, clock

    async def describe(self, code: str, asker: str) -> lines.Tournament:
        return (await self._describe([await self._find(code, asker)]))[0]

    async def page(self, asker: str, before: str | None) -> list[lines.Tournament]:
        if (page := await self._store.tournaments.page(asker, before, MOST_LISTED)) is None:
            raise NotFound(f"the list has no tournament {before}")
        return await self._describe(page)

    async def standings(self, code: str) -> list[lines.Standing]:
        """Those of a finished tournament are stored, so its log need not be replayed."""
        format_name = (await self._find(code, "")).summary.terms.format
        if (table := await self._store.tournaments.final_standings(code)) is None:
            director = await self._directors.find(code)
            async with director.look() as tournament:
                table = director.table(tournament)
        names = await self._names({row.key: row.name for row in table})
        return [_standing(row, names, format_name) async for row in in_slices(table)]

    async def pairings(self, code: str, number: int | None) -> list[lines.Pairing]:
        """Of that round, or of the latest and the one that comes after the pause."""
        director = await self._directors.find(code)
        async with director.look() as tournament:
            begun = len(tournament.rounds)
            wanted = [begun, begun + 1] if number is None else [number]
            pairings = [p for n in wanted if 1 <= n <= begun for p in tournament.rounds[n - 1]]
            if begun + 1 in wanted:
                pairings += await _next_round(director, tournament)
            return await _pairings(tournament, pairings, await self._names_in(tournament))

    async def overview(self, code: str, asker: str, *, moderator: bool) -> list[Message]:
        """All that a screen shows, as of one moment."""
        director = await self._directors.find(code)
        async with director.look() as tournament:
            table, names = director.table(tournament), await self._names_in(tournament)
            own = tournament.entrants.get(asker)
            entered = own is not None and own.state in ("in", "absent")
            listed = Listed(code, summary(tournament, table), asker == tournament.host, entered)
            shown, coming = tournament.rounds[-1:], await _next_round(director, tournament)
            if tournament.terms.format == KNOCKOUT and shown:
                coming += rounds.bracket_to_come(tournament, coming or shown[0])
                shown = tournament.rounds
            story, format_name = Story(tournament, names, coming), tournament.terms.format
            offers = story.offers(asker, moderator=moderator)
            settings = story.open_settings() if "set" in offers else ()
            sentences = in_slices(
                _sentences(story, table, asker, offers, self._clock.pauses.resumed)
            )
            return [
                *await self._describe([listed]),
                lines.Offers(tuple(offers), tuple(settings)),
                *[self._story(topic, sentence) async for topic, sentence in sentences],
                *(
                    lines.StandIn(each.round, names[each.loser or ""], names[each.winner or ""])
                    for each in story.replaceable()
                ),
                *[line async for line in in_slices(_kept_apart(tournament, names, asker))],
                *[_standing(row, names, format_name) async for row in in_slices(table)],
                *await _pairings(tournament, chain(*shown, coming), names),
            ]

    async def standings_table(self, code: str) -> AsyncIterator[list[Sequence[Value]]]:
        """A half has a column of its own, since Excel may read 4.5 as a date."""
        yield [(*_STANDING_COLUMNS.split(), "tie_break_half", "decided_by")] + [
            (
                *(row.place, row.player, row.points, int(row.tie_break)),
                *(row.played, row.wins, row.byes),
                None if row.accuracy is None else round(row.accuracy),
                *(row.state, int(row.tie_break % 1 * 2), row.decided_by),
            )
            for row in await self.standings(code)
        ]

    async def pairings_table(self, code: str) -> AsyncIterator[list[Sequence[Value]]]:
        """A round at a time, so that a slow reader holds neither the tournament nor memory."""
        async with (await self._directors.find(code)).look() as tournament:
            names = await self._names_in(tournament)
        yield [_PAIRING_COLUMNS.split()]
        for done in count():
            async with (await self._directors.find(code)).look() as tournament:
                if done == len(tournament.rounds):
                    return
                if tournament.entrants.keys() - names.keys():
                    names = await self._names_in(tournament)
                rows: list[Sequence[Value]] = [
                    (
                        *(each.round, each.number, *(key and names[key] for key in each.players)),
                        *(*each.wins, each.state, each.winner and names[each.winner]),
                        " ".join(each.games),
                    )
                    for each in tournament.rounds[done]
                ]
            yield rows

    async def _find(self, code: str, asker: str) -> Listed:
        if not (listed := await self._store.tournaments.find(code, asker)):
            raise NotFound(f"there is no tournament {code}")
        return listed

    async def _names_in(self, tournament: Tournament) -> Names:
        return await self._names({key: each.name for key, each in tournament.entrants.items()})

    async def _names(self, as_entered: Names) -> Names:
        now = await self._store.names.current(as_entered.values())
        return {key: now.get(name, name) for key, name in as_entered.items()}

    def _story(self, topic: str, sentence: Sentence) -> lines.Story:
        return lines.Story(topic, self._seconds_until(sentence.due), sentence.text)

    def _seconds_until(self, due: int | None) -> int | None:
        return None if due is None else whole_seconds(due - self._clock.now())

    async def _describe(self, found: Sequence[Listed]) -> list[lines.Tournament]:
        named = (name for each in found for name in (each.summary.host, each.summary.winner))
        now = await self._store.names.current(named)
        return [_line(each, now, self._seconds_until(each.summary.next_round_at)) for each in found]


async def _next_round(director: Director, tournament: Tournament) -> list[Pairing]:
    if not rounds.is_between_rounds(tournament):
        return []
    coming = enumerate(await director.next_round(tournament), 1)
    return [Pairing(len(tournament.rounds) + 1, number, pair, "next") for number, pair in coming]


def _sentences(
    story: Story, table: list[Standing], asker: str, offers: Sequence[str], resumed: int
) -> Iterator[tuple[str, Sentence]]:
    yield "progress", story.progress(table, resumed)
    if own := story.own_part(asker, table):
        yield "you", own
    yield "terms", Sentence(story.terms())
    if order := story.order():
        yield "order", Sentence(order)
    yield from (("news", Sentence(text)) for text in story.news())
    yield from (("schedule", Sentence(text)) for text in story.schedule(asker))
    if "withdraw" in offers:
        yield "withdraw", Sentence(story.on_withdrawing(asker))
    if "start" in offers:
        yield "start", Sentence(story.on_starting())
    if "finish" in offers:
        yield "finish", Sentence(story.on_finishing())


def _kept_apart(tournament: Tournament, names: Names, asker: str) -> Iterator[lines.Apart]:
    """Why two people should not meet is their own affair, so only the host is told."""
    for one, others in tournament.apart.items() if asker == tournament.host else ():
        for other in sorted(others):
            if one < other and one in names and other in names:
                yield lines.Apart(names[one], names[other])


def _standing(row: Standing, names: Names, format_name: str) -> lines.Standing:
    return lines.Standing(
        *(row.place, names[row.key], row.points, row.tie_break, row.played, row.wins, row.byes),
        *(row.accuracy, row.state, row.decided_by, describe_place(row, format_name)),
    )


async def _pairings(
    tournament: Tournament, pairings: Iterable[Pairing], names: Names
) -> list[lines.Pairing]:
    story = Story(tournament, names)

    def line(each: Pairing) -> lines.Pairing:
        first, second, winner = (key and names[key] for key in (*each.players, each.winner))
        sides = {each.players[0]: "first", each.players[1]: "second", None: "neither"}
        return lines.Pairing(
            *(each.round, each.number, first, second, *each.wins, each.state, winner, each.games),
            tuple(names[key] for key in story.gone(each)),
            tuple(sides[key] for key in requests.corrections(tournament, each)),
            story.result(each),
        )

    return [line(each) async for each in in_slices(pairings)]


def _line(listed: Listed, names: Mapping[str, str], seconds: int | None) -> lines.Tournament:
    about, terms = listed.summary, listed.summary.terms
    return lines.Tournament(
        listed.code,
        terms.format,
        about.state,
        names.get(about.host, about.host),
        about.round,
        about.rounds,
        about.entrants,
        seconds,
        about.held,
        about.winner and names.get(about.winner, about.winner),
        ("host",) * listed.hosts + ("entered",) * listed.entered,
        terms.games,
        terms.pause,
        terms.wait,
        terms.limit,
        terms.rated,
        terms.private,
        datetime.fromtimestamp(about.created // 1000, UTC),
        terms.rules,
        terms.third,
    )
