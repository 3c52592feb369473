"""What time does to a match.

Where no clock runs, a seat is a lease: the server that its player is connected to renews it with
a `Present` entry, and any server may end it once it has lapsed.
"""

from collections.abc import Collection, Sequence

from battleship.core.events import Reason
from battleship.core.log import Closed, Entry, Kind, Present, Role
from battleship.core.match import Match

NEVER = 1 << 62
COMPUTER_GRACE = 3000
"""Milliseconds after which any server may take a computer's turn."""
LOOK_AGAIN = 250
"""Milliseconds, for what is due and cannot be done yet."""
_CALL_OFF_AFTER = 60_000
_DEPARTURES_AN_ABSENCE = 60
# Every newcomer replays the log, so what is not a move must not make it grow for ever.
_MOST_SEAT_CHANGES_WAITING, _MOST_SEAT_CHANGES = 1000, 5000


def next_due(match: Match, resumed: int = 0) -> int:
    """When some server must look at this match, if nothing else happens. Early does no harm."""
    due = NEVER
    for seat in match.awaited:
        if match.seats[seat].level:
            deadline = match.since[seat] + COMPUTER_GRACE
        else:
            deadline = match.deadline(seat, resumed)
        if deadline < due:
            due = deadline
    return due


def wake_time(match: Match, due: int, now: int) -> int:
    if due <= now:
        return now + LOOK_AGAIN
    # Waking within a quarter of the absence is what renews leases in time.
    return NEVER if due == NEVER else min(due, now + match.opened.absence // 4)


def overdue(match: Match, now: int, resumed: int, here: Collection[int], host: str) -> list[Entry]:
    """The entries that time calls for, given the seats whose players are connected `here`."""
    if match.seat_changes > (_MOST_SEAT_CHANGES if match.game else _MOST_SEAT_CHANGES_WAITING):
        return match.giving_up(match.seats_in(), Reason.ABORTED)
    if match.game is None and match.opened.invitation:
        return [Closed("lapsed")] if match.seats and now >= match.deadline(0) else []
    renewals: list[Entry] = []
    timed_out, absent = [], []
    for seat in match.awaited:
        if match.seats[seat].role is Role.COMPUTER:
            continue
        late = now >= match.deadline(seat, resumed)
        if seat in match.unseen:
            absent += [seat] * late
        elif match.clocks[seat]:
            timed_out += [seat] * late
        elif seat not in here:
            absent += [seat] * late
        elif now - match.since[seat] >= match.opened.absence / 2 or _has_moved(match, seat, host):
            renewals.append(Present(seat, host))
    if timed_out:
        return renewals + losing(match, timed_out, Reason.TIMEOUT)
    return renewals + losing(match, absent, Reason.LEFT)


def losing(match: Match, seats: Sequence[int], reason: str) -> list[Entry]:
    """Outside a tournament, a game that somebody never came to is neither won nor lost."""
    seats_in = match.seats_in()
    ends = seats and len(seats_in) - len(seats) < 2
    if ends and set(seats_in) & set(match.unseen) and match.opened.kind is not Kind.TOURNAMENT:
        return match.giving_up(seats_in, Reason.ABORTED)
    return match.giving_up(seats, reason)


def until_call_off(match: Match, seat: int, away_since: int | None, now: int) -> int | None:
    """The milliseconds until the others may end the game because of this seat, if they ever may."""
    if match.opened.kind is Kind.TOURNAMENT:
        return None
    if seat in match.unseen:
        return 0
    if away_since is None or match.clocks[seat]:
        return None
    return max(away_since + _CALL_OFF_AFTER - now, 0)


def _has_moved(match: Match, seat: int, host: str) -> bool:
    return match.game is None and match.seats[seat].host != host


def leaving(match: Match, seat: int | None, host: str, now: int, *, for_good: bool) -> list[Entry]:
    """The entries for a player whose connection has gone."""
    if seat is None or seat not in match.seats_in():
        return []
    if for_good or match.is_tied(seat):
        return match.giving_up([seat], Reason.LEFT)
    if not match.is_bound(seat):
        return []
    # Their absence counts from now, unless the last renewal was recent enough to stand for that.
    recent = now - match.since[seat] < match.opened.absence / _DEPARTURES_AN_ABSENCE
    leased = seat in match.awaited and not match.clocks[seat]
    return [Present(seat, host)] if leased and not recent else []


def orphaned(match: Match, dead_hosts: Collection[str]) -> list[Entry]:
    """The entries for seats that cannot outlive their server. Nobody is to blame."""
    seats = match.seats_in()
    lost = [seat for seat in seats if match.is_tied(seat) and match.seats[seat].host in dead_hosts]
    return match.giving_up(seats if lost and match.game else lost, Reason.ABORTED)
