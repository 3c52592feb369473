"""What a table says about its match besides the news: who is absent, and whose game it is."""

from collections.abc import Collection

from battleship.core.match import Match
from battleship.core.rated import why_unrated
from battleship.protocol.messages import Absent, Yours
from battleship.server.games import deadlines
from battleship.server.games.actions import Circumstances
from battleship.store.filing import owner_of, seat_of, still_invited


def _seconds(milliseconds: int) -> int:
    return max(milliseconds + 999, 0) // 1000


def absences(match: Match, at: Circumstances, arriving: Collection[int]) -> dict[int, Absent]:
    """By seat. The players in the seats `arriving` are here, though that is not stored yet."""
    found = {}
    for seat in match.seats_in() if match.game else ():
        since, came = at.away.get(owner_of(match.seats[seat])), seat not in match.unseen
        if since is None and (came or seat in arriving):
            continue
        running = seat in match.awaited
        kept = match.deadline(seat, at.resumed) - at.now if running else match.allowance(seat)
        wait = deadlines.until_call_off(match, seat, since, at.now)
        call_off = None if wait is None else _seconds(wait)
        found[seat] = Absent(match.names[seat], came, _seconds(kept), running, call_off)
    return found


def summary(match: Match, owner: str, at: Circumstances) -> Yours | None:
    """None if the game is no longer, or never was, that player's."""
    opened, seat = match.opened, seat_of(match, owner)
    rated = why_unrated(match) is None
    row = Yours(
        at.code,
        "",
        opened.kind,
        opened.origin,
        None,
        None,
        None,
        rated,
        tuple(match.names),
        match.rules,
    )
    if match.game is None:
        invited = still_invited(match)
        if seat is not None:
            row.state, row.player = "waiting", invited[0].name if invited else None
        elif any(each.key == owner for each in invited):
            row.state, row.player = "invited", match.names[0]
        if row.state and opened.invitation:
            row.seconds = _seconds(match.deadline(0) - at.now)
    elif seat is None:
        pass
    elif outcome := match.game.public.outcome:
        row.state, row.reason = "ended", outcome.reason
        if outcome.winner is not None:
            row.state = "won" if outcome.winner == seat else "lost"
            row.player = match.names[outcome.winner]
    elif seat not in match.seats_in():
        pass
    elif seat in match.unseen:
        row.state = "begun"
        if seat in match.awaited:
            row.seconds = _seconds(match.deadline(seat, at.resumed) - at.now)
    else:
        mover = seat if seat in match.awaited else match.awaited[0]
        row.state = "playing" if mover != seat else "turn" if match.game.public.turn else "placing"
        row.player, row.seconds = match.names[mover], match.seconds_left(seat, at.now, at.resumed)
    return row if row.state else None
