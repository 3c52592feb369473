"""A finished game's review, and a player's rating and habits."""

from collections import deque
from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from battleship.core.habits import Profile
from battleship.core.review import Review
from battleship.protocol.names import name_key
from battleship.terminal.app.keys import Key, key_hint
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.text import review as words
from battleship.text.grids import Screen
from battleship.text.story import Story, stories

_SCROLLBAR_AND_PADDING = 3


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
        self._stories = deque[Story]()
        """The first is on show."""
        self._at: int | None = None
        """The shot on show. None for the story."""

    def on_mount(self) -> None:
        self.pending.start(self._fetch)

    async def _fetch(self) -> None:
        client = self.session.client
        self._review = review = await client.review(self._code)
        self._me = review.seat_of(client.name)
        self._stories.extend(stories(review, self._me))

    def lines(self, screen: Screen) -> Iterable[str]:
        if self._review is None:
            return ["Going over the game…"] * self.pending.busy
        if self._at is None:
            return words.report(self._stories[0], screen)
        return words.shot_report(self._review, self._at, screen, self._me)

    def keys(self) -> Iterable[Key]:
        if self._review:
            story = self._stories[0]
            if story.predictable and story.seat == self._me:
                yield Key("h H", lambda: self.open(ProfilePage(self.session, None)), "h", "habits")
            if costly := list(story.lessons):
                for rank, index in enumerate(costly, 1):
                    yield Key(str(rank), partial(self._show, index))
                yield key_hint(" ".join("123"[: len(costly)]), "map", lambda: self._step(costly, 1))
                yield Key("n N", lambda: self._step(costly, 1))
                yield Key("p P", lambda: self._step(costly, -1))
            if shots := self._review.shots_of(story.seat):
                yield Key("left", lambda: self._step(shots, -1))
                yield Key("right enter", lambda: self._step(shots, 1), "←→", "shots")
            if self._at is not None:
                yield Key("s S", lambda: self._show(None), "s", "summary")
            yield Key("tab", self._next_player, "Tab", "next player")
        yield key_hint("↑↓", "scroll")
        yield from super().keys()

    def _step(self, among: list[int], by: int) -> None:
        """Past either end is the story."""
        ring = [None, *among]
        self._show(ring[(ring.index(self._at if self._at in among else None) + by) % len(ring)])

    def _next_player(self) -> None:
        self._stories.rotate(-1)
        self._show(None)

    def _show(self, at: int | None) -> None:
        if at is None or self._at is None:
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
