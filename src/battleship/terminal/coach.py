"""The line-mode client's `hint`, `review`, `replay` and `habits`."""

from collections.abc import Iterator
from itertools import chain

from battleship.client import Client
from battleship.core.errors import Malformed, WrongPhase
from battleship.core.review import Review
from battleship.core.text import counted, quote
from battleship.protocol.links import read_code
from battleship.protocol.names import name_key
from battleship.terminal import replays
from battleship.text import review as words
from battleship.text.grids import Screen
from battleship.text.story import stories, story

_LONGEST_NUMBER = 4  # a game's code is longer


async def hint(client: Client) -> list[str]:
    return [(await client.hint()).text]


async def habits(client: Client, player: str | None = None) -> list[str]:
    return list(words.profile_report(await client.profile(player), Screen()))


async def replay(client: Client, code: str) -> list[str]:
    return list(chain.from_iterable(replays.tell(await client.replay(read_code(code)))))


async def review(client: Client, *given: str) -> list[str]:
    """Any of a game's code, `@name` and a shot's number."""
    code = player = number = None
    for word in given:
        if word.startswith("@"):
            player = word[1:]
        elif word.isdecimal() and len(word) <= _LONGEST_NUMBER:
            number = int(word)
        else:
            code = read_code(word)
    if not code and (game := client.game) and game.phase != "waiting":
        if not game.view.outcome:
            raise WrongPhase("a game is reviewed when it is over")
        code = game.code
    done = await client.review(code)
    me = done.seat_of(client.name)
    seat = seat_named(done, player) if player else stories(done, me)[0].seat
    if number is not None:
        return words.shot_report(done, index_of(done, seat, number), Screen(), me)
    return list(_report(done, seat, me, " ".join(["review", *given])))


def _report(done: Review, seat: int, me: int | None, asked: str) -> Iterator[str]:
    told = story(done, seat, me)
    yield from words.report(told, Screen())
    if told.predictable and seat == me:
        yield "Type habits to see where you hide."
    if shots := done.shots_of(seat):
        number = shots.index(next(iter(told.lessons), shots[0])) + 1
        yield f"Type {asked} {number} for the map of shot {number}."


def seat_named(done: Review, player: str) -> int:
    for seat, name in enumerate(done.names):
        if name_key(name) == name_key(player):
            return seat
    raise Malformed(f"{quote(player)} did not play: the players were {', '.join(done.names)}")


def index_of(done: Review, seat: int, number: int) -> int:
    """Of a shot that is numbered among that player's own."""
    shots = done.shots_of(seat)
    if not 1 <= number <= len(shots):
        raise Malformed(f"{done.names[seat]} fired {counted(len(shots), 'shot')}, counted from 1")
    return shots[number - 1]
