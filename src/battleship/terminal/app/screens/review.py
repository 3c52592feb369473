"""A finished game's review, and a player's rating and habits."""

from collections.abc import Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from battleship.core.habits import Profile
from battleship.core.review import Review
from battleship.protocol.names import name_key
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.text import review as words
from battleship.text.grids import Screen

_SCROLLBAR_AND_PADDING = 3
_CHART_HEIGHT = 4


class _Report(Page):
    """Lines that are made to fit the width, and scroll if they are too many."""

    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._text = Static()
        self._scroll = VerticalScroll(self._text, classes="report")

    def body(self) -> ComposeResult:
        yield self._scroll

    def lines(self, screen: Screen) -> Iterable[str]:
        raise NotImplementedError

    def redraw(self) -> None:
        screen = Screen(max(self.size.width - _SCROLLBAR_AND_PADDING, 20), colour=True)
        self._text.update(Text.from_ansi("\n".join(self.lines(screen))))
        super().redraw()


class ReviewPage(_Report):
    def __init__(self, session: Session, code: str) -> None:
        super().__init__(session)
        self.heading = f"Review of {code}"
        self._code = code
        self._review: Review | None = None
        self._me: int | None = None
        self._at: int | None = None
        """The shot on show. None for the summary."""

    def on_mount(self) -> None:
        self.pending.start(self._fetch)

    async def _fetch(self) -> None:
        client = self.session.client
        self._review = review = await client.review(self._code)
        self._me = review.seat_of(client.name)

    def lines(self, screen: Screen) -> Iterable[str]:
        review, at = self._review, self._at
        if review is None:
            return ["Going over the game…"] * self.pending.busy
        if at is None:
            return words.report(review, screen, self._me, chart_height=7)
        heat = screen.draw([words.heat_picture(review, at)])
        chart = words.draw_game_chart(review, screen.width, _CHART_HEIGHT, at)
        return [*heat, words.HEAT_LEGEND, *chart, words.chart_legend(review)]

    def hint(self) -> Text:
        if self._review is None or self._at is None:
            return Text()
        style = theme.KEY if self._review.shots[self._at].costly else theme.PLAIN
        return Text(words.describe_shot(self._review, self._at, self._me), style)

    def keys(self) -> Iterable[Key]:
        if self._review and (shots := self._review.shots):
            every = range(len(shots))
            costly = [index for index in every if shots[index].costly]
            yield Key("left", lambda: self._step(every, -1))
            yield Key("right enter", lambda: self._step(every, 1), "←→", "shots")
            if costly:
                yield Key("p P", lambda: self._step(costly, -1))
                yield Key("n N", lambda: self._step(costly, 1), "n p", "costly shots")
            if self._at is not None:
                yield Key("s S", lambda: self._show(None), "s", "summary")
        yield key_hint("↑↓", "scroll")
        yield from super().keys()

    def _step(self, among: Iterable[int], by: int) -> None:
        """Past either end is the summary."""
        at = self._at
        ahead = [index for index in among if at is None or (index - at) * by > 0]
        self._show(ahead[0 if by > 0 else -1] if ahead else None)

    def _show(self, at: int | None) -> None:
        if (at is None) != (self._at is None):
            self._scroll.scroll_home(animate=False)
        self._at = at


class ProfilePage(_Report):
    def __init__(self, session: Session, player: str | None) -> None:
        """With no `player`, it is the session's own."""
        super().__init__(session)
        self.heading = (
            f"{_subject(session, player).capitalize()} of {player or session.client.name}"
        )
        self._player = player
        self._profile: Profile | None = None

    def on_mount(self) -> None:
        self.pending.start(self._fetch)

    async def _fetch(self) -> None:
        self._profile = await self.session.client.profile(self._player)

    def lines(self, screen: Screen) -> Iterable[str]:
        return words.profile_report(self._profile, screen) if self._profile else ()

    def keys(self) -> Iterable[Key]:
        yield key_hint("↑↓", "scroll")
        yield from super().keys()


def review_key(page: Page, session: Session, code: str) -> Key:
    return Key("a A", lambda: page.open(ReviewPage(session, code)), "a", "review")


def habits_key(page: Page, session: Session, player: str | None) -> Key:
    return Key(
        "p P", lambda: page.open(ProfilePage(session, player)), "p", _subject(session, player)
    )


def _subject(session: Session, player: str | None) -> str:
    own = player is None or name_key(player) == name_key(session.client.name or "")
    return "habits" if own else "rating"
