"""A game with its seats and deadlines: the state that replaying a log gives.

Times are milliseconds, and are always passed in.
"""

from collections.abc import Sequence
from dataclasses import replace

from battleship.core.errors import GameFull, Illegal, Malformed, WrongPhase
from battleship.core.events import Turn
from battleship.core.game import Game
from battleship.core.log import (
    Arrived,
    Closed,
    Departed,
    Entry,
    Fired,
    Forfeited,
    Hinted,
    Invited,
    Joined,
    Kind,
    Laid,
    Left,
    Opened,
    Present,
    Renamed,
    Role,
    SeatChange,
    Started,
    read_entries,
    write_entry,
)
from battleship.core.news import (
    Attendance,
    Begun,
    News,
    Placing,
    Seating,
    Update,
    is_ordinary_turn,
    visible_news,
)
from battleship.core.text import quote

PLACING_CLOCKS = 3


class Match:
    __slots__ = (
        "at",
        "awaited",
        "begun_at",
        "clocks",
        "closed",
        "first",
        "game",
        "hinted",
        "invited",
        "names",
        "opened",
        "opened_at",
        "rules",
        "seat_changes",
        "seats",
        "since",
        "turned_away",
        "unseen",
    )

    def __init__(self, opened: Opened, at: int) -> None:
        self.opened = opened
        self.rules = opened.rules
        self.opened_at = self.begun_at = at
        self.at = at
        """When the last entry was made."""
        self.seats: list[Joined] = []
        self.names: list[str] = []
        self.since: list[int] = []
        """For each seat, when its present clock began."""
        self.awaited: list[int] = []
        """The seats whose time is running."""
        self.clocks: list[int | None] = []
        """For each seat, the time it has for what it must do in this phase, if that is limited."""
        self.game: Game | None = None
        self.first = 0
        self.hinted = False
        self.invited: tuple[Invited, ...] = ()
        self.unseen: tuple[int, ...] = ()
        """The seats whose players have not seen the game begin. Their clocks do not run."""
        self.closed: Closed | None = None
        self.turned_away: Sequence[Joined] = ()
        """Those who had a seat when the invitation was closed."""
        self.seat_changes = 0
        """How many entries have said only that somebody came, went or was still here."""

    @classmethod
    def replay(cls, log: str) -> tuple["Match", list[News]]:
        """The match that a log leads to, and what a newcomer must be told to catch up with it.

        Raises `Malformed`, whatever is wrong with the log.
        """
        entries = read_entries(log)
        at, opened = next(entries, (0, None))
        if not isinstance(opened, Opened):
            raise Malformed("its log does not begin by opening a game")
        match = cls(opened, at)
        news = [item for delay, entry in entries for item in match.apply_stored(delay, entry)]
        if match.full and match.game is None:
            raise Malformed("its log fills every seat and does not start the game")
        story = [
            item for item in news if not isinstance(item, Seating | Placing | Attendance | Turn)
        ]
        return match, story + match.prompt()

    def apply_stored(self, delay: int, entry: Entry) -> Sequence[News]:
        """An entry that was allowed when it was written, so that a refusal means damage."""
        try:
            return self.apply(entry, self.at + delay)
        except (Illegal, IndexError) as error:
            line = quote(write_entry(entry, delay, self.rules.cols).strip())
            cause = error if isinstance(error, Illegal) else "there is no such seat"
            raise Malformed(f"{line} cannot have happened: {cause}") from None

    def record(self, entries: Sequence[Entry], now: int) -> tuple[str, Sequence[News]]:
        """Apply new entries. Returns their lines for the log, and the news."""
        lines = ""
        news: list[News] = []
        for entry in entries:
            delay = now - self.at if now > self.at else 0  # another server's time may be ahead
            news += self.apply(entry, self.at + delay)
            lines += write_entry(entry, delay, self.rules.cols)
        return lines, news

    def apply(self, entry: Entry, at: int) -> Sequence[News]:
        """Check an entry and carry it out."""
        news: Sequence[News]
        if self.game and isinstance(entry, Fired):
            news = self.game.fire(entry.seat, entry.cells, entry.target)
        else:
            news = self._play(self.game, entry, at) if self.game else self._seat(entry, at)
            self.seat_changes += isinstance(entry, SeatChange)
            self.clocks = [self._clock_of(seat) for seat in self.seats]
        if news and isinstance(turn := news[-1], Turn):
            self.since[turn.seat], self.awaited = at, [turn.seat]
        elif not (self.game and self.game.public.turn):
            self.awaited = [seat for seat in self.seats_in() if not self._has_placed(seat)]
        self.at = at
        return news

    def _seat(self, entry: Entry, at: int) -> Sequence[News]:
        match entry:
            case Joined(name):
                if self.full:
                    raise GameFull("every seat of that game is taken")
                if name in self.names:
                    raise Illegal("you have a seat in that game already")
                self.seats.append(entry)
                self.names.append(name)
                self.since.append(at)
                return [] if self.full else [Seating()]
            case Left(seat):
                del self.seats[seat], self.names[seat], self.since[seat]
                return [Seating()]
            case Present(seat, host):
                self.seats[seat] = replace(self.seats[seat], host=host)
                self.since[seat] = at
                return []
            case Invited():
                self.invited += (entry,)
                return []
            case Renamed():
                self.rename(entry)
                return [Seating()]
            case Closed():
                self.closed, self.turned_away = entry, self.seats
                self.seats, self.names, self.since = [], [], []
                return [Seating()]
            case Started(first) if self.full:
                self.game, self.first, self.begun_at = Game(self.rules, first), first, at
                if self.opened.invitation:
                    self.unseen = tuple(n for n, seat in enumerate(self.seats) if not seat.level)
                self.since = [at] * len(self.seats)
                return [Begun(), Placing()]
        raise WrongPhase("the game is still waiting for players")

    def _play(self, game: Game, entry: Entry, at: int) -> Sequence[News]:
        match entry:
            case Laid(seat, board):
                return game.place(seat, board)
            case Forfeited(seats, reason):
                return game.forfeit(seats, reason)
            case Present(seat):
                self.since[seat] = at
                return [Attendance()]
            case Hinted():
                self.hinted = True
                return [Attendance()]
            case Arrived(seat) | Departed(seat):
                self.since[seat] = at
                others = tuple(other for other in self.unseen if other != seat)
                self.unseen = others if isinstance(entry, Arrived) else (*others, seat)
                return [Attendance()]
            case Renamed():
                self.rename(entry)
                return [Attendance()]
            case Joined():
                raise GameFull("every seat of that game is taken")
        raise WrongPhase("the game has begun")

    def rename(self, entry: Renamed) -> None:
        self.seats[entry.seat] = replace(self.seats[entry.seat], name=entry.name, key=entry.key)
        self.names[entry.seat] = entry.name

    def prompt(self) -> list[News]:
        """What the game is waiting for now."""
        if self.game is None:
            return [Seating()]
        public = self.game.public
        if public.outcome:
            return []
        return [public.turn or Placing()]

    @property
    def full(self) -> bool:
        return len(self.seats) == self.rules.players

    @property
    def ended(self) -> bool:
        """Played out, or deserted before it began."""
        return self.game.public.outcome is not None if self.game else not self.seats

    def seat_of(self, name: str | None) -> int | None:
        return self.names.index(name) if name in self.names else None

    def seats_in(self) -> list[int]:
        """The seats whose players are still bound to this game."""
        if self.game is None:
            return list(range(len(self.seats)))
        public = self.game.public
        return [] if public.outcome else public.opponents

    def _has_placed(self, seat: int) -> bool:
        return self.game is not None and self.game.public.sides[seat].placed

    def _clock_of(self, seat: Joined) -> int | None:
        if self.game is None:
            return None
        clock = seat.clock or (self.rules.clock or 0) * 1000
        return (clock if self.game.public.turn else clock * PLACING_CLOCKS) or None

    def deadline(self, seat: int, resumed: int = 0) -> int:
        """When an awaited seat is lost. Time starts afresh if play `resumed` after a pause."""
        if self.game is None and self.opened.invitation:
            return self.opened_at + self.opened.invitation.lasts
        since = self.since[seat]
        return (since if since > resumed else resumed) + self.allowance(seat)

    def allowance(self, seat: int) -> int:
        """How long that seat may keep the others waiting."""
        return (seat not in self.unseen and self.clocks[seat]) or self.opened.absence

    def is_tied(self, seat: int) -> bool:
        """Whether this seat is given up as soon as its connection goes."""
        if self.seats[seat].role is Role.ANONYMOUS:
            return True
        queued = self.opened.kind in (Kind.QUICK, Kind.REMATCH) and not self.opened.invitation
        return self.game is None and queued

    def is_bound(self, seat: int) -> bool:
        """Whether this seat keeps its player from playing another game."""
        return not self.opened.invitation or (self.game is not None and seat not in self.unseen)

    def giving_up(self, seats: Sequence[int], reason: str) -> list[Entry]:
        """The entries that take these seats out, whether or not the game has begun."""
        if self.game is None:
            return [Left(seat) for seat in sorted(seats, reverse=True)]
        return [Forfeited(seats, reason)] if seats else []

    def update(
        self, code: str, news: Sequence[News], seat: int | None, now: int = 0, resumed: int = 0
    ) -> Update:
        """The news as the viewer in `seat` may know it."""
        public = self.game.public if self.game else None
        seconds = self.seconds_left(seat, now, resumed)
        return Update(code, self.names, self.rules, visible_news(news, seat), public, seconds)

    def update_for_all(self, code: str, news: Sequence[News]) -> Update | None:
        """The same for every viewer, if the news is an ordinary turn that has only just begun."""
        if not (self.game and is_ordinary_turn(news)):
            return None
        clock = self.clocks[self.awaited[0]]
        seconds = clock and (clock + 999) // 1000
        return Update(code, self.names, self.rules, news, self.game.public, seconds, True)

    def seconds_left(self, viewer: int | None, now: int, resumed: int) -> int | None:
        """On the viewer's own clock if that is running, and otherwise on the first that is."""
        if not (awaited := self.awaited):
            return None
        seat = viewer if viewer is not None and viewer in awaited else awaited[0]
        if (clock := self.clocks[seat]) is None:
            return None
        left = clock if seat in self.unseen else self.deadline(seat, resumed) - now
        return ((left if left < clock else clock) + 999) // 1000 if left > 0 else 0
