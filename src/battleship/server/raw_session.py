"""A bot on the raw protocol: one classic game, and then the connection closes."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from battleship.ai import Level, find_level
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Entry, Fired, Forfeited, Joined, Laid
from battleship.core.match import Match, News
from battleship.core.rules import CLASSIC
from battleship.protocol.messages import Message
from battleship.protocol.raw import (
    BOARD_REQUEST,
    GAME_OVER,
    battle_board,
    parse_board,
    parse_missile,
)
from battleship.server.limits import Bucket
from battleship.server.link import Link
from battleship.server.people import anonymous_bot
from battleship.server.raw_conversation import RawConversation
from battleship.server.session import Session
from battleship.store.base import RETRY_SECONDS
from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)


class RawSession(Session):
    __slots__ = ("_asked", "_complaints", "_conversation")

    forfeits_on_leaving = True

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._conversation = RawConversation(link, self)
        self._asked = False
        """From a request until its reply is stored."""
        self._complaints: Bucket | None = None

    def start(self) -> None:
        self.take_name(anonymous_bot())
        logger.info("%s joins from %s", self.name, self.link.address)
        self.find_game(None)

    def find_game(self, level: Level | None) -> None:
        if level is None and (name := self.services.settings.raw_opponent):
            level = find_level(name)
        self.services.tasks.start(self._take_seat(level))

    async def _take_seat(self, level: Level | None) -> None:
        lobby = self.services.lobby
        while not self.gone:
            try:
                if level:
                    table = await lobby.play_computer(self, CLASSIC, level)
                else:
                    table = await lobby.quick_match(self, CLASSIC)
            except Unavailable:
                await asyncio.sleep(RETRY_SECONDS)
            except BattleshipError as error:
                if not self.gone:
                    logger.warning("%s gets no game: %s", self.name, error)
                    self.end()
            except Exception:
                self.drop()
                raise
            else:
                self.go_to(table)
                if not (table.match.game or self.gone):
                    logger.info(
                        "%s is waiting for an opponent: start another bot, run battleship play, "
                        "or serve with --raw-opponent easy",
                        self.name,
                    )
                return

    def joining(self) -> Joined:
        return replace(super().joining(), clock=round(self.services.settings.raw_clock * 1000))

    def receive(self, data: bytes) -> None:
        if self._conversation.receive(data):
            self.link.acknowledge()

    def notice(self, message: Message) -> None:
        """The raw protocol has no words for these."""

    def hear(self, match: Match, news: Sequence[News]) -> None:
        game, seat = match.game, self.seat
        if seat is None:  # its place in the queue was lost with the database
            self.leave_table()
            self.find_game(None)
        elif game is not None:
            public = game.public
            if turn := public.turn:
                if turn.seat == seat and not self._asked:
                    self._asked = True
                    self._conversation.ask(battle_board(public.sides[1 - seat].marks))
            elif public.outcome:
                self._game_over()
            elif not (self._asked or public.sides[seat].placed):
                self._asked = True
                self._conversation.ask(BOARD_REQUEST)

    def _game_over(self) -> None:
        if self.table:
            self.mark_told(self.table.code)
        self.leave_table(quietly=True)
        self.link.write(GAME_OVER)
        self.end()

    def replied(self, reply: bytes) -> None:
        table, seat = self.table, self.seat
        if table is None or seat is None:
            return
        entry: Entry
        try:
            if self._conversation.request is BOARD_REQUEST:
                entry = Laid(seat, parse_board(reply))
            else:
                entry = Fired(seat, None, (parse_missile(reply),))
        except BattleshipError as error:
            self._answered(error)
        else:
            table.submit(lambda _: (entry,), self._answered)

    def _answered(self, error: BattleshipError | None) -> None:
        table, seat = self.table, self.seat
        if table is None or seat is None:
            return
        if error is None:
            self._asked = False
            self._conversation.request = b""  # or every waiting seat would keep a whole board
            self.hear(table.match, ())
        elif isinstance(error, Unavailable):
            self._asked = False  # it is asked again when the store is back
        else:
            self._complain(table.code, error)
            if not self._conversation.ask_again():
                table.insist(lambda _: [Forfeited([seat], Reason.REFUSALS)])

    def _complain(self, game: str, error: BattleshipError) -> None:
        self.services.stats.refusals[error.code] += 1
        self._complaints = self._complaints or Bucket(per_second=0.2, capacity=3)
        if self._complaints.take() and self.services.complaints.take():
            logger.warning("game %s: refused a reply of %s: %s", game, self.name, error)

    def lost(self, *, cleanly: bool) -> None:
        self._conversation.close()
        super().lost(cleanly=cleanly)
