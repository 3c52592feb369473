"""What anybody may ask about a table's match. None of it gives a fleet away."""

from collections.abc import Sequence

from battleship.core.causes import Cause
from battleship.core.log import Kind, Opened
from battleship.core.match import Match
from battleship.core.rated import Unrated, why_unrated
from battleship.core.seats import Seat, State, Terms, whole_seconds
from battleship.core.view import View
from battleship.protocol import messages
from battleship.server.context import Context
from battleship.server.games.actions import until_call_off
from battleship.store import filing
from battleship.store.records import SeatRow


class Facts:
    __slots__ = ("_context", "_match", "code", "seq", "slower")

    def __init__(self, context: Context, code: str, seq: int, match: Match) -> None:
        self._context, self.code, self.seq, self._match = context, code, seq, match
        self.slower: int | None = None
        """The seat that would lose by a tournament's limit, once that is near."""

    def _stored(self) -> Match:
        """For what must not be known before it is stored: see `Ledger.when_stored`."""
        return self._match

    @property
    def opened(self) -> Opened:
        return self._match.opened

    @property
    def opened_at(self) -> int:
        return self._match.opened_at

    @property
    def terms(self) -> Terms:
        return self._match.terms

    @property
    def seats(self) -> Sequence[Seat]:
        return self._match.seats

    @property
    def names(self) -> Sequence[str]:
        return self._match.names

    @property
    def first(self) -> int:
        return self._match.first

    @property
    def begun(self) -> bool:
        return self._match.game is not None

    @property
    def ended(self) -> bool:
        return self._match.ended

    @property
    def under_way(self) -> bool:
        return self._match.game is not None and not self._match.ended

    @property
    def fired(self) -> bool:
        return self._match.fired

    @property
    def all_came(self) -> bool:
        return not self._match.absent

    @property
    def unrated(self) -> Unrated | None:
        return why_unrated(self._match)

    @property
    def only_a_loss_counts(self) -> bool:
        return self._match.hinted and not self._match.ended

    def seat_of(self, owner: str | None) -> int | None:
        return self._match.seat_of(owner)

    def is_in(self, seat: int | None) -> bool:
        return seat in self._match.seats_in()

    def view_for(self, seat: int | None) -> View | None:
        """All that the viewer in that seat has been told, once the game has begun."""
        game = self._stored().game
        return game.view(seat) if game else None

    def check_place(self, seat: int) -> None:
        if game := self._stored().game:
            game.check_place(seat)

    def row_now(self, stored: SeatRow) -> SeatRow:
        """With the turns since it was written."""
        if stored.seq >= self.seq:
            return stored
        rows = filing.rows_of(self._stored(), self.code, self.seq)
        fresh = next((row for row in rows if row.player == stored.player), stored)
        return fresh._replace(made=stored.made)

    def requeues(self, seat: int) -> bool:
        """Whether this is a quick match that has come to nothing through another player."""
        closed, own = self._match.closed, self.seats[seat]
        if not (self.terms.queue and closed):
            return False
        came = own.before in (State.LOOKING, State.PLAYING)
        backed_out = closed.reason == Cause.WITHDRAWN and closed.by != own.name
        return backed_out or (came and closed.reason == Cause.NO_SHOW)

    def clock_line(self, viewer: int | None) -> tuple[messages.Clock, int]:
        """What that viewer waits for, and since when."""
        match = self._stored()
        terms, seat = match.terms, match.waited_for(viewer)
        if seat.state is State.PLAYING and not (terms.together and match.absent):
            state = "running" if seat.clock else "off"
        else:
            seat = match.seats[match.absent[0]]
            waits = "together" if terms.together else "coming"
            state = "forfeit" if terms.forfeit else "quick" if terms.queue else waits
        return messages.Clock(state, self._left_of(seat), self._call_off(match, viewer)), seat.since

    def limit_line(self) -> tuple[messages.Limit, int] | None:
        """For a tournament's game, with the time at which its limit falls."""
        if self.opened.kind is not Kind.TOURNAMENT or not self.terms.lasts:
            return None
        clock, slower = self._context.clock, self.slower
        due = clock.pauses.deadline(self.opened_at, self.terms.lasts)
        name = None if slower is None else self.names[slower]
        return messages.Limit(whole_seconds(due - clock.now()), name), due

    def absences(self, viewer: int, away: Sequence[str]) -> dict[int, messages.Absent]:
        """By seat, the others whose absence matters."""
        match, found = self._stored(), {}
        for number in match.seats_in() if match.game else ():
            seat, waited_for = match.seats[number], number in match.absent
            if number != viewer and (
                waited_for or (seat.owner in away and seat.binds(match.terms))
            ):
                running = waited_for or number in match.awaited
                kept = self._left_of(seat) if running else whole_seconds(seat.allowed)
                came, call_off = seat.state is not State.UNSEEN, self._call_off(match, viewer)
                found[number] = messages.Absent(seat.name, came, kept, running, call_off)
        return found

    def _left_of(self, seat: Seat) -> int:
        clock = self._context.clock
        return whole_seconds(clock.pauses.deadline(seat.since, seat.allowed) - clock.now())

    def _call_off(self, match: Match, viewer: int | None) -> int | None:
        wait = until_call_off(match, self._context.clock, viewer)
        return None if wait is None else whole_seconds(wait)
