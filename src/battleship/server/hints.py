"""The `#` lines that make the text protocol playable by hand."""

from collections.abc import Iterator, Sequence

from battleship.core import events
from battleship.core.match import Match
from battleship.core.news import Begun, News, Seating
from battleship.core.shot_rules import SHOT_RULES
from battleship.core.text import counted
from battleship.core.view import View
from battleship.protocol.commands import VERBS
from battleship.text import wording
from battleship.text.grids import LEGEND, draw_board, draw_view

GREETING = [
    "Welcome! Type HELLO <your name>, or just HELLO to be a guest. HELP lists the commands."
]
WHAT_NEXT = [
    "PLAY finds an opponent, and PLAY vs=easy plays the computer.",
    "CREATE private opens a game for a friend, and LIST shows the public ones.",
]


def help_text() -> list[str]:
    width = max(len(verb.usage) for verb in VERBS.values())
    return [
        *(f"{verb.usage:<{width}}  {verb.purpose}" for verb in VERBS.values()),
        "Rules are presets and key=value words, as in: PLAY russian clock=30",
        f"  size=10x10 fleet=2,3,3,4,5 shots=1|{'|'.join(SHOT_RULES)} touch=yes|no players=2"
        " clock=60|off",
    ]


def welcome(name: str) -> list[str]:
    return [f"To be {name} again later, write HELLO {name} and the token above."]


def boards(view: View, names: Sequence[str]) -> list[str]:
    return ["", *draw_view(view, names), LEGEND]


def for_news(code: str, match: Match, news: Sequence[News], seat: int | None) -> Iterator[str]:
    if match.game is None:
        if any(isinstance(item, Seating) for item in news):
            missing = counted(match.rules.players - len(match.seats), "more player")
            yield f"Waiting for {missing}, who can use JOIN {code}. CANCEL stops waiting."
        return
    view, names = match.game.view(seat), match.names
    # A newcomer has the SHOT lines and the boards, and needs no sentence for each old shot.
    catching_up = any(isinstance(item, Begun) for item in news)
    for item in news:
        match item:
            case Begun():
                yield f"{' v '.join(names)}: {wording.describe_rules(match.rules)}."
                if view.must_place:
                    yield from _how_to_place(view)
            case events.Placed(_, board) if board and not (view.turn or view.outcome):
                yield from draw_board(board)
                yield "Your fleet is placed. Waiting for the others."
            case events.Shot() if not catching_up:
                yield wording.describe_shot(item, view, names)
            case events.Out():
                yield wording.describe_out(item, view, names)
            case events.Turn(shooter, shots):
                if seat in (shooter, None) or catching_up:
                    yield from boards(view, names)
                if seat == shooter:
                    example = wording.example_shots(view, names)
                    yield f"Your turn: {counted(shots, 'shot')}, like FIRE {example}"
                else:
                    yield f"{names[shooter]} to fire."
            case events.Over():
                yield from boards(view, names)
                yield wording.describe_outcome(item, view, names)
                yield from wording.describe_accuracy(view, names)
                if seat is not None:
                    yield "REMATCH plays again, PLAY finds another game, and QUIT hangs up."


def _how_to_place(view: View) -> Iterator[str]:
    yield from (f"  {line}" for line in wording.describe_fleet(view.rules))
    yield "Type PLACE RANDOM, or give each ship's id, first cell and H (across) or V (down):"
    yield "PLACE 1:A0:H 2:B2:V ...  With RANDOM at the end, the rest are placed for you."
