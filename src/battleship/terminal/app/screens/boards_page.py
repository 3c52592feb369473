"""A page of boards: it lays out whatever its phase has to show, and hands it the input."""

import math
from collections.abc import Iterable

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal
from textual.geometry import Size
from textual.widgets import OptionList

from battleship.terminal.app import look
from battleship.terminal.app.charts import roster_entry
from battleship.terminal.app.journal import Journal
from battleship.terminal.app.keys import Key
from battleship.terminal.app.phases.base import HOVER, Phase
from battleship.terminal.app.screens.page import Page
from battleship.terminal.app.widgets.bars import Bar, Buttons, Item
from battleship.terminal.app.widgets.boards import Boards, arrange
from battleship.terminal.app.widgets.feed import Feed
from battleship.terminal.app.widgets.lists import Sheet

_BARS = 4
"""The title, the headline, the remark and the keys."""
_LEAST_FEED = Size(36, 2)
_ROOMY_FEED = 6
_NOTES_WIDTH = 34
_READABLE = 78
_HURRY = 10


class BoardsPage(Page):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self._headline = Bar("headline")
        self._roster = Buttons("roster")
        self._boards = Boards()
        self._sheet = Sheet()
        self._log = Feed(lambda: self.journal.newest_first(), "log")
        self._feeds = Container(self._log, classes="feeds")
        self._stage = Horizontal(self._boards, self._sheet, classes="stage")
        self._top = Container(self._stage, self._remark, classes="top")
        self._floor = Container(self._top, self._feeds, classes="floor")
        self.feed_room = Size(0, 0)

    @property
    def phase(self) -> Phase:
        raise NotImplementedError

    @property
    def journal(self) -> Journal:
        raise NotImplementedError

    def body(self) -> ComposeResult:
        yield from (self._headline, self._roster, self._floor)

    def foot(self) -> ComposeResult:
        return ()

    def hint(self) -> Text:
        return self.phase.hint()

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
            self.clear_complaint()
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
        self._show_stage(phase)
        self._log.refresh()

    def show_headline(self) -> None:
        phase = self.phase
        view, left = phase.game.view, phase.game.seconds_left
        winner = view.outcome.winner if view.outcome and view.seat is not None else None
        self._headline.set_class(phase.urgent, "urgent")
        self._headline.set_class(winner is not None and winner == view.seat, "won")
        self._headline.set_class(winner is not None and winner != view.seat, "lost")
        clock = Text()
        if left is not None and not self.shell.paused:
            minutes, seconds = divmod(math.ceil(left), 60)
            hurry = phase.urgent and left <= _HURRY
            clock = Text(f"{'Hurry! ' * hurry}{minutes}:{seconds:02}")
            self._headline.set_class(hurry, "lost")
        self._headline.show(phase.headline(), clock)

    def _show_stage(self, phase: Phase) -> None:
        seats, notes = phase.seats(), phase.notes()
        self._roster.display = crowd = len(seats) > 2
        if crowd:
            self._roster.show([self._roster_item(phase, seat) for seat in seats])
        floor = Size(self.size.width, self.size.height - _BARS - crowd)
        tallest = floor.height - _LEAST_FEED.height
        self._boards.display, self._sheet.display = bool(seats), notes is not None
        self._sheet.set_class(not seats, "alone")
        if notes:
            self._sheet.show(*notes)
        if seats:
            beside = _NOTES_WIDTH if notes else 0
            width, height = self._show_boards(phase, Size(floor.width - beside, tallest))
            self._lay_out(floor, Size(width + beside, height))
        elif notes:
            width = min(floor.width, _READABLE)
            height = min(self._sheet.height_for(notes.lines, width), max(tallest, 1))
            self._lay_out(floor, Size(width, height))

    def _show_boards(self, phase: Phase, room: Size) -> Size:
        rules, seats = phase.game.rules, phase.seats()
        way = arrange(len(seats), rules.rows, rules.cols, room)
        if way.shown < len(seats):
            seats = [seats[0], phase.focus if phase.focus != seats[0] else seats[1]]
        self._boards.show([phase.chart(seat) for seat in seats], rules.rows, rules.cols, way)
        return way.size

    def _lay_out(self, floor: Size, stage: Size) -> None:
        """The feeds go under the stage and line up with it, or beside it in a low, wide window."""
        spare = floor - stage
        aside = spare.width >= _LEAST_FEED.width and spare.height < _ROOMY_FEED
        span = floor.width if aside else min(max(stage.width, _READABLE), floor.width)
        self._floor.set_class(aside, "aside")
        self._floor.styles.padding = (0, (floor.width - span) // 2)
        self._top.styles.width = stage.width if aside else span
        self._stage.styles.width, self._stage.styles.height = stage
        self._stage.styles.margin = (0, 0, 0, 0 if aside else max(span - stage.width, 0) // 2)
        self.feed_room = Size(spare.width, floor.height + 1) if aside else Size(span, spare.height)

    def _roster_item(self, phase: Phase, seat: int) -> Item:
        def choose() -> None:
            phase.look_at(seat)
            self.changed()

        label = roster_entry(phase.game, seat)
        if seat == phase.focus:
            label.style = look.REVERSE
        return Item(label, choose)
