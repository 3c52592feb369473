"""One player's part in one game: its states, every step between them, and its deadline.

What differs between a queue, a link, a rematch and a tournament's pairing is only their `Terms`.
Times are milliseconds.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum, auto

from battleship.core.log import Joined, Kind, Opened, Role
from battleship.core.text import name_key

HOUR, DAY = 3_600_000, 86_400_000
NEVER = 1 << 62
UNTOUCHED_FOR = 30 * DAY
"""A game with no clock then ends with no result."""
MOST_PAUSES = 1000


class State(StrEnum):
    NONE = auto()
    INVITED = auto()
    WAITING = auto()
    """Seated, in a game that is not full."""
    UNSEEN = auto()
    """The game has begun, and has never been on this player's screen."""
    LOOKING = auto()
    """It is on their screen, and the clock waits for somebody else."""
    AWAY = auto()
    """They have seen it, but the clock has not started and they may not be looking now."""
    PLAYING = auto()
    """The only state in which a clock runs."""
    OVER = auto()
    MISSED = auto()
    CLOSED = auto()
    """The game never began."""


class Step(StrEnum):
    INVITE = auto()
    SIT = auto()
    STAND = auto()
    CLOSE = auto()
    BEGIN = auto()
    LOOK = auto()
    LOOK_AWAY = auto()
    START_CLOCK = auto()
    STOP_CLOCK = auto()
    END = auto()


TRANSITIONS: Mapping[State, Mapping[Step, State]] = {
    State.NONE: {Step.INVITE: State.INVITED, Step.SIT: State.WAITING},
    State.INVITED: {Step.SIT: State.WAITING, Step.CLOSE: State.NONE},
    State.WAITING: {Step.STAND: State.NONE, Step.CLOSE: State.CLOSED, Step.BEGIN: State.UNSEEN},
    State.UNSEEN: {Step.LOOK: State.LOOKING, Step.END: State.MISSED},
    State.LOOKING: {
        Step.LOOK_AWAY: State.AWAY,
        Step.START_CLOCK: State.PLAYING,
        Step.END: State.OVER,
    },
    State.AWAY: {Step.LOOK: State.LOOKING, Step.END: State.OVER},
    # Nothing stops a clock today, but the logs of schema 2 may.
    State.PLAYING: {
        Step.LOOK_AWAY: State.AWAY,
        Step.STOP_CLOCK: State.LOOKING,
        Step.END: State.OVER,
    },
    State.OVER: {},
    State.MISSED: {},
    State.CLOSED: {},
}
"""A step that is not listed changes nothing."""
ABSENT = (State.UNSEEN, State.AWAY)


@dataclass(frozen=True, slots=True)
class Terms:
    slow: bool
    """It keeps nobody from another game, and it does not matter who is looking."""
    queue: bool
    """A waiting seat goes when its player does, and is given back if another never comes."""
    lasts: int
    """How long it waits to be full."""
    wait: int
    """How long it then waits for the clock to start. With 0, that starts at once."""
    together: bool
    """The clock starts when all are looking at once. Otherwise each seat's starts by itself."""
    forfeit: bool
    """Whoever never comes loses, and nobody can call it off."""


def terms_of(opened: Opened) -> Terms:
    rules, invitation = opened.rules, opened.invitation
    queue, pairing = opened.kind is Kind.QUICK, opened.kind is Kind.TOURNAMENT
    lasts = invitation.lasts if invitation else DAY
    if pairing:
        wait = opened.absence
    elif rules.slow and not queue:  # coming may take as long as a move
        wait = max(lasts, rules.clock * 1000 if rules.clock else UNTOUCHED_FOR)
    else:
        wait = lasts
    return Terms(
        slow=rules.slow,
        queue=queue,
        lasts=NEVER if queue else lasts,
        wait=wait if invitation else 0,
        together=not (rules.slow or pairing),
        forfeit=pairing,
    )


@dataclass(slots=True)
class Seat:
    name: str
    owner: str
    """What tells its player from all others, whatever they are called by now."""
    role: Role = Role.NAMED
    host: str = ""
    level: str | None = None
    own_clock: int | None = None
    bot: bool = False
    avoids_bots: bool = False
    state: State = State.NONE
    before: State = State.NONE
    clock: int | None = None
    """The time that its clock gives in this phase of the game, whether or not it has started."""
    since: int = 0
    allowed: int = NEVER
    """From `since`, for as long as the game waits for this seat."""
    looked: int = 0

    @classmethod
    def of(cls, joined: Joined) -> "Seat":
        known = joined.role in (Role.NAMED, Role.GUEST)
        owner = (joined.key or name_key(joined.name)) if known else joined.name
        bot = joined.bot or joined.role is Role.ANONYMOUS
        where = joined.host, joined.level, joined.clock
        return cls(joined.name, owner, joined.role, *where, bot, joined.avoids_bots)

    @property
    def key(self) -> str | None:
        """The player's key in the store. The computer and anonymous bots have none."""
        return self.owner if self.role in (Role.NAMED, Role.GUEST) else None

    @property
    def timed(self) -> bool:
        """Whether its deadline is that of a clock."""
        return self.state is State.PLAYING and self.clock is not None

    def take(self, step: Step) -> bool:
        """Whether that has changed its state."""
        if following := TRANSITIONS[self.state].get(step):
            self.before, self.state = self.state, following
        return following is not None

    def binds(self, terms: Terms) -> bool:
        """Whether it is its player's one live game."""
        queued = terms.queue and self.state is State.WAITING
        return not terms.slow and (queued or self.state is State.PLAYING)

    def is_tied(self, terms: Terms) -> bool:
        """Whether it is given up as soon as its connection goes."""
        return self.role is Role.ANONYMOUS or (terms.queue and self.state is State.WAITING)


@dataclass(frozen=True, slots=True)
class Pauses:
    """The times when nobody could play."""

    resumed: int = 0
    """When the last one ended."""
    spans: tuple[tuple[int, int], ...] = ()
    """When each began and ended, in order and apart."""

    def deadline(self, since: int, allowed: int) -> int:
        """A short time starts afresh after a pause. A long one gains only the pause's length."""
        if allowed < HOUR:
            return (since if since > self.resumed else self.resumed) + allowed
        lost = sum(ended - max(began, since) for began, ended in self.spans if ended > since)
        return min(since + allowed + lost, NEVER)

    def plus(self, *more: tuple[int, int]) -> "Pauses":
        spans: list[tuple[int, int]] = []
        for start, end in sorted([*self.spans, *more]):
            if spans and start <= spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            elif start < end:
                spans.append((start, end))
        resumed = max([self.resumed, *(ended for _, ended in more)])
        return Pauses(resumed, tuple(spans[-MOST_PAUSES:]))


def whole_seconds(milliseconds: int) -> int:
    """Rounded up, so that 0 means that the time is over."""
    return (milliseconds + 999) // 1000 if milliseconds > 0 else 0
