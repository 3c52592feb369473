"""The `#` lines that make the text protocol playable by hand."""

from collections.abc import Iterator

from battleship.core import events
from battleship.core.durations import describe_seconds
from battleship.core.news import Attendance, Because, Begun, Placing, Seating, Update
from battleship.core.shot_rules import SHOT_RULES
from battleship.core.tell_rules import TELL_RULES
from battleship.core.view import View
from battleship.protocol import messages, moderation, tournaments
from battleship.protocol.verbs import VERBS
from battleship.text import lobby, wording
from battleship.text.narration import narrate

GREETING = [
    "Welcome! Type HELLO <your name>, or just HELLO to be a guest. HELP lists the commands."
]
PASSWORD_FIRST = ["This server is for a club. Type PASSWORD and its password."]
WHAT_NEXT = [
    "PLAY finds an opponent, and PLAY vs=easy plays the computer.",
    "CREATE private opens a game for a friend, and LIST shows the public ones.",
    "WHO shows who is online, and CREATE for=NAME challenges one of them.",
]


def help_text() -> list[str]:
    width = max(len(verb.usage) for verb in VERBS.values())
    return [
        *(f"{verb.usage:<{width}}  {verb.purpose}" for verb in VERBS.values()),
        "Rules are presets and key=value words, as in: PLAY russian clock=30",
        f"  size=10x10 fleet=2,3,3,4,5 shots=1|{'|'.join(SHOT_RULES)} touch=yes|no players=2"
        " clock=60|off",
        f"  tell={'|'.join(TELL_RULES)}",
        "PLAY bots=no waits for a person. TOP people and TOP bots rank only those.",
    ]


def welcome(name: str) -> list[str]:
    return [f"To be {name} again later, write HELLO {name} and the token above."]


def for_message(message: messages.Message) -> Iterator[str]:
    match message:
        case messages.Invited(game, player, rules):
            yield f"{player} invites you: {wording.describe_rules(rules)}."
            yield f"JOIN {game} accepts, and DECLINE {game} turns it down."
        case messages.Closed(game, reason, player):
            yield lobby.describe_closed(game, reason, player)
        case tournaments.Tournament(code, state="open"):
            yield f"Players can ENTER {code}, and its host then says START {code}."
        case tournaments.Entered(code):
            yield f"Your games will come by themselves. STANDINGS {code} shows the table."
        case tournaments.Finished(code, winner):
            yield lobby.describe_finished(code, winner)
        case moderation.Account(silenced=True):
            yield "A moderator has silenced you, so you can play but not chat."
        case messages.Rated(_, rated, _, why_not):
            yield lobby.describe_rated(rated, why_not)
        case messages.Bots(players):
            yield from lobby.describe_bots(players)
        case messages.Absent(player, came, seconds, running):
            yield lobby.describe_absence(player, seconds, came=came, running=running)
        case messages.Clock(state, seconds, call_off):
            yield lobby.describe_clock(state, seconds)
            if call_off is not None:
                when = f"In {describe_seconds(call_off)}, " if call_off else ""
                yield f"{when}CALLOFF ends the game with no result."


def for_update(update: Update, view: View | None) -> Iterator[str]:
    """`view` is the viewer's own, once the game has begun."""
    names, catching_up = update.names, Begun() in update.news
    if view is None:
        if Seating() in update.news:
            wait = wording.describe_wait(names, update.rules)
            yield f"{wait}, who can use JOIN {update.code}. CANCEL stops waiting."
        return
    for item in update.news:
        match item:
            case Begun():
                yield wording.describe_game(names, update.rules)
                if view.must_place:
                    yield from _how_to_place(view)
            case Seating() | Placing() | Attendance() | Because() | events.Placed(board=None):
                pass  # their lines say it all
            case _:
                yield from narrate(item, view, names, catching_up=catching_up)
                if isinstance(item, events.Over) and view.seat is not None:
                    yield "REMATCH plays again, PLAY finds another game, and QUIT hangs up."


def _how_to_place(view: View) -> Iterator[str]:
    yield from (f"  {line}" for line in wording.describe_fleet(view.rules))
    yield "Type PLACE RANDOM, or give each ship's id, first cell and H (across) or V (down):"
    yield "PLACE 1:A0:H 2:B2:V ...  With RANDOM at the end, the rest are placed for you."
