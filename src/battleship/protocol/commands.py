"""Lines from a client to the server. `parse_command` reads one, and `str(command)` writes it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import ClassVar

from battleship.core.cells import Cell
from battleship.core.errors import Malformed
from battleship.core.rules import MAX_SIDE, Rules
from battleship.core.text import printable, quote, whole_number
from battleship.protocol.errors import UnknownCommand
from battleship.protocol.names import check_name

MAX_CHAT = 300
MAX_ROWS = 200
USUAL_ROWS = 20


@dataclass(slots=True)
class Command:
    """Written as its class's name and then its fields in order, unless the class says otherwise."""

    verb: ClassVar[str] = ""

    def arguments(self) -> Iterable[object]:
        return (getattr(self, field.name) for field in fields(self))

    def __str__(self) -> str:
        """Raises `Malformed` if a field has a line break, which would start a second command."""
        words = [self.verb or type(self).__name__.upper(), *self.arguments()]
        line = " ".join(str(word) for word in words if word not in (None, ""))
        if "\n" in line or "\r" in line:
            raise Malformed(f"{quote(line)} has a line break in it")
        return line


@dataclass(slots=True)
class Hello(Command):
    name: str | None
    token: str | None


@dataclass(slots=True)
class Play(Command):
    rules: str
    level: str | None

    def arguments(self) -> Iterable[object]:
        return _setting("vs", self.level), self.rules


@dataclass(slots=True)
class Create(Command):
    rules: str
    private: bool

    def arguments(self) -> Iterable[object]:
        return self.rules, "private" * self.private


@dataclass(slots=True)
class Join(Command):
    game: str


@dataclass(slots=True)
class Watch(Command):
    game: str


@dataclass(slots=True)
class Place(Command):
    layout: str
    """A board string or positions, or nothing."""
    fill_at_random: bool

    def arguments(self) -> Iterable[object]:
        return self.layout, "RANDOM" * self.fill_at_random


@dataclass(slots=True)
class Fire(Command):
    target: str | None
    cells: list[Cell]

    def arguments(self) -> Iterable[object]:
        return None if self.target is None else f"@{self.target}", *self.cells


@dataclass(slots=True)
class Say(Command):
    text: str


@dataclass(slots=True)
class History(Command):
    player: str | None
    before: str | None
    limit: int

    def arguments(self) -> Iterable[object]:
        return self.player, _setting("limit", self.limit), _setting("before", self.before)


@dataclass(slots=True)
class Replay(Command):
    game: str


@dataclass(slots=True)
class Top(Command):
    limit: int


@dataclass(slots=True)
class Record(Command):
    player: str | None


@dataclass(slots=True)
class CheckRules(Command):
    verb = "RULES"
    rules: str


@dataclass(slots=True)
class Hints(Command):
    on: bool

    def arguments(self) -> Iterable[object]:
        return ["ON" if self.on else "OFF"]


@dataclass(slots=True)
class Ping(Command):
    word: str | None


@dataclass(slots=True)
class Raw(Command):
    level: str | None

    def arguments(self) -> Iterable[object]:
        return [_setting("vs", self.level)]


class Cancel(Command): ...


class Resign(Command): ...


class Rematch(Command): ...


class Show(Command): ...


class ListGames(Command):
    verb = "LIST"


class Options(Command): ...


class Help(Command): ...


class Quit(Command): ...


class _Usage(Exception):
    """The words do not fit the command; its usage line is the answer."""


def game_code(text: str) -> str:
    if not (text.isascii() and text.isalnum() and len(text) <= 16):
        raise Malformed(f"{quote(text)} is not a game's code")
    return text.upper()


def _one(words: Sequence[str]) -> str:
    if len(words) != 1:
        raise _Usage
    return words[0]


def _at_most_one(words: Sequence[str]) -> str | None:
    return _one(words) if words else None


def _setting(key: str, value: object) -> str | None:
    return None if value is None else f"{key}={value}"


def _take(words: list[str], key: str) -> str | None:
    """Remove `key=value` from the words, and return the value."""
    found = [word for word in words if word.lower().startswith(f"{key}=")]
    for word in found:
        words.remove(word)
    return _one(found).partition("=")[2] if found else None


def _rows(text: str | None) -> int:
    rows = USUAL_ROWS if text is None else whole_number(text)
    if not rows or rows > MAX_ROWS:
        raise Malformed(f"ask for 1 to {MAX_ROWS} rows, not {quote(text or '')}")
    return rows


def _player(words: Sequence[str]) -> str | None:
    return check_name(_one(words)) if words else None


def _bare(command: Command) -> Callable[[list[str]], Command]:
    def read(words: list[str]) -> Command:
        if words:
            raise _Usage
        return command

    return read


def _hello(words: list[str]) -> Command:
    return Hello(_player(words[:1]), _at_most_one(words[1:]))


