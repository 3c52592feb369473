"""What a nudge says. It may show on a locked screen, so it has no token, fleet, shot or chat."""

from battleship.core.durations import describe_seconds
from battleship.core.log import Kind
from battleship.core.text import name_key
from battleship.store.records import SeatRow


def message_for(seat: SeatRow, name: str, seconds: int, *, warning: bool) -> dict[str, str]:
    """`name` is the player's. A device shows only the newest message with each `tag`."""
    left = describe_seconds(seconds if seconds < 120 else round(seconds / 60) * 60)
    if seat.state == "invited":
        offer = "offers you a rematch" if seat.how == Kind.REMATCH else "challenges you"
        title, body = f"{seat.who} {offer}", f"It lapses in {left}."
        return {"title": title, "body": body, "link": "#/", "tag": f"from {seat.who}"}
    others = [other for other in seat.names.split(",") if name_key(other) != name_key(name)]
    against = f"against {others[0] if len(others) == 1 else f'{len(others)} players'}"
    if seat.state == "begun" and seat.how == Kind.TOURNAMENT:
        title, body = f"Your round {against} has begun", f"You forfeit it in {left}."
    elif seat.state == "begun":
        title, body = f"Your game {against} has begun", "Place your fleet."
    else:
        title = f"{'Your turn' if seat.state == 'turn' else 'Place your fleet'} {against}"
        body = f"You lose unless you move within {left}." if seat.timed else "There is no clock."
    if warning:
        title = f"Time is nearly out {against}"
    return {"title": title, "body": body, "link": f"#/game/{seat.game}", "tag": seat.game}
