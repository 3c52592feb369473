"""The lines that a connection gets about its game besides the story, each when it changes."""

from collections.abc import Iterator, Sequence

from battleship.core.rated import Unrated
from battleship.protocol import messages
from battleship.protocol.messages import Message
from battleship.server.games.table import Table
from battleship.server.lobby.invitations import why_no_rematch
from battleship.text.lobby import ONLY_A_LOSS, WHY_UNRATED


def rated_line(code: str, unrated: Unrated | None, *, only_a_loss: bool = False) -> messages.Rated:
    if unrated is None and only_a_loss:
        return messages.Rated(code, True, Unrated.HINT, ONLY_A_LOSS)
    if unrated is None:
        return messages.Rated(code, True)
    return messages.Rated(code, False, unrated, WHY_UNRATED[unrated])


class TableLines:
    """One for each stay at a table."""

    __slots__ = ("_absent", "_no_rematch", "_rated", "_renamed", "at_daily_limit", "names", "quiet")

    def __init__(self) -> None:
        self.names: Sequence[str] = ()
        """As in its GAME line. Its later lines keep to them, or a client would be lost."""
        self.at_daily_limit = False
        self.quiet = True
        """Whether an ordinary turn calls for none of these lines."""
        self._renamed: Sequence[str] = ()
        self._rated: messages.Rated | None = None
        self._absent: dict[int, tuple[object, ...]] = {}
        self._no_rematch: str | None = None

    def begin(self, names: Sequence[str]) -> None:
        self.names = self._renamed = tuple(names)
        self.quiet = not self._absent

    def before_news(self, table: Table) -> Iterator[Message]:
        unrated = table.unrated or (Unrated.DAILY_LIMIT if self.at_daily_limit else None)
        line = rated_line(table.code, unrated, only_a_loss=table.only_a_loss_counts)
        if line != self._rated:
            self._rated = line
            yield line

    def after_news(self, table: Table, seat: int | None, *, offered: bool) -> Iterator[Message]:
        """`offered` is whether a rematch is on offer."""
        if not self.names:
            return
        if (names := tuple(table.names)) != self._renamed:
            for number, (old, new) in enumerate(zip(self._renamed, names, strict=False)):
                if old != new and number != seat:
                    yield messages.Renamed(old, new)
            self._renamed, self.quiet = names, False
        if seat is None:
            return
        yield from self._absences(table, seat)
        self.quiet = not self._absent and self._renamed is self.names
        if table.ended:
            why_not = None if offered else why_no_rematch(table, seat)
            if why_not != self._no_rematch:
                self._no_rematch = why_not
                yield messages.Rematchable(why_not is None, why_not or "")

    def _absences(self, table: Table, own_seat: int) -> Iterator[Message]:
        absent = {seat: line for seat, line in table.absences().items() if seat != own_seat}
        for seat in self._absent.keys() - absent.keys():
            del self._absent[seat]
            if not table.ended:
                yield messages.Present(self.names[seat])
        for seat, line in absent.items():
            state = line.came, line.running, line.call_off is None, table.since(seat)
            if self._absent.get(seat) != state:
                self._absent[seat], line.player = state, self.names[seat]
                yield line
