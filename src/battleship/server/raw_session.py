"""A bot on the raw protocol: one classic game, and then the connection closes."""

import asyncio
import logging
from collections.abc import Sequence
from dataclasses import replace

from battleship.ai import Level, find_level
from battleship.core.errors import BattleshipError
from battleship.core.events import Reason
from battleship.core.log import Forfeited, Joined
from battleship.core.match import Match
from battleship.core.news import News
from battleship.core.rules import CLASSIC
from battleship.protocol.messages import Message
from battleship.protocol.raw import GAME_OVER, SILENCE, RawConnection
from battleship.server.limits import Bucket
from battleship.server.link import Link
from battleship.server.people import anonymous_bot
from battleship.server.session import Session
from battleship.store.base import RETRY_SECONDS
from battleship.store.records import Unavailable

logger = logging.getLogger(__name__)


class RawSession(Session):
    __slots__ = ("_complaints", "_raw", "_silence")

    forfeits_on_leaving = True

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._raw = RawConnection()
        self._silence: asyncio.TimerHandle | None = None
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
        if self._silence:
            self._silence.cancel()
        self.replied(self._raw.receive(data))
        if self._raw.listening:
            self.link.acknowledge()
            self._silence = asyncio.get_running_loop().call_later(
                SILENCE, lambda: self.replied(self._raw.fall_silent())
            )

    def notice(self, message: Message) -> None:
        """The raw protocol has no words for these."""

    def hear(self, match: Match, news: Sequence[News]) -> None:
        game, seat = match.game, self.seat
        if seat is None:  # its place in the queue was lost with the database
            self.leave_table()
            self.find_game(None)
        elif game and game.public.outcome:
            self._game_over()
        elif game and (request := self._raw.ask(game.public, seat)):
            self.link.write(request)

    def _game_over(self) -> None:
        if self.table:
            self.mark_told(self.table.code)
        self.leave_table(quietly=True)
        self.link.write(GAME_OVER)
        self.end()

    def replied(self, reply: bytes | None) -> None:
        table, seat = self.table, self.seat
        if reply is None or table is None or seat is None:
            return
        try:
            entry = self._raw.move(reply, seat)
        except BattleshipError as error:
            self._answered(error)
        else:
            table.submit(lambda _: (entry,), self._answered)

    def _answered(self, error: BattleshipError | None) -> None:
        table, seat = self.table, self.seat
        if table is None or seat is None:
            return
        if error is None:
            self._raw.accept()
            self.hear(table.match, ())
        elif isinstance(error, Unavailable):
            self._raw.accept()  # it is asked again when the store is back
        else:
            self._complain(table.code, error)
            if again := self._raw.refuse():
                self.link.write(again)
            else:
                table.insist(lambda _: [Forfeited([seat], Reason.REFUSALS)])

    def _complain(self, game: str, error: BattleshipError) -> None:
        self.services.stats.refusals[error.code] += 1
        self._complaints = self._complaints or Bucket(per_second=0.2, capacity=3)
        if self._complaints.take() and self.services.complaints.take():
            logger.warning("game %s: refused a reply of %s: %s", game, self.name, error)

    def lost(self, *, cleanly: bool) -> None:
        self._raw.accept()
        super().lost(cleanly=cleanly)
