"""Reading a client's lines, and the usage of each command for HELP."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal

from battleship.core.cells import parse_cell
from battleship.core.errors import Malformed
from battleship.core.rules import MAX_SIDE, Rules
from battleship.core.text import printable, quote
from battleship.protocol import club_verbs, commands, nudges, sign_in
from battleship.protocol.commands import MAX_CHAT, Command, game_code
from battleship.protocol.errors import UnknownCommand
from battleship.protocol.names import check_name
from battleship.protocol.words import (
    Reader,
    Usage,
    at_most_one,
    bare,
    flag,
    one,
    one_code,
    optional_code,
    optional_player,
    rows,
    take,
    take_skip,
)

_MOST_QR_BYTES = 400


def _hello(words: list[str]) -> Command:
    rest = words[2:]
    stay = flag(rest, "stay")
    return commands.Hello(optional_player(words[:1]), at_most_one(words[1:2] + rest), stay)


def _play(words: list[str]) -> Command:
    level, bots = take(words, "vs"), take(words, "bots")
    if bots is not None and bots.lower() not in ("yes", "no"):
        raise Malformed(f"write bots=yes or bots=no, not {quote(f'bots={bots}')}")
    return commands.Play(" ".join(words), level, bots is None or bots.lower() == "yes")


def _create(words: list[str]) -> Command:
    private, rated, names = flag(words, "private"), flag(words, "rated"), take(words, "for")
    invited = () if names is None else tuple(map(check_name, names.split(",")))
    return commands.Create(" ".join(words), private, invited, rated)


def _status(words: list[str]) -> Command:
    return commands.Status(check_name(words[0]), one(words[1:])) if words else commands.Status()


def _ignore(what: Literal["block", "mute"], *, on: bool) -> Reader:
    return lambda words: commands.Ignore(what, check_name(one(words)), on)


def _top(words: list[str]) -> Command:
    skip = take_skip(words)
    only = at_most_one([kind for kind in ("people", "bots") if flag(words, kind)])
    return commands.Top(rows(at_most_one(words)), skip, only)


def _place(words: list[str]) -> Command:
    if not words:
        raise Usage
    layout = [word for word in words if word.upper() != "RANDOM"]
    return commands.Place(" ".join(layout), fill_at_random=len(layout) < len(words))


def _fire(words: list[str]) -> Command:
    target = words.pop(0)[1:] if words and words[0][0] == "@" else None
    cells = []
    for word in words:
        cells.append(parse_cell(word))
    if not cells:
        raise Usage
    return commands.Fire(target, cells)


def _say(words: list[str]) -> Command:
    text = " ".join(words)
    if not text:
        raise Usage
    if len(text) > MAX_CHAT:
        raise Malformed(f"a chat line has at most {MAX_CHAT} characters, not {len(text)}")
    return commands.Say(printable(text))


def _history(words: list[str]) -> Command:
    before, limit = take(words, "before"), take(words, "limit")
    return commands.History(
        optional_player(words), None if before is None else game_code(before), rows(limit)
    )


def _is_on(words: Sequence[str]) -> bool:
    setting = one(words).upper()
    if setting not in ("ON", "OFF"):
        raise Usage
    return setting == "ON"


def _ping(words: list[str]) -> Command:
    word = at_most_one(words)
    return commands.Ping(word and printable(word[:64]))


def _qr(words: list[str]) -> Command:
    link = printable(one(words))
    if len(link.encode()) > _MOST_QR_BYTES:
        raise Malformed(f"a QR code holds at most {_MOST_QR_BYTES} bytes")
    return commands.Qr(link)


def _level(words: list[str]) -> str | None:
    level = take(words, "vs")
    if words:
        raise Usage
    return level


@dataclass(frozen=True, slots=True)
class Verb:
    usage: str
    purpose: str
    read: Reader


_ALL: list[tuple[str, str, Reader]] = [
    ("HELLO [name [token]]", "take a name, come back to one, or be a guest", _hello),
    (
        "NAME name",
        "as a guest, take a name and keep your games",
        lambda w: commands.Name(check_name(one(w))),
    ),
    ("BOT ON|OFF", "whether a program plays under your name", lambda w: commands.Bot(_is_on(w))),
    ("STATUS [name token]", "your games and invitations, now and as they change", _status),
    ("PLAY [vs=LEVEL] [rules]", "quick match, or play the computer", _play),
    ("CREATE [rules] [private] [for=NAME] [rated]", "open a game and get its code", _create),
    ("JOIN game", "take a seat", lambda w: commands.Join(one_code(w))),
    ("DECLINE [game]", "turn an invitation down", lambda w: commands.Decline(optional_code(w))),
    ("FILL [vs=LEVEL]", "give the empty seats to the computer", lambda w: commands.Fill(_level(w))),
    ("WATCH game", "follow a game", lambda w: commands.Watch(one_code(w))),
    ("LIST", "the public games", bare(commands.ListGames())),
    ("WHO", "the named players who are online", bare(commands.Who())),
    ("CANCEL [game]", "stop waiting or watching", lambda w: commands.Cancel(optional_code(w))),
    ("PLACE RANDOM|1:A0:H 2:B2:V ...", "place your fleet", _place),
    ("FIRE [@name] B4 ...", "fire this turn's shots", _fire),
    ("HINT", "where to fire at the computer; a win is then not rated", bare(commands.Hint())),
    ("SHOW", "draw the boards", bare(commands.Show())),
    ("SAY text", "chat in your game", _say),
    ("RESIGN", "give up", bare(commands.Resign())),
    ("CALLOFF", "end it with no result, if another holds it up", bare(commands.CallOff())),
    ("REMATCH", "play the same players again", bare(commands.Rematch())),
    ("BLOCK name", "take no invitations from them", _ignore("block", on=True)),
    ("UNBLOCK name", "take them again", _ignore("block", on=False)),
    ("MUTE name", "hear no chat from them", _ignore("mute", on=True)),
    ("UNMUTE name", "hear it again", _ignore("mute", on=False)),
    ("IGNORED", "whom you have blocked or muted", bare(commands.ListIgnored())),
    ("HISTORY [name] [limit=N] [before=game]", "finished games", _history),
    ("REPLAY game", "one of them, shot by shot", lambda w: commands.Replay(one_code(w))),
    (
        "REVIEW [game]",
        "what to learn from it, or from your last",
        lambda w: commands.Review(optional_code(w)),
    ),
    ("TOP [N] [skip=N]", "the ranking", _top),
    ("RECORD [name]", "one player's record", lambda w: commands.Record(optional_player(w))),
    (
        "PROFILE [name]",
        "their ratings; your own habits",
        lambda w: commands.Profile(optional_player(w)),
    ),
    ("OPTIONS", "the presets and the computer's levels", bare(commands.Options())),
    ("RULES [rules]", "check rules and spell them out", lambda w: commands.CheckRules(" ".join(w))),
    ("QR link", "the squares of a QR code", _qr),
    *sign_in.VERBS,
    *nudges.VERBS,
    *club_verbs.ALL,
    ("HINTS ON|OFF", "lines that start with #", lambda w: commands.Hints(_is_on(w))),
    ("CONFIRM ON|OFF", "nothing counts as seen until SEEN", lambda w: commands.Confirm(_is_on(w))),
    ("SEEN game", "it is on your screen", lambda w: commands.Seen(one_code(w))),
    (
        "RAW [vs=LEVEL]",
        "go on in the raw protocol, under your name",
        lambda w: commands.Raw(_level(w)),
    ),
    ("PING [word]", "is the server there?", _ping),
    ("HELP", "this list", lambda _: commands.Help()),
    ("QUIT", "hang up; a game under way waits for you", bare(commands.Quit())),
]
VERBS = {usage.split()[0]: Verb(usage, purpose, read) for usage, purpose, read in _ALL}


def parse_command(line: str) -> Command | None:
    """None for a blank line."""
    words = line.split()
    if not words:
        return None
    word = words.pop(0)
    verb = VERBS.get(word) or VERBS.get(word.upper())
    if verb is None:
        raise UnknownCommand(f"{quote(word)} is not a command: {_suggestion(word.upper()[:20])}")
    try:
        return verb.read(words)
    except Usage:
        raise Malformed(f"write {verb.usage}") from None


def _suggestion(word: str) -> str:
    if word in map(str, Rules(rows=MAX_SIDE, cols=MAX_SIDE).cells):
        return f"to shoot there, write FIRE {word}"
    near = get_close_matches(word, VERBS, n=1)
    return f"did you mean {near[0]}?" if near else "HELP lists them"
