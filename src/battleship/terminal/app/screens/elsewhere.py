"""What the player's name is doing on another device, seen without taking it over."""

import asyncio
import math
from collections.abc import Iterable

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from battleship.client import Client
from battleship.terminal import summaries, yours
from battleship.terminal.app import theme
from battleship.terminal.app.keys import Key
from battleship.terminal.app.screens.connect import Visit
from battleship.terminal.app.screens.page import Page
from battleship.terminal.login import Destination
from battleship.terminal.plan import Plan

_MOST_ROWS = 4
TAKE_BACK_AFTER = 5
"""Seconds. A browser that is only being reloaded is back sooner."""


class ElsewherePage(Page):
    heading = "Playing elsewhere"

    def __init__(self, plan: Plan, where: Destination, take_over: Visit) -> None:
        super().__init__(None)
        self._plan, self._where, self._take_over = plan, where, take_over
        self._client: Client | None = None
        self._text = Static()

    def body(self) -> ComposeResult:
        box = Vertical(self._text, classes="box")
        box.border_title = Text(f"{self._where.name} @ {self._where.server}")
        yield box

    def on_mount(self) -> None:
        self.request(self._follow)
        self.set_interval(1, self.changed)

    async def _follow(self) -> None:
        async with self._plan.follow(self._where, patience=math.inf) as client:
            self._client, news = client, client.listen()
            while True:
                self.changed()
                deserted = client.held == "nowhere" and client.connected and yours.under_way(client)
                try:
                    async with asyncio.timeout(TAKE_BACK_AFTER if deserted else None):
                        await anext(news)
                except TimeoutError:
                    return self._play_here()

    def _play_here(self) -> None:
        self.pending.start(lambda: self._take_over(self._where))

    def redraw(self) -> None:
        super().redraw()
        client, name = self._client, self._where.name
        if client is None or client.held is None:
            return
        lines = [
            Text(
                f"{name} is connected from somewhere else."
                if client.held == "elsewhere"
                else f"{name} is no longer connected anywhere."
            )
        ]
        lines += [
            Text.assemble((row.game, theme.KEY), f"  {summaries.describe_row(row, name)}")
            for row in yours.rows(client)[:_MOST_ROWS]
        ]
        self._text.update(Text("\n\n").join(lines))

    def hint(self) -> Text:
        return Text("If the other side leaves a game, it comes back here.", theme.QUIET)

    def keys(self) -> Iterable[Key]:
        yield Key("enter", self._play_here, "Enter", "play here")
        yield from super().keys()
