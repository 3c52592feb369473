"""A page of boards: it lays out whatever its phase has to show, and hands it the input."""

import math
from collections.abc import Iterable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.geometry import Size
from textual.widgets import OptionList, Static

from battleship.core.durations import describe_seconds
from battleship.terminal.app import theme
from battleship.terminal.app.board_model import roster_entry
from battleship.terminal.app.game_log import GameLog
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.base import HOVER, Phase
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.session import Session
from battleship.terminal.app.widgets.bars import Bar, Buttons, Item
from battleship.terminal.app.widgets.boards import Boards, arrange
from battleship.terminal.app.widgets.feed import Feed
from battleship.terminal.app.widgets.lists import NotesPanel

_BARS = 4
"""The title, the headline, the status line and the keys."""
_LEAST_FEED = Size(36, 2)
_ROOMY_FEED = 6
_NOTES_WIDTH = 34
_READABLE = 78
_HURRY = 10
_HOUR = 3600


def _clock_face(seconds: int) -> str:
    return describe_seconds(seconds) if seconds >= _HOUR else f"{seconds // 60}:{seconds % 60:02}"


class BoardsPage(Page):
    AUTO_FOCUS = ""
    session: Session

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._headline = Bar("headline")
        self._notice = Static(classes="notice summary")
        self._roster = Buttons("roster")
        self._boards = Boards()
        self._notes = NotesPanel()
        self._log = Feed(lambda: self.game_log.newest_first(), "log")
        self._feeds = Container(self._log, classes="feeds")
        self._play_area = Horizontal(self._boards, self._notes, classes="play_area")
        self._top = Container(self._play_area, self._status, classes="top")
        self._content = Container(self._top, self._feeds, classes="content")
        self.feed_room = Size(0, 0)

    @property
    def phase(self) -> Phase:
        raise NotImplementedError

    @property
    def game_log(self) -> GameLog:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield from (self._headline, self._notice, self._roster, self._content)

    def foot(self) -> ComposeResult:
        return ()

    def hint(self) -> Text:
        return self.phase.hint()

    def notice(self) -> str:
        """What the player must know for as long as it holds. It stands under the headline."""
        return ""

    def scroll_keys(self, feed: Feed) -> Iterable[Key]:
        yield Key("pageup", lambda: feed.look_back(feed.size.height))
        yield Key("pagedown", lambda: feed.look_back(-feed.size.height))

    def press(self, event: events.Key) -> bool:
        if super().press(event):
            return True
        if self.focused is None and event.is_printable and event.character:
            self.phase.write(event.character)
        return False

    def on_boards_pointed(self, event: Boards.Pointed) -> None:
        if event.button != HOVER:
            self.clear_error()
        self.phase.point(event.seat, event.cell, event.button)
        self.changed()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.phase.pick(event.option_index)
        self.changed()

    def redraw(self) -> None:
        phase = self.phase
        phase.update()
        super().redraw()
        self.show_headline()
        self._show_play_area(phase)
        self._log.refresh()

    def show_headline(self) -> None:
        phase = self.phase
        view, left = phase.game.view, phase.game.seconds_left
        winner = view.outcome.winner if view.outcome and view.seat is not None else None
        self._headline.set_class(phase.urgent, "urgent")
        self._headline.set_class(winner is not None and winner == view.seat, "won")
        self._headline.set_class(winner is not None and winner != view.seat, "lost")
        clock, untimed = Text(), phase.game.untimed
        if untimed and untimed.told.state == "off" and self.session.server:
            clock = Text(f"Lapses in {_clock_face(math.ceil(untimed.seconds_left))}")
        if left is not None and not self.session.client.paused:
            hurry = phase.urgent and left <= _HURRY
            clock = Text(f"{'Hurry! ' * hurry}{_clock_face(math.ceil(left))}")
            self._headline.set_class(hurry, "lost")
        self._headline.show(phase.headline(), clock)

    def _show_play_area(self, phase: Phase) -> None:
        seats, notes = phase.seats(), phase.notes()
        self._roster.display = many = len(seats) > 2
        if many:
            self._roster.show([self._roster_item(phase, seat) for seat in seats])
        above = many + self.alarm_lines + self.show_lines(self._notice, self.notice())
        content = Size(self.size.width, self.size.height - _BARS - above)
        tallest = content.height - _LEAST_FEED.height
        self._boards.display, self._notes.display = bool(seats), notes is not None
        self._notes.set_class(not seats, "alone")
        if notes:
            self._notes.show(*notes)
        if seats:
            beside = _NOTES_WIDTH if notes else 0
            width, height = self._show_boards(phase, Size(content.width - beside, tallest))
            self._lay_out(content, Size(width + beside, height))
        elif notes:
            width = min(content.width, _READABLE)
            height = min(self._notes.height_for(notes.lines, width), max(tallest, 1))
            self._lay_out(content, Size(width, height))

    def _show_boards(self, phase: Phase, room: Size) -> Size:
        rules, seats = phase.game.rules, phase.seats()
        layout = arrange(len(seats), rules.rows, rules.cols, room)
        if layout.shown < len(seats):
            seats = [seats[0], phase.focus if phase.focus != seats[0] else seats[1]]
        self._boards.show([phase.model(seat) for seat in seats], rules.rows, rules.cols, layout)
        return layout.size

    def _lay_out(self, content: Size, play_area: Size) -> None:
        """The feeds line up under the boards, or go beside them in a low, wide window."""
        spare = content - play_area
        aside = spare.width >= _LEAST_FEED.width and spare.height < _ROOMY_FEED
        span = content.width if aside else min(max(play_area.width, _READABLE), content.width)
        self._content.set_class(aside, "aside")
        self._content.styles.padding = (0, (content.width - span) // 2)
        self._top.styles.width = play_area.width if aside else span
        self._play_area.styles.width, self._play_area.styles.height = play_area
        self._play_area.styles.margin = (
            0,
            0,
            0,
            0 if aside else max(span - play_area.width, 0) // 2,
        )
        self.feed_room = (
            Size(spare.width, content.height + 1) if aside else Size(span, spare.height)
        )

    def _roster_item(self, phase: Phase, seat: int) -> Item:
        def choose() -> None:
            phase.look_at(seat)
            self.changed()

        label = roster_entry(phase.game, seat)
        if seat == phase.focus:
            label.style = theme.REVERSE
        return Item(label, choose)
