"""A game with its seats and deadlines: the state that replaying a log gives.

Times are milliseconds, and are always passed in.
"""

from collections.abc import Sequence

from battleship.core.errors import GameFull, Illegal, Malformed, WrongPhase
from battleship.core.events import Shot, Turn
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
    Laid,
    Left,
    Opened,
    Present,
    Renamed,
    SeatChange,
    Started,
    write_entry,
)
from battleship.core.news import (
    Attendance,
    Because,
    Begun,
    News,
    Placing,
    Seating,
    Update,
    visible_news,
)
from battleship.core.seats import (
    ABSENT,
    NEVER,
    UNTOUCHED_FOR,
    Pauses,
    Seat,
    State,
    Step,
    terms_of,
    whole_seconds,
)
from battleship.core.text import quote

PLACING_CLOCKS = 3
COMPUTER_GRACE = 3000
"""Milliseconds after which any server may take a computer's turn."""
_PASSING = {Seating, Placing, Attendance, Turn}
_PLAYING = State.PLAYING  # an enum's member is slow to look up


class Match:
    __slots__ = (
        "_cols",
        "_still_in",
        "absent",
        "at",
        "awaited",
        "changed",
        "closed",
        "first",
        "game",
        "hinted",
        "invited",
        "names",
        "news",
        "opened",
        "opened_at",
        "rules",
        "running",
        "seat_changes",
        "seats",
        "terms",
    )

    def __init__(self, opened: Opened, at: int) -> None:
        self.opened, self.rules, self.terms = opened, opened.rules, terms_of(opened)
        self._cols = opened.rules.cols  # a model's fields are slow to read
        self.opened_at = at
        self.at = at
        """When the last entry was made."""
        self.seats: list[Seat] = []
        self.names: list[str] = []
        self._still_in: list[int] = []
        self.invited: tuple[Seat, ...] = ()
        """The seats that are kept for somebody by name, whether or not they have been taken."""
        self.awaited: list[int] = []
        """The seats that must place or fire, or all of them until the game begins."""
        self.absent: list[int] = []
        """The seats for which a clock is waiting."""
        self.running = False
        """Whether it is a live game whose clocks have all started."""
        self.changed: tuple[Seat, ...] = ()
        """The seats that have changed, or gone, since somebody last emptied this."""
        self.news: list[News] = []
        """All so far, fleets included."""
        self.game: Game | None = None
        self.first = 0
        self.hinted = False
        self.closed: Closed | None = None
        self.seat_changes = 0
        """How many entries have said only that somebody came or went."""

    def apply_stored(self, delay: int, entry: Entry) -> Sequence[News]:
        """An entry that was allowed when it was written, so that a refusal means damage."""
        try:
            news = self.apply(entry, self.at + delay)
        except (Illegal, IndexError) as error:
            line = quote(write_entry(entry, delay, self.rules.cols).strip())
            cause = error if isinstance(error, Illegal) else "there is no such seat"
            raise Malformed(f"{line} cannot have happened: {cause}") from None
        self.changed = ()
        return news

    def record(self, entries: Sequence[Entry], now: int) -> tuple[str, list[News]]:
        """Apply new entries. Returns their lines for the log, and the news."""
        if now < self.at:  # another server's time may be ahead
            now = self.at
        lines = ""
        news: list[News] = []
        for entry in entries:
            delay = now - self.at
            news += self.apply(entry, now)
            lines += write_entry(entry, delay, self._cols)
        return lines, news

    def apply(self, entry: Entry, at: int) -> Sequence[News]:
        """Check an entry and carry it out."""
        news: Sequence[News]
        game = self.game
        if game and type(entry) is Fired:
            news = game.fire(entry.seat, entry.cells, entry.target)
            if type(news[-2]) is not Shot:  # somebody is out
                self._settle(at)
        else:
            news = self._play(game, entry, at) if game else self._seat(entry, at)
            self.seat_changes += isinstance(entry, SeatChange)
            self._settle(at)
        if news and type(turn := news[-1]) is Turn:
            self.awaited = [turn.seat]
            if (seat := self.seats[turn.seat]).state is _PLAYING:
                seat.since = at
        self.at = at
        self.news += news
        return news

    def _seat(self, entry: Entry, at: int) -> Sequence[News]:
        match entry:
            case Joined(name):
                if self.full:
                    raise GameFull("every seat of that game is taken")
                if name in self.names:
                    raise Illegal("you have a seat in that game already")
                seat = Seat.of(entry)
                for kept in self.invited:
                    if kept.owner == seat.owner:
                        seat.state, kept.state = kept.state, State.NONE
                self.seats.append(seat)
                self._step(Step.SIT, seat)
                return [] if self.full else [Seating()]
            case Left(number):
                self._step(Step.STAND, self.seats.pop(number))
            case Invited(name, key):
                self.invited += (Seat(name, key),)
                self._step(Step.INVITE, self.invited[-1])
                return []
            case Present(number, host):
                self.seats[number].host = host
                return []
            case Renamed():
                self.rename(entry)
            case Closed():
                self._step(Step.CLOSE, *self.seats, *self.invited)
                self.closed, self.seats = entry, []
            case Started(first) if self.full:
                self.game, self.first = Game(self.rules, first), first
                self._step(Step.BEGIN, *self.seats)
                for seat in self.seats:
                    seat.since = at
                    if seat.level or not self.terms.wait:
                        self._step(Step.LOOK, seat)
                return [Begun(), Placing()]
            case _:
                raise WrongPhase("the game is still waiting for players")
        return [Seating()]

    def _play(self, game: Game, entry: Entry, at: int) -> Sequence[News]:
        match entry:
            case Laid(number, board):
                return game.place(number, board)
            case Arrived(number):
                self.seats[number].looked = at
                self._step(Step.LOOK, self.seats[number])
            case Departed(number):
                self._step(Step.LOOK_AWAY, self.seats[number])
            case Forfeited(numbers, reason):
                return game.forfeit(numbers, reason)
            case Closed(cause, by):
                self.closed = entry
                return [Because(cause, by)]
            case Present():
                pass
            case Hinted(number):
                self.hinted = True
                self.changed += (self.seats[number],)
            case Renamed():
                self.rename(entry)
            case Joined():
                raise GameFull("every seat of that game is taken")
            case _:
                raise WrongPhase("the game has begun")
        return [Attendance()]

    def _step(self, step: Step, *seats: Seat) -> None:
        for seat in seats:
            if seat.take(step):
                self.changed += (seat,)

    def _settle(self, at: int) -> None:
        """Take the steps that follow by themselves, and give each seat its time."""
        terms, seats = self.terms, self.seats
        self.names = [seat.name for seat in seats]
        if self.game is None:
            self.awaited = self._still_in = list(range(len(seats)))
            for seat in (*seats, *self.invited):
                seat.since, seat.allowed = self.opened_at, terms.lasts
            return
        public = self.game.public
        still_in = self._still_in = [] if public.outcome else public.opponents
        if terms.together and still_in and not set(self.absent) <= set(still_in):
            # The one who was waited for is out. That must start no clock on looks from long ago.
            self._step(Step.LOOK_AWAY, *(seat for seat in seats if not seat.level))
        self.absent = [number for number in still_in if seats[number].state in ABSENT]
        held = terms.together and self.absent
        for number, seat in enumerate(seats):
            if number not in still_in:
                self._step(Step.END, seat)
            elif held and not seat.level:
                self._step(Step.STOP_CLOCK, seat)
            elif seat.state is State.LOOKING:
                self._step(Step.START_CLOCK, seat)
                seat.since = at
            clock = seat.own_clock or (self.rules.clock or 0) * 1000
            seat.clock = (clock if public.turn else clock * PLACING_CLOCKS) or None
            playing = seat.state is State.PLAYING
            seat.allowed = (seat.clock or UNTOUCHED_FOR) if playing else terms.wait
        if not public.turn:
            self.awaited = [number for number in still_in if not public.sides[number].placed]
        self.running = bool(still_in) and not (terms.slow or self.absent)

    def rename(self, entry: Renamed) -> None:
        seat = self.seats[entry.seat]
        seat.name = self.names[entry.seat] = entry.name
        self.changed += (seat,)

    def prompt(self) -> list[News]:
        """What the game is waiting for now."""
        if self.game is None:
            return [Seating()]
        public = self.game.public
        if public.outcome:
            return []
        return [public.turn or Placing()]

    def story(self) -> list[News]:
        """What a newcomer must be told to catch up."""
        return [item for item in self.news if type(item) not in _PASSING] + self.prompt()

    def due(self, pauses: Pauses) -> int:
        """When some server must look at this match, if nothing else happens."""
        due = NEVER
        for number in self.awaited + self.absent:
            seat = self.seats[number]
            if seat.level:
                at = seat.since + COMPUTER_GRACE if self.game else NEVER
            else:
                at = pauses.deadline(seat.since, seat.allowed)
            if at < due:
                due = at
        return due

    @property
    def full(self) -> bool:
        return len(self.seats) == self.rules.players

    @property
    def ended(self) -> bool:
        """Played out, or deserted before it began."""
        return self.game.public.outcome is not None if self.game else not self.seats

    @property
    def fired(self) -> bool:
        return self.game is not None and any(side.shots_fired for side in self.game.public.sides)

    def seat_of(self, owner: str | None) -> int | None:
        for number, seat in enumerate(self.seats):
            if seat.owner == owner:
                return number
        return None

    def seats_in(self) -> list[int]:
        """The seats whose players still have a part in this game. Do not change it."""
        return self._still_in

    def still_invited(self) -> list[Seat]:
        return [seat for seat in self.invited if seat.state is State.INVITED]

    def waited_for(self, viewer: int | None) -> Seat:
        """Whose time that viewer is shown: their own if they must act, or else the first's."""
        if viewer is not None and viewer in self.awaited:
            return self.seats[viewer]
        return self.seats[self.awaited[0]]

    def giving_up(self, seats: Sequence[int], reason: str) -> list[Entry]:
        """The entries that take these seats out, whether or not the game has begun."""
        if self.game is None:
            return [Left(seat) for seat in sorted(seats, reverse=True)]
        return [Forfeited(seats, reason)] if seats else []

    def update(
        self,
        code: str,
        news: Sequence[News],
        viewer: int | None,
        now: int = 0,
        pauses: Pauses = Pauses(),  # noqa: B008 - it is frozen
        filed: bool = True,
    ) -> Update:
        """The news as the player in that seat, or a spectator, may know it."""
        seconds = None
        if self.awaited:
            seat = self.waited_for(viewer)
            if left := seat.clock:
                if now - seat.since >= 1000 and seat.state is _PLAYING:  # it shows whole seconds
                    left = min(pauses.deadline(seat.since, left) - now, left)
                seconds = whole_seconds(left)
        public = self.game.public if self.game else None
        return Update(
            code, self.names, self.rules, visible_news(news, viewer), public, seconds, filed
        )
