"""The ranking, and finished games."""

from collections.abc import Iterable

from rich.text import Text
from textual.app import ComposeResult

from battleship.client import messages
from battleship.core.text import counted
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.new_game import challenge_key
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.screens.replay import open_replay
from battleship.terminal.app.screens.review import habits_key, review_key
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.lists import Table
from battleship.text import wording
from battleship.text.lobby import PROVISIONAL, describe_rating, label_bot

PAGE = 50
RANKED = 100
_NEXT_SHOWN = {None: "people", "people": "bots", "bots": None}


class RankingPage(Page):
    heading = "Ranking"
    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = Table("Place", "Player", "Rating", "Rated games", "Won", "Accuracy")
        self._ranks: dict[str, messages.Rank] = {}
        self._own: messages.Rank | None = None
        self._more = True
        self._only: str | None = None

    def body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self.pending.start(self._fetch_more)

    async def _fetch_more(self) -> None:
        client = self.session.client
        ranks = await client.top(RANKED, len(self._ranks), self._only)
        self._more = len(ranks) == RANKED
        self._ranks |= {rank.player: rank for rank in ranks}
        self._own = own = self._own or await client.record()
        shown = self._ranks | ({own.player: own} if own.place and not self._only else {})
        self._table.show({name: _rank_row(rank) for name, rank in shown.items()})

    def _show_others(self) -> None:
        async def start_again() -> None:
            self._only, self._ranks = _NEXT_SHOWN[self._only], {}
            await self._fetch_more()

        self.request(start_again)

    def on_data_table_row_highlighted(self) -> None:
        if self._more and self._table.cursor_row >= len(self._ranks) - 1:
            self.pending.start(self._fetch_more)
        self.changed()

    def hint(self) -> Text:
        if (own := self._own) is None:
            return Text()
        record = f"{counted(own.rated_wins, 'win')} in {counted(own.rated_games, 'rated game')}"
        words = [
            f"Only {self._only} are shown." if self._only else "",
            "No rated games yet." * (not self._ranks),
            f"You are number {own.place}: {record}." if own.place else "You are unranked.",
            PROVISIONAL * any(rank.provisional for rank in self._ranks.values()),
        ]
        return Text(" ".join(filter(None, words)), theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "choose")
        yield key_hint("Enter", "their games", self.on_data_table_row_selected)
        yield Key("f", self._show_others, "f", _NEXT_SHOWN[self._only] or "everybody")
        yield habits_key(self, self.session, self._table.chosen)
        yield from challenge_key(self, self.session, self._table.chosen)
        yield from super().keys()

    def on_data_table_row_selected(self) -> None:
        if player := self._table.chosen:
            self.open(HistoryPage(self.session, player))


def _rank_row(rank: messages.Rank) -> tuple[str, ...]:
    rating = describe_rating(rank.rating, provisional=rank.provisional)
    games = f"{rank.rated_games:>11}", f"{rank.rated_wins:>3}"
    numbers = f"{rating:>6}", *games, f"{rank.accuracy:>8.0%}"
    return f"{rank.place or '-':>5}", label_bot(rank.player, bot=rank.bot), *numbers


class HistoryPage(Page):
    session: Session

    def __init__(self, session: Session, player: str | None) -> None:
        super().__init__(session)
        self._player = self._showing = player
        self._table = Table("Ended", "Players", "Winner", "Shots", "Rules")
        self._games: dict[str, messages.Past] = {}
        self._more = True

    def body(self) -> ComposeResult:
        yield self._table

    def on_mount(self) -> None:
        self._fetch_more()

    def _fetch_more(self) -> None:
        async def fetch() -> None:
            last = next(reversed(self._games), None)
            games = await self.session.client.history(self._showing, before=last, limit=PAGE)
            self._more = len(games) == PAGE
            self._games |= {game.game: game for game in games}
            self._table.show({code: _past_row(game) for code, game in self._games.items()})

        if self._more:
            self.pending.start(fetch)

    def redraw(self) -> None:
        self.heading = f"History of {self._showing}" if self._showing else "History"
        super().redraw()

    def hint(self) -> Text:
        if game := self._games.get(self._table.chosen or ""):
            rated = ", rated" if game.rated else ", not rated"
            return Text(f"{game.game}: {wording.describe_rules(game.rules)}{rated}.", theme.QUIET)
        return Text("" if self.pending.busy else "No finished games yet.", theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "choose")
        yield key_hint("Enter", "replay", self.on_data_table_row_selected)
        if code := self._table.chosen:
            yield review_key(self, self.session, code)
        yield habits_key(self, self.session, self._player)
        yield from challenge_key(self, self.session, self._showing)
        if self._player:
            yield Key("tab", self._switch, "Tab", "everybody" if self._showing else self._player)
        yield from super().keys()

    def _switch(self) -> None:
        if not self.pending.busy:
            self._showing = None if self._showing else self._player
            self._games, self._more = {}, True
            self._table.show({})
            self._fetch_more()

    def on_data_table_row_highlighted(self) -> None:
        if self._table.cursor_row >= len(self._games) - 1:
            self._fetch_more()
        self.changed()

    def on_data_table_row_selected(self) -> None:
        if code := self._table.chosen:
            open_replay(self, self.session, code)


def _past_row(game: messages.Past) -> tuple[str, ...]:
    ended = f"{game.ended.astimezone():%b %d %H:%M}"
    return (
        ended,
        ", ".join(game.players),
        game.winner or "nobody",
        f"{game.shots:>5}",
        game.rules.brief,
    )
