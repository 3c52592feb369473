"""The lines that a connection gets about its game besides the story, each when it changes."""

from collections.abc import Iterator, Sequence

from battleship.core.rated import Unrated
from battleship.protocol import messages
from battleship.protocol.messages import Message
from battleship.server.games.invitations import why_no_rematch
from battleship.server.games.table import Table
from battleship.text.lobby import ONLY_A_LOSS, WHY_UNRATED


def rated_line(code: str, unrated: str | None, *, only_a_loss: bool = False) -> messages.Rated:
    if unrated is None and only_a_loss:
        return messages.Rated(code, True, Unrated.HINT, ONLY_A_LOSS)
    if unrated is None:
        return messages.Rated(code, True)
    return messages.Rated(code, False, unrated, WHY_UNRATED[unrated])


class TableLines:
    """One for each stay at a table."""

    __slots__ = (
        "_absent",
        "_bots",
        "_clock",
        "_ended",
        "_limit",
        "_rated",
        "_renamed",
        "at_daily_limit",
        "names",
        "quiet",
    )

    def __init__(self) -> None:
        self.names: Sequence[str] = ()
        """As in its GAME line. Its later lines keep to them, or a client would be lost."""
        self.at_daily_limit = self._ended = False
        self.quiet = True
        """Whether a turn by itself calls for none of these lines."""
        self._renamed: Sequence[str] = ()
        self._bots: tuple[str, ...] = ()
        self._rated: tuple[object, ...] = ()
        self._absent: dict[int, tuple[object, ...]] = {}
        self._clock: tuple[object, ...] = ()
        self._limit: tuple[object, ...] = ()

    def begin(self, names: Sequence[str]) -> None:
        self.names = self._renamed = tuple(names)

    def before_news(self, table: Table) -> Iterator[Message]:
        unrated = table.unrated or (Unrated.DAILY_LIMIT if self.at_daily_limit else None)
        if (state := (unrated, not unrated and table.only_a_loss_counts)) != self._rated:
            self._rated = state
            yield rated_line(table.code, unrated, only_a_loss=state[1])

    def after_news(self, table: Table, seat: int | None) -> Iterator[Message]:
        seats = zip(self.names or table.names, table.seats, strict=False)
        if (bots := tuple([name for name, each in seats if each.bot])) != self._bots:
            self._bots = bots
            yield messages.Bots(bots)
        if not self.names:
            return
        if (names := tuple(table.names)) != self._renamed:
            for number, (old, new) in enumerate(zip(self._renamed, names, strict=False)):
                if old != new and number != seat:
                    yield messages.Renamed(old, new)
            self._renamed = names
        if seat is not None and table.is_in(seat):
            yield from self._absences(table, seat)
        if table.under_way:
            yield from self._waiting(table, seat)
        elif seat is not None and table.ended and not self._ended:
            self._ended = True
            if why_not := why_no_rematch(table, seat):
                yield messages.Rematchable(False, why_not)
        self.quiet = not self._absent and self._renamed is self.names

    def _absences(self, table: Table, own_seat: int) -> Iterator[Message]:
        absent = table.absences(own_seat, table.away)
        for seat in self._absent.keys() - absent.keys():
            del self._absent[seat]
            yield messages.Present(self.names[seat])
        for seat, line in absent.items():
            state = line.came, line.running, line.call_off is None, table.seats[seat].since
            if self._absent.get(seat) != state:
                self._absent[seat], line.player = state, self.names[seat]
                yield line

    def _waiting(self, table: Table, seat: int | None) -> Iterator[Message]:
        """A clock that has run all along needs no line: `PLACING` and `TURN` have its time."""
        line, since = table.clock_line(seat)
        state = () if line.state == "running" else (line.state, line.call_off is None, since)
        if state != self._clock:
            self._clock = state
            yield line
        if (limit := table.limit_line()) and self._limit != (news := (limit[0].slower, limit[1])):
            self._limit = news
            yield limit[0]
