"""What time does to a match.

Where no clock runs, a seat is a lease: the server that its player is connected to renews it with
a `Present` entry, and any server may end it once it has lapsed.
"""

from collections.abc import Collection

from battleship.core.events import Reason
from battleship.core.log import Entry, Present, Role
from battleship.core.match import Match

NEVER = 1 << 62
COMPUTER_GRACE = 3000
"""Milliseconds after which any server may take a computer's turn."""
LOOK_AGAIN = 250
"""Milliseconds, for what is due and cannot be done yet."""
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
    renewals: list[Entry] = []
    timed_out, absent = [], []
    for seat in match.awaited:
        if match.seats[seat].role is Role.COMPUTER:
            continue
        late = now >= match.deadline(seat, resumed)
        if match.clocks[seat]:
            timed_out += [seat] * late
        elif seat not in here:
            absent += [seat] * late
        elif now - match.since[seat] >= match.opened.absence / 2 or _has_moved(match, seat, host):
            renewals.append(Present(seat, host))
    if timed_out:
        return renewals + match.giving_up(timed_out, Reason.TIMEOUT)
    return renewals + match.giving_up(absent, Reason.LEFT)


def _has_moved(match: Match, seat: int, host: str) -> bool:
    return match.game is None and match.seats[seat].host != host


def leaving(match: Match, name: str, host: str, now: int, *, for_good: bool) -> list[Entry]:
    """The entries for a player whose connection has gone."""
    seat = match.seat_of(name)
    if seat is None or seat not in match.seats_in():
        return []
    if for_good or match.is_tied(seat):
        return match.giving_up([seat], Reason.LEFT)
    # Their absence counts from now, unless the last renewal was recent enough to stand for that.
    recent = now - match.since[seat] < match.opened.absence / _DEPARTURES_AN_ABSENCE
    leased = seat in match.awaited and not match.clocks[seat]
    return [Present(seat, host)] if leased and not recent else []


def orphaned(match: Match, dead_hosts: Collection[str]) -> list[Entry]:
    """The entries for seats that cannot outlive their server. Nobody is to blame."""
    seats = match.seats_in()
    lost = [seat for seat in seats if match.is_tied(seat) and match.seats[seat].host in dead_hosts]
    return match.giving_up(seats if lost and match.game else lost, Reason.ABORTED)
