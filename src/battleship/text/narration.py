"""A game's events as one viewer should read them, the same in every text interface."""

from collections.abc import Sequence
from typing import assert_never

from battleship.core import events
from battleship.core.durations import describe_seconds
from battleship.core.text import counted
from battleship.core.view import View
from battleship.text import wording
from battleship.text.grids import draw_board, draw_view, legend


def sentences(
    event: events.Event, view: View, names: Sequence[str], because: str = ""
) -> list[str]:
    """What to say of an event to the owner of `view`, which has taken it in already."""
    match event:
        case events.Placed(seat):
            if view.turn or view.outcome:
                return []
            mine = "Your fleet is placed. Waiting for the others."
            return [mine if seat == view.seat else f"{names[seat]} is ready."]
        case events.Turn(seat, shots):
            mine = f"Your turn: {counted(shots, 'shot')}."
            return [mine if seat == view.seat else f"{names[seat]} to fire."]
        case events.Shot():
            return [wording.describe_shot(event, view, names)]
        case events.Out():
            return [wording.describe_out(event, view, names)]
        case events.Over():
            outcome = wording.describe_outcome(event, view, names, because)
            return [outcome, *wording.describe_accuracy(view, names)]
        case events.Revealed():
            return []
        case _:
            assert_never(event)


def narrate(
    event: events.Event,
    view: View,
    names: Sequence[str],
    *,
    catching_up: bool = False,
    seconds: float | None = None,
    verb: str = "FIRE ",
    because: str = "",
) -> list[str]:
    """The sentences for an interface that prints lines, with the boards where they are needed.

    A viewer who is `catching_up` on a game under way gets the boards, and not each old shot.
    The viewer's own turn gives its `seconds`, and an example that begins with `verb`.
    """
    if catching_up and isinstance(event, events.Shot):
        return []
    lines = sentences(event, view, names, because)
    match event:
        case events.Placed(_, board):
            return [*draw_board(board), *lines] if board and lines else []
        case events.Turn(seat) if seat == view.seat:
            clock = "" if seconds is None else f" in {describe_seconds(round(seconds))}"
            example = verb + wording.example_shots(view, names)
            return [*boards(view, names), f"{lines[0].removesuffix('.')}{clock}, like {example}"]
        case events.Turn() if catching_up or view.seat is None:
            return [*boards(view, names), *lines]
        case events.Over():
            return [*boards(view, names), *lines]
    return lines


def boards(view: View, names: Sequence[str]) -> list[str]:
    return ["", *draw_view(view, names), legend(view.rules)]