def _play(words: list[str]) -> Command:
    level = _take(words, "vs")
    return Play(" ".join(words), level)


def _create(words: list[str]) -> Command:
    rules = [word for word in words if word.lower() != "private"]
    return Create(" ".join(rules), private=len(rules) < len(words))


def _place(words: list[str]) -> Command:
    if not words:
        raise _Usage
    layout = [word for word in words if word.upper() != "RANDOM"]
    return Place(" ".join(layout), fill_at_random=len(layout) < len(words))


def _fire(words: list[str]) -> Command:
    target = words.pop(0)[1:] if words and words[0][0] == "@" else None
    if not words:
        raise _Usage
    return Fire(target, [Cell.parse(word) for word in words])


def _say(words: list[str]) -> Command:
    text = " ".join(words)
    if not text:
        raise _Usage
    if len(text) > MAX_CHAT:
        raise Malformed(f"a chat line has at most {MAX_CHAT} characters, not {len(text)}")
    return Say(printable(text))


def _history(words: list[str]) -> Command:
    before, limit = _take(words, "before"), _take(words, "limit")
    return History(_player(words), None if before is None else game_code(before), _rows(limit))


def _hints(words: list[str]) -> Command:
    setting = _one(words).upper()
    if setting not in ("ON", "OFF"):
        raise _Usage
    return Hints(setting == "ON")


def _ping(words: list[str]) -> Command:
    word = _at_most_one(words)
    return Ping(word and printable(word[:64]))


def _raw(words: list[str]) -> Command:
    level = _take(words, "vs")
    return _bare(Raw(level))(words)


@dataclass(frozen=True, slots=True)
class Verb:
    usage: str
    purpose: str
    read: Callable[[list[str]], Command]


VERBS = {
    verb.usage.split()[0]: verb
    for verb in (
        Verb("HELLO [name [token]]", "take a name, come back to one, or be a guest", _hello),
        Verb("PLAY [vs=LEVEL] [rules]", "quick match, or play the computer", _play),
        Verb("CREATE [rules] [private]", "open a game and get its code", _create),
        Verb("JOIN game", "take a seat", lambda words: Join(game_code(_one(words)))),
        Verb("WATCH game", "follow a game", lambda words: Watch(game_code(_one(words)))),
        Verb("LIST", "the public games", _bare(ListGames())),
        Verb("CANCEL", "stop waiting or watching", _bare(Cancel())),
        Verb("PLACE RANDOM|1:A0:H 2:B2:V ...", "place your fleet", _place),
        Verb("FIRE [@name] B4 ...", "fire this turn's shots", _fire),
        Verb("SHOW", "draw the boards", _bare(Show())),
        Verb("SAY text", "chat in your game", _say),
        Verb("RESIGN", "give up", _bare(Resign())),
        Verb("REMATCH", "play the same players again", _bare(Rematch())),
        Verb("HISTORY [name] [limit=N] [before=game]", "finished games", _history),
        Verb("REPLAY game", "one of them, shot by shot", lambda w: Replay(game_code(_one(w)))),
        Verb("TOP [N]", "the ranking", lambda words: Top(_rows(_at_most_one(words)))),
        Verb("RECORD [name]", "one player's record", lambda words: Record(_player(words))),
        Verb("OPTIONS", "the presets and the computer's levels", _bare(Options())),
        Verb("RULES [rules]", "check rules and spell them out", lambda w: CheckRules(" ".join(w))),
        Verb("HINTS ON|OFF", "lines that start with #", _hints),
        Verb("RAW [vs=LEVEL]", "go on in the raw protocol, under your name", _raw),
        Verb("PING [word]", "is the server there?", _ping),
        Verb("HELP", "this list", lambda _: Help()),
        Verb("QUIT", "hang up; a game under way waits for you", _bare(Quit())),
    )
}


SINGLE_SHOTS = {
    f"FIRE {cell}\n".encode(): (cell,) for cell in Rules(rows=MAX_SIDE, cols=MAX_SIDE).cells
}
"""Nearly every line is one of these, so their cells are read ahead of time."""


def parse_command(line: str) -> Command | None:
    """None for a blank line."""
    words = line.split()
    if not words:
        return None
    word = words.pop(0)
    verb = VERBS.get(word.upper())
    if verb is None:
        raise UnknownCommand(f"{quote(word)} is not a command: {_suggestion(word.upper()[:20])}")
    try:
        return verb.read(words)
    except _Usage:
        raise Malformed(f"write {verb.usage}") from None


def _suggestion(word: str) -> str:
    if f"FIRE {word}\n".encode(errors="replace") in SINGLE_SHOTS:
        return f"to shoot there, write FIRE {word}"
    near = get_close_matches(word, VERBS, n=1)
    return f"did you mean {near[0]}?" if near else "HELP lists them"
