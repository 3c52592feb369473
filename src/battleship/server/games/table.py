"""One game on one server, and those who are at it."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Protocol

from battleship.core.events import Over
from battleship.core.log import Kind, Renamed
from battleship.core.match import Match
from battleship.core.news import Begun, News, Update
from battleship.core.seats import NEVER
from battleship.protocol.messages import Message
from battleship.server.context import Context
from battleship.server.events import GameOver, SeatsChanged
from battleship.server.fair_share import Share
from battleship.server.games import actions
from battleship.server.games.ledger import Ledger
from battleship.store.records import Append

logger = logging.getLogger(__name__)


class Viewer(Protocol):
    owner: str | None
    seat: int | None
    """Kept up to date by the table."""
    confirms: bool
    """It says when the game is on its screen. Otherwise it is for as long as it is here."""
    share: Share

    @property
    def asker(self) -> str:
        """The key of the player whom it is known to be, even if it does not hold their name."""

    def hear(self, update: Update) -> None:
        """Stored news, as this viewer may know it."""

    def hear_room(self, message: Message, speaker: str | None = None) -> None:
        """Something that is in no log: chat, and who comes and goes."""

    def drop(self) -> None:
        """End a viewer that can no longer be told the truth."""


class Follower(Protocol):
    def moved(self) -> None:
        """The game has changed, though perhaps none of its rows has."""


class Computers(Protocol):
    def play(self, table: "Table", match: Match) -> None:
        """Called whenever the table has nothing else to do."""


@lru_cache(maxsize=4)
def _spectators_story(code: str, match: Match, seconds: int | None, *version: object) -> Update:
    """A crowd shares it, and so its text."""
    return replace(match.update(code, match.story(), None), seconds=seconds)


class Table(Ledger):
    __slots__ = ("__weakref__", "away", "computers", "followers", "viewers")

    def __init__(self, context: Context, code: str, log: str, match: Match) -> None:
        super().__init__(context, code, log, match)
        self.viewers: tuple[Viewer, ...] = ()
        self.followers: tuple[Follower, ...] = ()
        self.away: tuple[str, ...] = ()
        """The owners of seats who are not connected to this game."""
        self.computers: Computers | None = None

    def attach(self, viewer: Viewer) -> None:
        """Tell a viewer the story so far, and whatever follows. Call it `when_stored`."""
        if viewer not in self.viewers:
            self.viewers += (viewer,)
        clock, match = self._context.clock, self._stored()
        viewer.seat = seat = match.seat_of(viewer.owner)
        story = () if seat is None else match.story()
        update = match.update(self.code, story, seat, clock.now(), clock.pauses)
        if seat is None:
            update = _spectators_story(self.code, match, update.seconds, self.seq, *match.names)
        try:
            viewer.hear(update)
        except Exception:
            self._drop(viewer)
        self.submit(actions.overdue)

    def detach(self, viewer: Viewer) -> None:
        self.viewers = tuple(other for other in self.viewers if other is not viewer)
        if not (self.viewers or self.busy):
            self._rest()

    def remind(self) -> None:
        """Tell the viewers again what the game is waiting for."""
        self.submit(actions.nothing, done=lambda _: self._tell(self._match.prompt()))

    def retell(self) -> None:
        """Something has changed that is in no log."""
        self.submit(actions.nothing, done=lambda _: self._tell(()))

    def rename(self, owner: str, name: str) -> None:
        seat = self.seat_of(owner)
        if not self.ended:
            self.submit(actions.rename, owner, name)
        elif seat is not None and not self._ahead:  # its log is closed, so this is not stored
            self._match.rename(Renamed(seat, name, owner))
            self._tell(())

    def stop(self) -> None:
        """From now on, do nothing that nobody is waiting for."""
        self._alarm.cancel()
        self._stopped, self.computers = True, None

    def _watching(self) -> list[str]:
        return [viewer.owner for viewer in self.viewers if viewer.owner and not viewer.confirms]

    def _rest(self) -> None:
        if not (self.viewers or self._match.running or self._postponed):
            self._alarm.cancel()  # so nothing holds the table, and the store says when it is due
        elif (self._alarm.at == NEVER or self._postponed) and not self._stopped:
            due = 0 if self._postponed else self._match.due(self._context.clock.pauses)
            self._alarm.set(self._context, due, self.wake)
        if self.computers and self._context.store.healthy:
            self.computers.play(self, self._match)

    def _tell(self, news: Sequence[News], append: Append | None = None) -> None:
        """Those who may know the same share one update."""
        filed = True
        if append and (filed := append.change is not None):
            self._announce(append, news)
        match, clock = self._match, self._context.clock
        shared = match.update(self.code, news, None, now := clock.now(), clock.pauses, filed)
        apart = shared.news is not news or len(match.awaited) > 1
        for viewer in self.viewers:
            if filed:
                viewer.seat = match.seat_of(viewer.owner)  # seats shift until the game begins
            try:
                viewer.hear(
                    match.update(self.code, news, viewer.seat, now, clock.pauses, filed)
                    if apart and viewer.seat is not None
                    else shared
                )
            except Exception:
                self._drop(viewer)
        for follower in self.followers:
            follower.moved()

    def _announce(self, append: Append, news: Sequence[News]) -> None:
        events, stats, opened = self._context.events, self._context.stats, self.opened
        events.publish(SeatsChanged(append.seats))
        for item in news:
            if type(item) is Begun:
                stats.games_started += 1
                logger.info(
                    "game %s: %s (%s)", self.code, " v ".join(self.names), opened.rules.brief
                )
            elif type(item) is Over:
                stats.games_finished[item.reason] += 1
                winner = "nobody" if item.winner is None else self.names[item.winner]
                logger.info("game %s: %s wins (%s)", self.code, winner, item.reason)
                pairing = opened.kind is Kind.TOURNAMENT
                events.publish(GameOver(self.code, opened.origin if pairing else None))

    def _drop(self, viewer: Viewer) -> None:
        logger.exception("game %s: fault in telling %s", self.code, viewer.owner)
        self.detach(viewer)
        viewer.drop()

    def _lose_viewers(self) -> None:
        for viewer in self.viewers:
            viewer.drop()
