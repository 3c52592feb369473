"""Reading the commands of tournaments and of moderation."""

from collections.abc import Callable

from battleship.core.durations import read_seconds
from battleship.core.errors import Malformed
from battleship.core.text import quote, whole_number
from battleship.protocol import moderation, tournaments
from battleship.protocol.commands import Command, game_code
from battleship.protocol.names import check_name
from battleship.protocol.words import (
    Reader,
    Usage,
    at_most_one,
    bare,
    flag,
    one,
    one_code,
    take,
    take_skip,
)


def _number(
    words: list[str], key: str, read: Callable[[str], int | None] = whole_number
) -> int | None:
    if (text := take(words, key)) is None:
        return None
    if (number := read(text)) is None:
        what = "a whole number" if read is whole_number else "seconds, or a time such as 5m"
        raise Malformed(f"{key} must be {what}, not {quote(text)}")
    return number


def _numbers(words: list[str]) -> tuple[int | None, int | None, int | None, int | None, int | None]:
    rounds, games = _number(words, "rounds"), _number(words, "games")
    pause, wait, limit = (_number(words, key, read_seconds) for key in ("pause", "wait", "limit"))
    return rounds, games, pause, wait, limit


def _switch(words: list[str], key: str) -> bool | None:
    if (text := take(words, key)) is None:
        return flag(words, key) or None
    if text.lower() not in ("yes", "no"):
        raise Malformed(f"{key} must be yes or no, not {quote(text)}")
    return text.lower() == "yes"


def _host(words: list[str]) -> Command:
    if not words or (name := words.pop(0).lower()) not in tournaments.FORMATS:
        raise Usage
    numbers = _numbers(words)
    rated, private, third = (bool(_switch(words, key)) for key in tournaments.SWITCHES)
    return tournaments.Host(name, " ".join(words), *numbers, rated, private, third)


def _amend(words: list[str]) -> Command:
    code, rest = one_code(words[:1]), words[1:]
    if not rest:
        raise Usage
    name = at_most_one([name for name in tournaments.FORMATS if flag(rest, name)])
    numbers = _numbers(rest)
    rated, private, third = (_switch(rest, key) for key in tournaments.SWITCHES)
    return tournaments.Amend(code, name, " ".join(rest), *numbers, rated, private, third)


def _separate(words: list[str]) -> Command:
    if len(words) < 3 or [word.lower() for word in words[3:]] not in ([], ["off"]):
        raise Usage
    one_, other = map(check_name, words[1:3])
    return tournaments.Separate(game_code(words[0]), one_, other, on=len(words) == 3)


def _with_code(kind: Callable[[str], Command]) -> Reader:
    return lambda words: kind(one_code(words))


def _remove(words: list[str]) -> Command:
    return tournaments.Remove(one_code(words[:1]), check_name(one(words[1:])))


def _correct(words: list[str]) -> Command:
    result = one(words[3:]).lower()
    if (number := whole_number(words[1])) is None or result not in ("wins", "void"):
        raise Usage
    return tournaments.Correct(game_code(words[0]), number, check_name(words[2]), result == "void")


def _pairings(words: list[str]) -> Command:
    number = _number(words, "round")
    return tournaments.Pairings(one_code(words), number)


def _export(words: list[str]) -> Command:
    code, rest = one_code(words[:1]), words[1:]
    pairings = flag(rest, "pairings")
    if rest:
        raise Usage
    return tournaments.Export(code, pairings)


def _list_tournaments(words: list[str]) -> Command:
    before = take(words, "before")
    if words:
        raise Usage
    return tournaments.ListTournaments(None if before is None else game_code(before))


def _password(words: list[str]) -> Command:
    if not words:
        raise Usage
    return moderation.Password(" ".join(words))


def _list_players(words: list[str]) -> Command:
    skip = take_skip(words)
    return moderation.ListPlayers(at_most_one(words), skip)


def _moderate(words: list[str]) -> Command:
    act = one(words[:1]).lower()
    if act not in moderation.ACTS or len(words) != (3 if act == "rename" else 2):
        raise Malformed(f"write MODERATE {'|'.join(moderation.ACTS)} name, and any new name")
    return moderation.Moderate(act, *map(check_name, words[1:]))


ALL: list[tuple[str, str, Reader]] = [
    ("TOURNAMENTS [before=code]", "those under way, and past ones", _list_tournaments),
    ("TOURNAMENT code", "how one stands", _with_code(tournaments.Describe)),
    ("OVERVIEW code", "all that a screen shows of it", _with_code(tournaments.Survey)),
    ("ENTER code", "play in a tournament", _with_code(tournaments.Enter)),
    ("WITHDRAW code", "stop playing in it", _with_code(tournaments.Withdraw)),
    ("STANDINGS code", "its table", _with_code(tournaments.Standings)),
    ("PAIRINGS code [round=N]", "who plays whom", _pairings),
    ("EXPORT code [pairings]", "either of those as CSV", _export),
    ("FOLLOW code", "be told when it changes", _with_code(tournaments.Follow)),
    ("UNFOLLOW", "stop that", bare(tournaments.Unfollow())),
    (
        f"HOST {'|'.join(tournaments.FORMATS)} [settings]",
        "open one; rounds= games= pause= rated private, and rules",
        _host,
    ),
    ("SET code settings", "as its host, change those that are not yet used", _amend),
    ("APART code name name [off]", "keep two entrants apart", _separate),
    ("START code", "begin the next round", _with_code(tournaments.Start)),
    ("HOLD code", "keep the next round waiting for START", _with_code(tournaments.Hold)),
    ("REMOVE code name", "take an entrant out", _remove),
    ("RESULT code round name wins|void", "correct a result", _correct),
    ("FINISH code", "end it now", _with_code(tournaments.Finish)),
    ("PASSWORD text", "get into a club's server", _password),
    ("PLAYERS [text] [skip=N]", "as a moderator, list the players", _list_players),
    ("MODERATE act name [new-name]", "silence, ban or rename one", _moderate),
    ("ACTS", "what moderators have done", bare(moderation.ListActs())),
]
